#include <gtest/gtest.h>

#include <nlohmann/json.hpp>

#include "poolcheck/targets/registry.hpp"
#include "poolcheck/targets/tests/outcomes.hpp"

namespace poolcheck {
namespace {

const std::string kSayOne = R"(echo '{"output": {"shape": [1, 1, 1], "data": [1]}}')";

/// A program that runs `action` for each line, and keeps the lines in the file "seen".
class Exec : public testing::Test {
 protected:
  Worker& start(const std::string& action, const std::string& first = ":", Seconds limit = kAmple) {
    worker_.reset();
    folder.write("program", "cd \"${0%/*}\"\n" + first +
                                "\nwhile read -r line; do printf '%s\\n' \"$line\" >>seen\n" +
                                action + "\ndone");
    targets = start_targets({"exec:exec sh " + (folder.path() / "program").string()});
    targets[0]->mute();
    return worker_.emplace(*targets[0], limit);
  }

  /// Of the middle one of three cases, for which alone the program runs `action`.
  Outcome outcome_of(const std::string& action) {
    Worker& worker = start("case $line in *'[7]'*) " + action + ";; *) " + kSayOne + ";; esac");
    const auto outcomes = outcomes_of(worker, {maximum_of(1), maximum_of(7), maximum_of(1)});
    EXPECT_EQ(answer_in(outcomes[0]), Answer(Outputs{maximum_of(1).input})) << action;
    EXPECT_EQ(outcomes[2], outcomes[0]) << action;
    return outcomes[1];
  }

  static std::string start_error(const std::string& command) {
    return input_error_of([&] { start_targets({"exec:" + command}); });
  }

  ScratchFolder folder;
  Targets targets;

 private:
  std::optional<Worker> worker_;
};

TEST_F(Exec, ShowsAPlainProgramOnlyTheCase) {
  Case question = with_indices(maximum_of(1));
  const std::string bare = to_text(question);
  question.name = "secret";
  question.expected = Invalid{"secret"};
  start(kSayOne).run(question, "some path");
  EXPECT_EQ(folder.read("seen"), bare + "\n");
}

TEST_F(Exec, PinsEachKindOfMisbehaviourOnItsCase) {
  EXPECT_TRUE(broke(outcome_of("echo Loading"), Breakdown::Kind::protocol,
                    "wrote 'Loading', which is not an"));
  EXPECT_TRUE(
      broke(outcome_of(R"(echo '{"output": ')"), Breakdown::Kind::protocol, "malformed JSON"));
  EXPECT_TRUE(broke(outcome_of(R"(echo '{"outptu": 1}')"), Breakdown::Kind::protocol,
                    "exactly one of the keys"));
  EXPECT_TRUE(broke(outcome_of(R"(echo '{"output": {"shape": [3], "data": [1]}}')"),
                    Breakdown::Kind::protocol, "has 3 elements, but data, which is flat, has 1"));
  EXPECT_TRUE(broke(outcome_of(R"(echo '{"error": "no GPU"}')"), Breakdown::Kind::protocol,
                    "error: 'no GPU'"));
  EXPECT_TRUE(
      broke(outcome_of("cat /dev/zero"), Breakdown::Kind::protocol, "a line of more than 32 MiB"));
  EXPECT_TRUE(broke(outcome_of(kSayOne + ";" + kSayOne), Breakdown::Kind::protocol,
                    "a case gets one answer"));
  EXPECT_TRUE(broke(outcome_of("exit 0"), Breakdown::Kind::crash, "exited with status 0"));
  EXPECT_TRUE(broke(outcome_of("printf '{\"out'; echo oops >&2; exit 4"), Breakdown::Kind::crash,
                    "status 4, having written '{\"out' with no newline; it printed: oops"));
  EXPECT_TRUE(
      broke(outcome_of("sleep 300 & exit 5"), Breakdown::Kind::crash, "exited with status 5"));
}

TEST_F(Exec, ReportsABrokenPipe) {
  Worker& worker = start("exec <&-;" + kSayOne + "; sleep 300");
  EXPECT_NO_THROW(answer_in(worker.run(maximum_of(1))));
  EXPECT_TRUE(
      broke(worker.run(maximum_of(1)), Breakdown::Kind::protocol, "closed its standard input"));
}

TEST_F(Exec, IsLenientWhereThatIsHarmless) {
  const Outcome outcome = outcome_of(
      R"(printf '\n \r\n{"output": {"shape": [7], "ms": 1, "data": [NaN, Infinity, -Infinity, )"
      R"(-nan, "inf", -0, 1e39]}, "open": ["NaN"], "indices": null}\r\n\n')");
  EXPECT_EQ(to_text(answer_in(outcome)), R"({"output":{"dtype":"f32","shape":[7],)"
                                         R"("data":["nan","inf","-inf","nan","inf",-0.0,"inf"]}})");
  EXPECT_EQ(answer_in(outcome_of(R"(printf '%s\n' '{"invalid": "a \" NaN \\"}')")),
            Answer(Invalid{R"(a " NaN \)"}));
}

TEST_F(Exec, TakesAnyTensorForTheAcceptanceOfAnInvalidCase) {
  const Case invalid =
      make_case("onnx:22", "GlobalAveragePool", "", {1, 1, 2}, {}, ElementType::i32);
  for (const std::string tensor :
       {R"("shape": [1], "data": [0.5])", R"("shape": [-1], "data": [])"}) {
    Worker& worker = start(R"(echo '{"output": {)" + tensor + "}}'");
    EXPECT_TRUE(std::holds_alternative<Outputs>(answer_in(worker.run(invalid))));
    EXPECT_TRUE(
        broke(worker.run(maximum_of(1, ElementType::i8)), Breakdown::Kind::protocol, "output: "));
  }
}

TEST_F(Exec, TellsAHangFromAMissingFlush) {
  const Outcome hung = start("sleep 300", ":", Seconds(0.2)).run(maximum_of(1));
  EXPECT_EQ(hung, Outcome(Breakdown{Breakdown::Kind::timeout, "gave no answer in 0.2 s"}));
  Worker& worker = start(":", "cat >/dev/null;" + kSayOne, Seconds(0.2));
  EXPECT_TRUE(broke(worker.run(maximum_of(1)), Breakdown::Kind::timeout, "flush its output"));
}

TEST_F(Exec, DoesNotTimeTheStartUp) {
  Worker& worker = start(kSayOne, "[ -e tried ] && sleep 2; : >tried", Seconds(1));
  EXPECT_NO_THROW(answer_in(worker.run(maximum_of(1))));
}

TEST_F(Exec, AcceptsAProgramThatDiesAtTheEndOfItsInput) {
  EXPECT_NO_THROW(answer_in(start(kSayOne, "trap 'exit 1' EXIT").run(maximum_of(1))));
}

TEST_F(Exec, LetsAProgramFinishUp) {
  start(kSayOne, "trap '[ -e seen ] && echo bye >last' EXIT").run(maximum_of(1));
  start(kSayOne);
  EXPECT_EQ(folder.read("last"), "bye\n");
}

TEST_F(Exec, SaysWhyAProgramCannotStart) {
  EXPECT_TRUE(contains(start_error("/no/such/program"), "status 127; it printed: "));
  EXPECT_TRUE(contains(start_error("echo usage; exit 2"), "status 2, having written 'usage'"));
  EXPECT_TRUE(contains(start_error(R"(echo '{"poolcheck": 2}')"), "protocol 2"));
  EXPECT_TRUE(contains(start_error(R"(echo '{"poolcheck": 1, "wants": "plna"}')"), "'plan'?"));
  EXPECT_TRUE(contains(start_error(R"(echo '{"poolcheck": 1, "capabilities": {"layout": []}}')"),
                       "did you mean 'layouts'?"));
  const ScopedVariable impatient("POOLCHECK_START_TIMEOUT", "0.1");
  EXPECT_TRUE(contains(start_error("sleep 300"), "read no input in 0.1 s"));
}

TEST_F(Exec, GivesAGreetingProgramItsPlanLayoutAndPath) {
  const std::string tensor = R"({"output": {"shape": [1, 2, 2], "data": [1, 3, 2, 4]}})";
  Worker& worker = start(R"(echo '{"paths": {"a": )" + tensor + R"(, "b": {"invalid": "no"}}}')",
                         R"(echo '{"poolcheck": 1, "version": "3.1", "wants": ["plan", "path"],)"
                         R"( "capabilities": {"layouts": ["planar", "channels-last"]}}')");
  EXPECT_EQ(targets[0]->version(), "3.1");
  const Case question =
      make_case("onnx:22", "MaxPool", R"("kernel_shape": [1])", {1, 2, 2}, {1, 2, 3, 4});
  EXPECT_EQ(replies_in(worker.run(question, "a channels-last")),
            (std::vector<Reply>{{{"a channels-last"}, Outputs{question.input}},
                                {{"b channels-last"}, Invalid{"no"}}}));
  const Json seen = Json::parse(folder.read("seen"));
  EXPECT_EQ(seen["path"], "a");
  EXPECT_EQ(seen["layout"], "channels-last");
  EXPECT_EQ(seen["plan"]["layout"], "channels-last");
  EXPECT_EQ(to_text(seen["input"]["data"]), "[1,3,2,4]");
  EXPECT_EQ(replies_in(worker.run(question)).size(), 3U);
}

TEST_F(Exec, RefusesBinaryDataThatIsShortOrAbsurd) {
  const std::string greeting = R"(echo '{"poolcheck": 1, "transport": "binary"}')";
  EXPECT_TRUE(
      broke(start(R"(echo '{"output": {"shape": [1099511627776]}}')", greeting).run(maximum_of(1)),
            Breakdown::Kind::protocol, "far too large"));
  EXPECT_TRUE(broke(
      start(R"(echo '{"output": {"shape": [2]}}'; printf abc; exit)", greeting).run(maximum_of(1)),
      Breakdown::Kind::crash, "before all the binary data"));
}

TEST_F(Exec, CarriesACaseLargerThanAPipeThroughPoolcheckItself) {
  targets = start_targets({"exec:'" + built_program() + "' eval"});
  const Case question = make_case("onnx:22", "MaxPool", R"("kernel_shape": [1])", {1, 1, 50'000},
                                  std::vector<Number>(50'000, 0.25));
  EXPECT_TRUE(answer_in(Worker(*targets[0], kAmple).run(question)) ==
              Answer(Outputs{question.input}));
}

}  // namespace
}  // namespace poolcheck
