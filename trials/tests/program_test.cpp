#include <gtest/gtest.h>
#include <sys/wait.h>

#include <cstdlib>
#include <string>
#include <utility>

#include "poolcheck/core/tests/support.hpp"

namespace poolcheck::trials {
namespace {

class TrialsProgram : public testing::Test {
 protected:
  /// The exit status.
  int run(const std::string& arguments, const std::string& input = {}) {
    folder_.write("in", input);
    const std::string command = "cd '" + folder_.path().string() + "' && '" +
                                built("bin/poolcheck-trials") + "' " + arguments + " <in >out 2>&1";
    // NOLINTNEXTLINE(bugprone-command-processor): the shell sets up the streams.
    const int status = std::system(command.c_str());
    return WEXITSTATUS(status);
  }

  std::string printed() const { return folder_.read("out"); }

 private:
  ScratchFolder folder_;
};

TEST_F(TrialsProgram, PassesWhereASlipIsCaughtAndShrunk) {
  EXPECT_EQ(run("wrong --seeds 2 --gate-cases 1 --jobs 1 maximum-pads-with-zero"), 0) << printed();
  EXPECT_TRUE(contains(printed(), "on each of 2 seeds: 1 of 1"));
  EXPECT_TRUE(contains(printed(), "shrunk input: 1 "));
}

TEST_F(TrialsProgram, FailsOnAMiss) {
  EXPECT_EQ(run("wrong --cases 1 2x2-byte-tail"), 1);
  EXPECT_TRUE(contains(printed(), "on each of 10 seeds: 0 of 1"));
}

TEST_F(TrialsProgram, FailsOnALargeMedianInput) {
  EXPECT_EQ(run("wrong --seeds 1 --gate-cases 1 --jobs 1 channel-tail-dropped"), 1);
  EXPECT_TRUE(contains(printed(), "seeds: 1 of 1"));
}

TEST_F(TrialsProgram, ServesAnAnswerForEachLine) {
  const std::string rest = R"("input": {"dtype": "f32", "shape": [1, 1, 2], "data": [3, 4]}})"
                           "\n";
  EXPECT_EQ(run("serve lp-undivided", R"({"opset": "tract", "op": "GlobalLpPool", )" + rest +
                                          R"({"opset": "onnx:22", "op": "MaxPool", )" + rest),
            0);
  EXPECT_TRUE(contains(printed(), "[5"));
  EXPECT_TRUE(contains(printed(), "\n{\"invalid\""));
}

TEST_F(TrialsProgram, NamesWhatIsWrongWithACall) {
  for (const auto& [arguments, message] :
       {std::pair("wrong --seeds 0", "--seeds takes"), std::pair("wrng", "did you mean 'wrong'"),
        std::pair("serve", "serve takes one"), std::pair("lawful 5", "unexpected argument"),
        std::pair("wrong --backend-tests .", "no ONNX backend test")}) {
    EXPECT_EQ(run(arguments), 2) << arguments;
    EXPECT_TRUE(contains(printed(), message));
  }
}

}  // namespace
}  // namespace poolcheck::trials
