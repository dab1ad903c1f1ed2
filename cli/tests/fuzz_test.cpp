#include <csignal>
#include <filesystem>

#include "poolcheck/cli/tests/program.hpp"

namespace poolcheck {
namespace {

using Fuzzing = Program;

const std::string kFuzzKernel = "fuzz --dtype f32 --seed 1" + kOnKernel;
const std::string kFuzzReference = "fuzz --target reference --op MaxPool";
const std::string kHasFinding = "grep -q indices-per-plane poolcheck-out/results.json";

TEST_F(Fuzzing, EndsWhenItsTimeIsUpAndDrawsAFreshSeed) {
  ASSERT_EQ(run(kFuzzReference + " --time 500ms --jobs 1 --out a"), 0) << out() << err();
  EXPECT_GE(results("a").at("run").at("seconds"), 0.5);
  run(kFuzzReference + " --cases 1 --out b");
  EXPECT_NE(results("a").at("run").at("seed"), results("b").at("run").at("seed"));
}

TEST_F(Fuzzing, ASeedGivesTheSameCasesOnAnyNumberOfJobs) {
  run(kFuzzReference + " --cases 1500 --seed 5 --jobs 1 --out a");
  run(kFuzzReference + " --cases 1500 --seed 5 --jobs 3 --out b");
  EXPECT_EQ(results("a").at("summary").at("cases"), 1500);
  EXPECT_TRUE(results("a").at("coverage") == results("b").at("coverage"));
}

TEST_F(Fuzzing, ReplaysItsCorpusFirst) {
  give_kernel("index-per-plane");
  ASSERT_EQ(run(kFuzzKernel + " --cases 40"), 1) << err();
  const std::string id = results().at("findings").at(0).at("id");
  EXPECT_TRUE(folder().read("poolcheck-out/corpus/" + id + ".json").starts_with(R"({"format":1,)"));
  EXPECT_EQ(run(kFuzzKernel + " --cases 0"), 1);
  EXPECT_EQ(results().at("findings").at(0).at("id"), id);
  EXPECT_EQ(results().at("findings").at(0).at("origins").at(0),
            "poolcheck-out/corpus/" + id + ".json:1");
  give_kernel("");
  EXPECT_EQ(run(kFuzzKernel + " --cases 0"), 0);
  EXPECT_TRUE(contains(out(), "Cases replayed from the corpus: 1."));
}

TEST_F(Fuzzing, GoesOnPastABadCaseInItsCorpus) {
  const std::string good =
      R"({"opset": "onnx:22", "op": "MaxPool", "attributes": )"
      R"({"kernel_shape": [1]}, "input": {"dtype": "f32", "shape": [1, 1, 1], )"
      R"("data": [1]}})"
      "\n";
  const std::string damaged = good + R"({"opst": "onnx:22"})" + "\n" + good;
  const std::string command = kFuzzReference + " --corpus kept --cases 10 --resume";
  std::filesystem::create_directory(folder().path() / "kept");
  folder().write("kept/a.jsonl", damaged);
  folder().write("kept/b.json", good.substr(0, 30));
  folder().write("kept/c.json", good);
  EXPECT_EQ(run(command), 2);
  EXPECT_TRUE(contains(err(), "kept/a.jsonl:2: unknown key 'opst'")) << err();
  EXPECT_TRUE(contains(err(), "kept/b.json:1")) << err();
  EXPECT_TRUE(contains(results().at("notes").dump(), "unreadable: kept/a.jsonl:2"));
  EXPECT_EQ(results().at("summary").at("cases"), 13);
  EXPECT_EQ(results().at("run").at("incomplete"), true);
  EXPECT_EQ(folder().read("kept/a.jsonl"), damaged);

  folder().write("kept/a.jsonl", good);
  folder().write("kept/b.json", good);
  EXPECT_EQ(run(command), 0) << out();
  EXPECT_FALSE(contains(results().at("notes").dump(), "unreadable"));
}

TEST_F(Fuzzing, ResumesOnlyTheSameRun) {
  ASSERT_EQ(run(kFuzzReference + " --cases 200 --resume"), 0) << err();
  const nlohmann::json first = results();
  ASSERT_EQ(run("fuzz --resume --cases 100 --op=MaxPool --target reference"), 0) << err();
  EXPECT_EQ(results().at("summary").at("cases"), 300);
  EXPECT_EQ(results().at("run").at("next_case"), 300);
  EXPECT_EQ(results().at("run").at("seed"), first.at("run").at("seed"));
  EXPECT_EQ(run(kFuzzReference + " --cases 100 --resume --strict"), 2);
  EXPECT_TRUE(contains(err(), "--resume: the run in 'poolcheck-out' had other options"));
  EXPECT_EQ(results().at("summary").at("cases"), 300);
}

TEST_F(Fuzzing, ShardsWithTheirOwnSeedsAreOneRun) {
  run(kFuzzReference + " --cases 101 --shard 0/2 --out a");
  run(kFuzzReference + " --cases 101 --shard 1/2 --out b");
  EXPECT_EQ(run("report a b"), 0) << out();
  EXPECT_EQ(results().at("summary").at("cases"), 101);
  EXPECT_TRUE(results().at("run").at("seed").is_null());
}

TEST_F(Fuzzing, CtrlCGivesAFullReportEvenIfAWrapperRepeatsIt) {
  give_kernel("index-per-plane");
  EXPECT_EQ(stop(kFuzzKernel, kHasFinding, "INT TERM"), 1) << err();
  EXPECT_TRUE(contains(err(), "Found "));
  EXPECT_TRUE(out().starts_with("FAILED: 1 new finding\n")) << out();
  EXPECT_EQ(results().at("run").at("incomplete"), false);
  EXPECT_TRUE(contains(folder().read("poolcheck-out/report.html"), "numbers indices per plane"));
}

TEST_F(Fuzzing, AFindingSurvivesSigkill) {
  give_kernel("index-per-plane");
  EXPECT_EQ(stop(kFuzzKernel, kHasFinding, "KILL"), 128 + SIGKILL);
  EXPECT_EQ(run("report poolcheck-out --out again"), 1) << err();
  EXPECT_TRUE(contains(out(), "numbers indices per plane"));
  EXPECT_EQ(run("replay --target reference poolcheck-out/corpus"), 0);
}

TEST_F(Fuzzing, AKilledRunDoesNotPassUntilItIsResumed) {
  stop(kFuzzReference + " --jobs 1", "[ -f poolcheck-out/results.json ]", "KILL");
  EXPECT_EQ(results().at("run").at("incomplete"), true);
  EXPECT_EQ(run("report poolcheck-out --out again"), 1);
  EXPECT_TRUE(contains(out(), "The run was still going"));
  EXPECT_EQ(run(kFuzzReference + " --resume --cases 50"), 0) << out();
  EXPECT_EQ(results().at("notes").dump(), "[]");
}

TEST_F(Fuzzing, AFullDiskLeavesFilesThatOpenAndStillGivesTheVerdict) {
  ASSERT_EQ(run(kFuzzReference + " --cases 100"), 0);
  // In blocks of 512 bytes: room for the summary, but not for the reports.
  EXPECT_EQ(shell("ulimit -f 16; poolcheck " + kFuzzReference + " --cases 100 --resume"), 2);
  EXPECT_TRUE(out().starts_with("PASSED: no findings\n200 cases")) << out() << err();
  EXPECT_TRUE(contains(err(), "cannot write 'poolcheck-out/results.json': File too large"));
  EXPECT_EQ(
      std::distance(std::filesystem::directory_iterator(folder().path() / "poolcheck-out"), {}), 4);
  EXPECT_EQ(run("report poolcheck-out --out again"), 0);
  EXPECT_EQ(results("again").at("summary").at("cases"), 100);
}

}  // namespace
}  // namespace poolcheck
