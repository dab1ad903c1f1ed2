#include "poolcheck/cli/tests/program.hpp"

// What users do with finished runs: report, diff and --update-baseline.
namespace poolcheck {
namespace {

using Results = Program;

const std::string kSmallCheck = "check --cases 60 --dtype f32" + kOnKernel;
const std::string kRightShard = "check --target reference --op MaxPool --cases 90 --shard ";

TEST_F(Results, MergedShardsEqualOneRun) {
  give_kernel("index-per-plane+maximum-pads-with-zero");
  ASSERT_EQ(run(kSmallCheck + " --out whole"), 1) << err();
  run(kSmallCheck + " --shard 0/2 --out first");
  // How the options are typed does not matter.
  run("check --shard=1/2 --out second" + kOnKernel + " --dtype f32 --cases=60");
  ASSERT_EQ(run("report second first/results.json --out merged"), 1) << err();

  nlohmann::json whole = results("whole");
  nlohmann::json merged = results("merged");
  EXPECT_EQ(whole.at("findings").size(), 2U);
  for (nlohmann::json* json : {&whole, &merged}) {
    json->at("run").erase("command");
    json->at("run").erase("seconds");
  }
  EXPECT_EQ(nlohmann::json::diff(whole, merged).dump(), "[]");
}

TEST_F(Results, AMissingOrRepeatedShardIsNamed) {
  for (const char* shard : {"0/3 --out a", "1/3 --out b", "2/3 --out c"})
    ASSERT_EQ(run(kRightShard + shard), 0);
  EXPECT_EQ(run("report a b c --out all"), 0);
  EXPECT_EQ(run("report a c"), 1);
  EXPECT_TRUE(out().starts_with("FAILED: the run is incomplete"));
  EXPECT_TRUE(contains(out(), "Shard 1/3 is missing."));
  EXPECT_EQ(shell("cp -r b again; poolcheck report a b c again"), 2);
  EXPECT_TRUE(contains(err(), "shard 1/3 is repeated: 'b' and 'again'"));
  EXPECT_EQ(run("report a b c all"), 2);
  EXPECT_TRUE(contains(err(), "'a' and 'all' are of one run"));
}

TEST_F(Results, AShardOfOtherOptionsFillsNoGap) {
  run(kRightShard + "0/2 --out a");
  run(kRightShard + "1/2 --out b --seed 2");
  EXPECT_EQ(run("report a b"), 1);
  EXPECT_TRUE(contains(out(), "Shard 1/2 is missing."));
  EXPECT_TRUE(contains(out(), "2 runs that differ"));
}

TEST_F(Results, ThoseOfTheFirstReleaseStillOpen) {
  const std::string file = " '" POOLCHECK_FIRST_RELEASE "'";
  EXPECT_EQ(run("report" + file), 1) << err();
  EXPECT_TRUE(out().starts_with("FAILED: 2 new findings\n4,000 cases"));
  EXPECT_EQ(results().at("findings").size(), 3U);
  EXPECT_EQ(run("diff poolcheck-out" + file), 0);
  EXPECT_TRUE(out().starts_with("0 new, 0 fixed, 3 unchanged\n"));
}

TEST_F(Results, DiffFailsOnlyForANewFinding) {
  give_kernel("index-per-plane+maximum-pads-with-zero");
  run(kSmallCheck + " --out both");
  give_kernel("index-per-plane");
  // Another build is often at another path.
  run("check --cases 60 --dtype f32 --target 'exec:sh ./kernel' --opset onnx:22 --op MaxPool "
      "--out one");
  EXPECT_EQ(run("diff both one"), 0);
  EXPECT_TRUE(out().starts_with(
      "0 new, 1 fixed, 1 unchanged\nCompared as one target: exec:sh kernel and exec:sh ./kernel\n"))
      << out();
  EXPECT_EQ(run("diff one both"), 1);
  EXPECT_TRUE(out().starts_with("1 new, 0 fixed, 1 unchanged\n"));
  EXPECT_LT(out().find("pads a maximum with zeros"), out().find("\nUnchanged\n"));

  give_kernel("");
  run("check --cases 20 --dtype u8 --out bytes" + kOnKernel);
  EXPECT_EQ(run("diff both bytes"), 0);
  EXPECT_TRUE(out().starts_with("0 new, 0 fixed, 0 unchanged, 2 not tested again\n"));
  run("check --cases 0 --out none" + kOnKernel);
  EXPECT_EQ(run("diff both none"), 1);
}

TEST_F(Results, AnUpdatedBaselineAcceptsItsFindingsAndKeepsTypedReasons) {
  const std::string check = kSmallCheck + " --baseline known.json";
  give_kernel("index-per-plane");
  ASSERT_EQ(run(check + " --update-baseline"), 0) << err();
  EXPECT_TRUE(contains(out(), "Updated known.json: 1 added"));
  shell("sed -i 's/TODO[^\"]*/Ticket 12/' known.json");
  EXPECT_EQ(run(check + " --seed 2"), 0) << out();
  EXPECT_EQ(results().at("findings").at(0).at("reasons").dump(), R"(["Ticket 12"])");

  give_kernel("index-per-plane+maximum-pads-with-zero");
  EXPECT_EQ(run(check), 1);
  EXPECT_TRUE(out().starts_with("FAILED: 1 new finding\n"));

  give_kernel("");
  EXPECT_EQ(run(check), 0);
  EXPECT_TRUE(contains(out(), "A baseline entry no longer fires"));
  EXPECT_TRUE(contains(out(), "known.json: entries[0] (Ticket 12)"));
  EXPECT_EQ(run(check + " --update-baseline"), 0);
  const nlohmann::json baseline = nlohmann::json::parse(folder().read("known.json"));
  EXPECT_TRUE(baseline.at("entries").empty());
  EXPECT_EQ(baseline.at("retired").at(0).at("reason"), "Ticket 12");
}

}  // namespace
}  // namespace poolcheck
