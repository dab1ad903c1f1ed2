#include <gtest/gtest.h>
#include <unistd.h>

#include <csignal>
#include <set>

#include "poolcheck/core/tests/support.hpp"
#include "poolcheck/formats/tests/make_case.hpp"
#include "poolcheck/optimized/pool.hpp"
#include "poolcheck/targets/registry.hpp"
#include "poolcheck/targets/tests/fake_target.hpp"
#include "poolcheck/targets/wire.hpp"
#include "poolcheck/targets/worker.hpp"

namespace poolcheck {
namespace {

/// Does what the case's operator says.
Answer obey(const Case& question) {
  if (question.op == "crash") std::raise(SIGSEGV);
  if (question.op == "exit") ::_exit(3);
  if (question.op == "hang") ::pause();
  if (question.op == "throw") throw std::runtime_error("no\nway");
  if (question.op == "allocate") throw std::bad_alloc();
  if (question.op == "identify") return Invalid{std::to_string(::getpid())};
  return Outputs{question.input};
}

Case order(const std::string& op) { return make_case("onnx:22", op, "", {2}, {1, kNaN}); }

Outcome echo_of(const Case& question) {
  return std::vector<Reply>{{{"only"}, Outputs{question.input}}};
}

TEST(Worker, SeesATimeoutThatPassedLongBeforeItLooked) {
  const Targets targets = fake_target(obey);
  Worker worker(*targets[0], Seconds(-1));
  EXPECT_EQ(std::get<Breakdown>(worker.run(order("hang"))).kind, Breakdown::Kind::timeout);
}

TEST(Worker, PinsEachBreakdownOnItsCaseAndGoesOn) {
  using enum Breakdown::Kind;
  const Targets targets = fake_target(obey);
  Worker worker(*targets[0], Seconds(60));
  const Case echo = order("echo");
  const std::vector<Case> bad{order("crash"), order("exit"), order("throw"), order("allocate")};
  std::vector<const Case*> batch{&echo};
  for (const Case& question : bad) batch.insert(batch.end(), {&question, &echo});
  std::vector<Outcome> outcomes;
  worker.run(batch, [&](std::size_t position, Outcome outcome) {
    EXPECT_EQ(position, outcomes.size());
    outcomes.push_back(std::move(outcome));
    return true;
  });
  EXPECT_EQ(outcomes,
            (std::vector<Outcome>{
                echo_of(echo), Breakdown{crash, "was killed by signal 11 (Segmentation fault)"},
                echo_of(echo), Breakdown{crash, "exited with status 3"}, echo_of(echo),
                Breakdown{crash, "threw an exception: 'no\\x0away'"}, echo_of(echo),
                Breakdown{memory, "ran out of memory"}, echo_of(echo)}));
}

TEST(Worker, EndsAHang) {
  const Targets targets = fake_target(obey);
  EXPECT_EQ(Worker(*targets[0], Seconds(0.05)).run(order("hang")),
            Outcome(Breakdown{Breakdown::Kind::timeout, "gave no answer in 0.05 s"}));
}

TEST(Worker, CarriesLargeTensorsAndForgetsAnAbandonedBatch) {
  const Targets targets = fake_target(obey);
  Worker worker(*targets[0], Seconds(60));
  const Case small = order("echo");
  const Case large = make_case("onnx:22", "echo", "", {3'000'000}, {});
  worker.run(std::vector{&small, &small},
             [](std::size_t /*position*/, const Outcome& /*outcome*/) { return false; });
  EXPECT_TRUE(worker.run(large) == echo_of(large));
}

TEST(Worker, LeavesNoProcessBehind) {
  const Targets targets = fake_target(obey);
  const Outcome outcome = Worker(*targets[0], Seconds(60)).run(order("identify"));
  const pid_t process =
      std::stoi(std::get<Invalid>(std::get<std::vector<Reply>>(outcome).front().answer).why);
  EXPECT_NE(process, ::getpid());
  EXPECT_EQ(::kill(process, 0), -1);
}

TEST(Target, SaysWhyItCannotStart) {
  using Loaded = std::unique_ptr<Implementation>;
  EXPECT_EQ(input_error_of([] {
              const Target target("t", []() -> Loaded { throw std::runtime_error("no library"); });
            }),
            "cannot start the target 't': no library");
  EXPECT_TRUE(
      contains(input_error_of([] { const Target target("t", []() -> Loaded { std::abort(); }); }),
               "killed by signal 6"));
  EXPECT_TRUE(
      contains(input_error_of([] { start_targets({"optimised"}); }), "did you mean 'optimized'?"));
}

TEST(Optimized, RunsBothLayoutsOnEveryInstructionSet) {
  const Targets targets = start_targets({"optimized", "OPTIMIZED"});
  ASSERT_EQ(targets.size(), 1U);
  const Case question =
      make_case("torch", "max_pool1d", R"("kernel_size": 2)", {2, 4}, {1, 2, 3, 4, 8, 7, 6, 5});
  const auto replies = std::get<std::vector<Reply>>(Worker(*targets[0], Seconds(60)).run(question));
  ASSERT_EQ(replies.size(), 1U);
  EXPECT_EQ(replies[0].answer, Answer(Outputs{Tensor(ElementType::f32, {2, 2}, {2, 4, 8, 6})}));
  EXPECT_EQ(std::set(replies[0].paths.begin(), replies[0].paths.end()).size(),
            2 * optimized::instruction_sets().size());
}

TEST(Wire, CarriesCasesWhole) {
  const Case question = with_indices(
      make_case("torch", "x", R"("a": null, "b": [1, 2.5], "c": true, "d": "text")", {0, 2}, {}));
  EXPECT_EQ(decode_cases(encode_cases(std::vector{&question, &question})),
            (std::vector{question, question}));
}

TEST(Wire, HandsOutCasesOneAtATimeWhateverTheirLengths) {
  std::vector<Case> sent;
  for (const std::size_t length : {0, 254, 255, 256, 70'000})
    sent.push_back({.op = std::string(length, 'x'), .input = order("").input});
  std::vector<const Case*> pointers;
  pointers.reserve(sent.size());
  for (const Case& question : sent) pointers.push_back(&question);
  const std::string bytes = encode_cases(pointers);

  std::vector<Case> received;
  EXPECT_TRUE(for_each_encoded_case(bytes, [&](const Case& question, bool is_last) {
    received.push_back(question);
    EXPECT_EQ(is_last, received.size() == sent.size());
    return true;
  }));
  EXPECT_EQ(received, sent);

  int taken = 0;
  EXPECT_TRUE(for_each_encoded_case(bytes, [&](const Case&, bool) { return ++taken < 2; }));
  EXPECT_EQ(taken, 2);
  EXPECT_FALSE(for_each_encoded_case(bytes.substr(0, bytes.size() - 1),
                                     [](const Case&, bool) { return true; }));
}

TEST(Wire, NeverTakesDamagedBytesForTheOriginal) {
  const Outcome outcome = std::vector<Reply>{
      {{"p"}, Outputs{order("").input, Tensor(ElementType::i32, {1}, {7})}}, {{}, Invalid{"why"}}};
  const std::string bytes = encode_outcome(outcome);
  ASSERT_EQ(decode_outcome(bytes), outcome);
  for (std::size_t position = 0; position < bytes.size(); ++position) {
    EXPECT_EQ(decode_outcome(bytes.substr(0, position)), std::nullopt);
    std::string damaged = bytes;
    damaged[position] = damaged[position] == 0 ? '\x7f' : '\0';
    EXPECT_NE(decode_outcome(damaged), outcome);
  }
  EXPECT_EQ(decode_outcome(encode_outcome(std::vector<Reply>())), std::nullopt);
}

}  // namespace
}  // namespace poolcheck
