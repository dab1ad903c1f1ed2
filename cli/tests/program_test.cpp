#include <gtest/gtest.h>
#include <sys/wait.h>

#include <algorithm>
#include <cstdlib>

#include "poolcheck/core/tests/support.hpp"

// These run the built program, as a script would.
namespace poolcheck {
namespace {

const std::string kCase =
    R"({"opset": "onnx:12", "op": "MaxPool", "attributes": {"kernel_shape": [2]}, )"
    R"("input": {"dtype": "f32", "shape": [1, 1, 2], "data": [1, "nan"]})";

class Program : public testing::Test {
 protected:
  /// Runs shell text in a scratch folder, where `poolcheck` is the program and $EXAMPLES a case
  /// file.
  int shell(const std::string& script) const {
    folder_.write("script", "poolcheck() { env -i \"$POOLCHECK\" \"$@\"; }\n" + script);
    ::setenv("POOLCHECK", POOLCHECK_PROGRAM, 1);
    ::setenv("EXAMPLES", POOLCHECK_EXAMPLES, 1);
    ::setenv("FOLDER", folder_.path().c_str(), 1);
    // NOLINTNEXTLINE(bugprone-command-processor): a shell is how users run the program
    const int status = std::system("cd \"$FOLDER\" && sh script >out 2>err </dev/null");
    return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
  }

  int run(const std::string& arguments) const { return shell("poolcheck " + arguments); }
  std::string out() const { return folder_.read("out"); }
  std::string err() const { return folder_.read("err"); }
  const ScratchFolder& folder() const { return folder_; }

 private:
  ScratchFolder folder_;
};

TEST_F(Program, CheckPassesAndWritesThreeReports) {
  ASSERT_EQ(run("check --cases 3000 --out 'a b'"), 0) << out() << err();
  EXPECT_TRUE(contains(out(), "a b/report.html"));
  EXPECT_TRUE(contains(folder().read("a b/results.json"), R"("cases": 3000)"));
  EXPECT_TRUE(contains(folder().read("a b/junit.xml"), "<testsuite "));
  EXPECT_TRUE(contains(folder().read("a b/report.html"), "GlobalLpPool"));
  EXPECT_EQ((out() + err()).find_first_of("\r\x1b"), std::string::npos);
}

TEST_F(Program, LibtorchFailsWithoutItsBaseline) {
  const std::string check = "check --target libtorch --op lp_pool1d --dtype f32 --cases 300";
  EXPECT_EQ(run(check), 0) << out();
  EXPECT_EQ(run(check + " --no-baseline"), 1);
  EXPECT_TRUE(contains(out(), "torch/lp-overhang"));
}

TEST_F(Program, ARunThatJudgesNothingFails) {
  EXPECT_EQ(run("check --target reference --cases 0"), 1);
  EXPECT_EQ(run("replay --target reference -"), 1);
  EXPECT_EQ(run(R"(replay --target reference --opset mindspore "$EXAMPLES")"), 1);
}

TEST_F(Program, ReplayHoldsStoredAnswersToTheReference) {
  EXPECT_EQ(run(R"(replay "$EXAMPLES")"), 0) << out();
  folder().write("cases/wrong.json",
                 kCase + R"(, "expected": {"output": {"shape": [1, 1, 1], "data": [7]}}})");
  EXPECT_EQ(run("replay --target optimized cases"), 1);
  EXPECT_TRUE(contains(folder().read("poolcheck-out/results.json"), "cases/wrong.json:1"));
}

TEST_F(Program, ReplayPointsOutAnInvalidCaseThatDoesNotSaySo) {
  folder().write("typo.json",
                 std::string(kCase).replace(kCase.find("kernel_shape"), 12, "kernel_shap") + "}");
  EXPECT_EQ(run("replay --target optimized typo.json"), 0);
  EXPECT_TRUE(contains(out(), "typo.json:1 is invalid"));
  EXPECT_TRUE(contains(out(), "did you mean 'kernel_shape'?"));
}

TEST_F(Program, ClosedStreamsCostNeitherTheVerdictNorTheReports) {
  EXPECT_EQ(run("check --target reference --cases 200 <&- >&- 2>&-"), 0);
  shell("poolcheck check --target reference --cases 2000 --out piped 2>&1 | true");
  EXPECT_TRUE(contains(folder().read("piped/results.json"), R"("passed": 2000)"));
}

TEST_F(Program, EvalPrintsOneAnswerALine) {
  folder().write("c.json", kCase + "}");
  const std::string output = R"({"output":{"dtype":"f32","shape":[1,1,1],"data":["nan"]})";
  EXPECT_EQ(run("eval < c.json"), 0);
  EXPECT_EQ(out(), output + ",\"open\":[\"onnx/nan-maximum\"]}\n");
  EXPECT_EQ(run("eval --target optimized c.json"), 0);
  EXPECT_EQ(out(), output + "}\n");
  EXPECT_EQ(run(R"(eval "$EXAMPLES")"), 0);
  EXPECT_EQ(std::ranges::count(out(), '\n'), 5);
  EXPECT_TRUE(contains(out(), R"({"invalid":"AveragePool-11: unknown attribute 'dilations')"));
}

TEST_F(Program, EvalAnswersBeforeItsInputEnds) {
  folder().write("c.json", kCase + "}\n");
  // The writer keeps the pipe open until it has the answer.
  EXPECT_EQ(shell("mkfifo answers; { cat c.json; timeout 60 head -n 1 answers > got; } | poolcheck "
                  "eval > answers"),
            0);
  EXPECT_TRUE(contains(folder().read("got"), "output"));
}

TEST_F(Program, ListsWhatItKnows) {
  for (const auto& [topic, text] :
       std::vector<std::pair<std::string, std::string>>{{"opsets", "openvino:16"},
                                                        {"rules", "onnx/late-window (stated"},
                                                        {"targets", "libtorch"},
                                                        {"situations", "overhang"}}) {
    EXPECT_EQ(run("list " + topic), 0);
    EXPECT_TRUE(contains(out(), text));
    EXPECT_FALSE(contains(out(), "not installed"));
  }
}

TEST_F(Program, EveryCommandHasHelp) {
  for (const std::string command : {"", "check", "replay", "eval", "list"}) {
    EXPECT_EQ(run(command + " --help"), 0);
    EXPECT_TRUE(contains(out(), "Usage: poolcheck " + command));
  }
}

TEST_F(Program, AWrongCallExitsWithTwoAndTheNearestSpelling) {
  folder().write("op.json",
                 "\n" + std::string(kCase).replace(kCase.find("MaxPool"), 7, "MaxPol") + "}");
  folder().write(
      "indices.json",
      kCase +
          R"(, "expected": {"output": {"shape": [], "data": [1]}, "indices": {"shape": [], "data": [1]}}})");
  folder().write("baseline.json",
                 R"({"format": 1, "entries": [{"reason": "r", "target": "libtroch"}]})");
  const std::vector<std::pair<std::string, std::string>> mistakes{
      {"replay indices.json", "indices.json:1: expected has indices, but the case does not ask"},
      {"check --baseline baseline.json",
       "baseline.json: unknown target 'libtroch'; did you mean 'libtorch'?"},
      {"", "Usage:"},
      {"chek", "unknown command 'chek'; did you mean 'check'?"},
      {"check --case=5", "unknown option '--case'; did you mean '--cases'?"},
      {"check --opset onxx:22", "--opset: unknown opset 'onxx'; did you mean 'onnx'?"},
      {"check --op maxpool", "--op: unknown operator 'maxpool'; did you mean 'MaxPool'?"},
      {"check --dtype float32", "did you mean 'f32'?"},
      {"check --target libtorhc", "--target: unknown target 'libtorhc'; did you mean 'libtorch'?"},
      {"check --cases=-1", "--cases takes a whole number"},
      {"check --cases", "--cases"},
      {"check --out --strict", "--out"},
      {"check --seed 1 --seed 2", "--seed is given more than once"},
      {"check --jobs 0", "--jobs takes a whole number from 1"},
      {"check --shard 2/2", "--shard takes I/N"},
      {"check --timeout nan", "--timeout takes a number above 0"},
      {"check --baseline absent.json", "cannot read 'absent.json'"},
      {"check --target reference --out op.json", "--out: "},
      {"check onnx", "unexpected argument 'onnx'"},
      {"replay", "replay needs PATH"},
      {"replay op.json", "op.json:2: unknown onnx operator 'MaxPol'; did you mean 'MaxPool'?"},
      {"eval --target optimized op.json", "op.json:2: unknown onnx operator 'MaxPol'"},
      {"list rule", "did you mean 'rules'?"}};
  for (const auto& [arguments, message] : mistakes) {
    EXPECT_EQ(run(arguments), 2) << arguments;
    EXPECT_TRUE(contains(err(), message)) << arguments;
    EXPECT_EQ(out(), "") << arguments;
  }
}

}  // namespace
}  // namespace poolcheck
