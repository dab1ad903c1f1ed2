#include "poolcheck/cli/tests/program.hpp"

#include <algorithm>
#include <csignal>

namespace poolcheck {
namespace {

const std::string kCase =
    R"({"opset": "onnx:12", "op": "MaxPool", "attributes": {"kernel_shape": [2]}, )"
    R"("input": {"dtype": "f32", "shape": [1, 1, 2], "data": [1, "nan"]})";

TEST_F(Program, CheckPassesAndWritesItsReports) {
  ASSERT_EQ(run("check --cases 3000 --out 'a b'"), 0) << out() << err();
  EXPECT_TRUE(contains(out(), "a b/report.html"));
  EXPECT_TRUE(contains(folder().read("a b/results.json"), R"("cases": 3000)"));
  EXPECT_TRUE(contains(folder().read("a b/junit.xml"), "<testsuite "));
  EXPECT_TRUE(contains(folder().read("a b/report.html"), "GlobalLpPool"));
  EXPECT_TRUE(contains(folder().read("a b/summary.md"), "poolcheck passed"));
  EXPECT_EQ((out() + err()).find_first_of("\r\x1b"), std::string::npos);
}

TEST_F(Program, TheNextCommandsAndTheReproducersFailUntilTheKernelIsMended) {
  give_kernel("index-per-plane");
  ASSERT_EQ(run("check --cases 300 --out \"it's out\"" + kOnKernel + " > first"), 1) << err();
  EXPECT_EQ(shell("tail -n 1 first | sh > second"), 1) << err();
  EXPECT_TRUE(contains(folder().read("second"), "numbers indices per plane"));
  EXPECT_EQ(shell("tail -n 1 second | sh"), 1) << err();
  EXPECT_TRUE(contains(out(), "numbers indices per plane"));
  const std::string replay_script = "./it*/reproducers/*/replay.sh";
  const std::string replay_model = "replay it*/reproducers/*/onnx" + kOnKernel;
  EXPECT_EQ(shell(replay_script), 1) << err();
  EXPECT_EQ(run(replay_model), 1) << err();

  give_kernel("");
  EXPECT_EQ(shell(replay_script), 0) << err();
  EXPECT_EQ(run(replay_model), 0) << err();
  EXPECT_EQ(results().at("summary").at("stored_answers"), 1);
  EXPECT_EQ(run("check --cases 300 --out it*" + kOnKernel), 0) << err();
  EXPECT_FALSE(std::filesystem::exists(folder().path() / "it's out/reproducers"));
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

TEST_F(Program, ExplainShowsTheRulesWindowsAndDivisorsOfAValidCase) {
  folder().write("c.json", R"({"opset": "onnx:22", "op": "AveragePool", "attributes": )"
                           R"({"kernel_shape": [2], "pads": [1, 0], "count_include_pad": 1}, )"
                           R"("input": {"dtype": "f32", "shape": [1, 1, 2], "data": [3, 5]}})");
  EXPECT_EQ(run("explain --target optimized c.json"), 0);
  EXPECT_TRUE(contains(out(), "  onnx/divisor (stated): "));
  EXPECT_TRUE(contains(out(), "2 windows over 2 elements, kernel 2, stride 1, dilation 1, pads 1"));
  EXPECT_TRUE(contains(out(),
                       "  element    window  divisor  expected  optimized\n"
                       "  [0, 0, 0]  pad 3   2        1.5       1.5\n"
                       "  [0, 0, 1]  3 5     2        4         4\n"));
  EXPECT_TRUE(out().ends_with("Answers\n  optimized: passes\n"));
}

TEST_F(Program, ExplainSaysWhyACaseIsInvalid) {
  folder().write("c.json", std::string(kCase).replace(kCase.find("[2]"), 3, "[0]") + "}");
  EXPECT_EQ(run("explain --target optimized c.json"), 0);
  EXPECT_TRUE(contains(out(), "\nInvalid: "));
  EXPECT_TRUE(contains(out(), "  onnx/attributes (stated): "));
  EXPECT_TRUE(contains(out(), "optimized: passes, refusing it: "));
}

TEST_F(Program, ExplainMarksWrongElementsAndNamesTheirCause) {
  folder().write("c.json", R"({"name": "a\u001b[2J", "opset": "onnx:22", "op": "MaxPool", )"
                           R"("attributes": {"kernel_shape": [2], "pads": [0, 1]}, )"
                           R"("input": {"dtype": "f32", "shape": [1, 1, 2], "data": [-1, -2]}})");
  give_kernel("maximum-pads-with-zero");
  EXPECT_EQ(run("explain c.json --target 'exec:sh kernel'"), 1);
  EXPECT_TRUE(out().starts_with(R"(c.json:1 (a\x1b[2J))"));
  EXPECT_TRUE(contains(out(), "  [0, 0, 0]  -1 -2   -1        -1\n"));
  EXPECT_TRUE(contains(out(), "  [0, 0, 1]  -2 pad  -2        0 WRONG\n"));
  EXPECT_TRUE(contains(out(), "Causes\n  exec:sh kernel: pads a maximum with zeros"));
}

TEST_F(Program, CapabilitiesFromAFileNarrowTheRunAndAreReported) {
  give_kernel("u8-compared-signed");
  folder().write("floats.json", R"({"supports": [{"dtypes": ["f32"]}]})");
  EXPECT_EQ(run("check --cases 100 --capabilities floats.json" + kOnKernel), 0) << out();
  EXPECT_TRUE(contains(out(), "exec:sh kernel declares less than was selected: "));
  EXPECT_TRUE(contains(results().at("targets").at(0).at("left_out").dump(), "u8"));
}

TEST_F(Program, ACapabilitiesFileOnlyNarrowsAPlugin) {
  const std::string check = "check --target 'plugin:" + built("lib/plugins/plan_example.so") +
                            "' --cases 100 --jobs 1 --capabilities ";
  folder().write("wider.json", R"({"supports": [{"indices": 0}], "layouts": ["channels-last"]})");
  EXPECT_EQ(run(check + "wider.json"), 0) << out();
  EXPECT_EQ(results().at("summary").at("passed"), 100);
  EXPECT_TRUE(contains(err(), "gets only those of the file's cases that it declares itself"));
  EXPECT_TRUE(contains(err(), "keeps its layouts"));
  folder().write("apart.json", R"({"supports": [{"ops": ["lp_pool1d"]}]})");
  EXPECT_EQ(run(check + "apart.json"), 2);
  EXPECT_TRUE(contains(err(), "itself declares none of the file's cases"));
}

TEST_F(Program, ACapabilitiesFileMayHaveCommentsAndALimitedSize) {
  const std::string check = "poolcheck check --target reference --cases 5 --jobs 1 --capabilities ";
  folder().write("ours.json", "\xef\xbb\xbf// ours\r\n{\"supports\": [{\"dtypes\": [\"f32\"]}]}");
  EXPECT_EQ(shell(check + "ours.json"), 0) << err();
  EXPECT_TRUE(contains(out(), "reference declares less than was selected: "));
  EXPECT_EQ(shell(": >empty.json; " + check + "empty.json"), 2);
  EXPECT_TRUE(contains(err(), "it is empty"));
  EXPECT_EQ(shell("truncate -s 1G huge.json; " + check + "huge.json"), 2);
  EXPECT_TRUE(contains(err(), "past the limit of 16 MiB"));
  EXPECT_EQ(shell("{ echo [; yes 0,; } | " + check + "/dev/stdin"), 2);
  EXPECT_TRUE(contains(err(), "past the limit of 16 MiB"));
}

TEST_F(Program, AnInterruptedCheckReportsWhatItSawAndNeverPasses) {
  folder().write("kernel", "tee asked | '" + built_program() + "' eval");
  EXPECT_EQ(stop("check --cases 100000000" + kOnKernel, "[ $(wc -l < asked) -gt 200 ]", "INT"),
            128 + SIGINT);
  EXPECT_TRUE(out().starts_with("FAILED: the run is incomplete")) << out();
  EXPECT_EQ(results().at("verdict"), "failed");
  EXPECT_GT(results().at("summary").at("passed"), 0);
  EXPECT_EQ(results().at("summary").at("failed"), 0);
  EXPECT_TRUE(contains(folder().read("poolcheck-out/junit.xml"), R"(type="incomplete")"));
  EXPECT_EQ(run("report poolcheck-out --out again"), 1);
}

TEST_F(Program, ListsWhatItKnows) {
  for (const auto& [topic, text] :
       std::vector<std::pair<std::string, std::string>>{{"opsets", "openvino:16"},
                                                        {"rules", "onnx/late-window (stated"},
                                                        {"targets", "libtorch"},
                                                        {"causes", "pads a maximum with zeros"},
                                                        {"situations", "overhang"}}) {
    EXPECT_EQ(run("list " + topic), 0);
    EXPECT_TRUE(contains(out(), text));
    if (topic == "targets") {
      EXPECT_LT(out().find(text), out().find("Not installed"));
    }
  }
}

TEST_F(Program, EveryCommandHasHelp) {
  for (const std::string command :
       {"", "check", "sweep", "fuzz", "replay", "eval", "explain", "report", "diff", "list"}) {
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
  folder().write("newer.json", R"({"format": 2})");
  const std::vector<std::pair<std::string, std::string>> mistakes{
      {"replay indices.json", "indices.json:1: expected has indices, but the case does not ask"},
      {"check --baseline baseline.json",
       "baseline.json:1: entries[0]: unknown target 'libtroch'; did you mean 'libtorch'?"},
      {"", "Usage:"},
      {"chek", "unknown command 'chek'; did you mean 'check'?"},
      {"check --case=5", "unknown option '--case'; did you mean '--cases'?"},
      {"check --opset onxx:22", "--opset: unknown opset 'onxx'; did you mean 'onnx'?"},
      {"check --op maxpool", "--op: unknown operator 'maxpool'; did you mean 'MaxPool'?"},
      {"check --dtype flaot32", "did you mean 'f32'?"},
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
      {"eval absent.json", "cannot read 'absent.json'"},
      {"check --memory 0", "--memory takes a whole number from 1"},
      {"check --capabilities op.json", "op.json"},
      {"check --update-baseline", "--update-baseline needs one --baseline FILE"},
      {"check --update-baseline --baseline new.json --shard 0/2", "needs a whole run"},
      {"fuzz --time 1h30", "--time takes a time such as 90s"},
      {"fuzz --time 1 --corpus op.json", "--corpus: 'op.json' is not a folder"},
      {"explain op.json", "op.json:2: unknown onnx operator 'MaxPol'"},
      {"explain -", "'-' holds no case"},
      {"report", "report needs DIR"},
      {"report absent", "cannot read 'absent'"},
      {"report op.json", "op.json: "},
      {"report newer.json", "newer.json: results format 2 is unknown"},
      {"diff newer.json", "diff needs OLD NEW"},
      {"diff newer.json newer.json", "results format 2 is unknown; this poolcheck reads format 1"},
      {"list rule", "did you mean 'rules'?"}};
  for (const auto& [arguments, message] : mistakes) {
    EXPECT_EQ(run(arguments), 2) << arguments;
    EXPECT_TRUE(contains(err(), message)) << arguments;
    EXPECT_EQ(out(), "") << arguments;
  }
}

}  // namespace
}  // namespace poolcheck
