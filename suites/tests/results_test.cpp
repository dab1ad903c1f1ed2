#include <gtest/gtest.h>
#include <unistd.h>

#include <atomic>
#include <sstream>

#include "poolcheck/core/tests/support.hpp"
#include "poolcheck/suites/baseline_update.hpp"
#include "poolcheck/suites/changes.hpp"
#include "poolcheck/suites/fuzz/fuzz.hpp"
#include "poolcheck/suites/merge.hpp"
#include "poolcheck/suites/tests/wrong_kernels.hpp"

namespace poolcheck {
namespace {

const Behaviour kTwoFaults = kernel_with(number_per_plane, drop_channel_tail);

std::vector<NamedResult> shards_of(std::initializer_list<std::int64_t> numbers) {
  std::vector<NamedResult> shards;
  for (const std::int64_t number : numbers) {
    shards.push_back(
        {"out" + std::to_string(shards.size()),
         brief_gate(kTwoFaults, onnx_22("MaxPool"), 901, {.shard = number, .shard_count = 3})});
  }
  return shards;
}

TEST(Merge, ShardsGiveTheCountsAndFindingsOfOneRun) {
  const Result whole = brief_gate(kTwoFaults, onnx_22("MaxPool"), 901);
  const Result merged = merge_results(shards_of({2, 0, 1}));
  EXPECT_EQ(merged.cases, whole.cases);
  EXPECT_EQ(merged.cells, whole.cells);
  EXPECT_EQ(merged.targets, whole.targets);
  EXPECT_TRUE(merged.coverage == whole.coverage);
  EXPECT_FALSE(merged.run.is_incomplete);
  ASSERT_EQ(merged.findings.size(), 2U);
  const auto essentials = [](const Finding& one) {
    return std::tie(one.id, one.count, one.origins, one.shrunk, one.conditions, one.message);
  };
  for (std::size_t number = 0; number < 2; ++number)
    EXPECT_TRUE(essentials(merged.findings[number]) == essentials(whole.findings.at(number)));
}

TEST(Merge, ShardsGiveTheConditionsOfAFindingThatSpansOperators) {
  const Behaviour wrong = kernel_with(nullptr, drop_channel_tail);
  const Selection selection{{{"onnx", 22}}, {}, {ElementType::f32}};
  std::vector<NamedResult> shards;
  for (const std::int64_t number : {0, 1, 2, 3})
    shards.push_back(
        {"out", brief_gate(wrong, selection, 1200, {.shard = number, .shard_count = 4})});
  const Finding merged = merge_results(shards).findings.at(0);
  const Finding whole = brief_gate(wrong, selection, 1200).findings.at(0);
  EXPECT_GT(whole.ops.size(), 2U);
  EXPECT_FALSE(whole.conditions.empty());
  EXPECT_EQ(merged.conditions, whole.conditions);
  EXPECT_TRUE(merged.shrunk == whole.shrunk);
}

TEST(Merge, NamesAMissingOrRepeatedShard) {
  Result passing =
      gate(kernel_with(nullptr), onnx_22("MaxPool"), 50, {.shard = 1, .shard_count = 5});
  ASSERT_TRUE(passing.passed());
  const Result part = merge_results({{"out", passing}});
  EXPECT_FALSE(part.passed());
  EXPECT_EQ(part.notes.at(0), "Shards 0, 2-4 of 5 are missing.");
  EXPECT_EQ(input_error_of([&] { merge_results({{"a", passing}, {"b", passing}}); }),
            "shard 1/5 is repeated: 'a' and 'b' hold the same cases");
}

TEST(Merge, JoinsTheFindingsOfOtherSeedsById) {
  const Targets targets = slow_target(kTwoFaults);
  std::vector<NamedResult> runs;
  for (const std::uint64_t seed : {2, 3})
    runs.push_back({"out", run_gate(Schedule(onnx_22("MaxPool"), seed), 800, targets, {})});
  const std::int64_t failed = runs[0].result.total().failed + runs[1].result.total().failed;
  const Result merged = merge_results(runs);
  EXPECT_EQ(merged.findings.size(), 2U);
  EXPECT_EQ(merged.total().failed, failed);
  EXPECT_FALSE(merged.run.seed);
}

TEST(Changes, AreNewFixedUnchangedOrUntested) {
  const Selection both{{{"onnx", 22}}, {"MaxPool", "AveragePool"}};
  const auto two_causes = [](Plan& plan) {
    number_per_plane(plan);
    count_overhang(plan);
  };
  const Result earlier = brief_gate(kernel_with(two_causes), both, 600);
  const Result later = brief_gate(kernel_with(count_overhang, clamp_maximum_at_zero), both, 600);
  const Changes changes = changes_between(earlier, later);
  ASSERT_EQ(changes.added.size() + changes.fixed.size() + changes.unchanged.size(), 3U);
  EXPECT_EQ(changes.added.at(0)->cause, "starts-at-zero");
  EXPECT_EQ(changes.fixed.at(0)->cause, "indices-per-plane");
  EXPECT_EQ(changes.unchanged.at(0)->cause, "counts-overhang");

  const Result narrower = gate(kernel_with(nullptr), onnx_22("MaxPool"), 100);
  EXPECT_EQ(changes_between(earlier, narrower).untested.at(0)->cause, "counts-overhang");
}

class BaselineFile : public testing::Test {
 protected:
  Result run(const Behaviour& behaviour, std::uint64_t seed = 1) const {
    RunOptions options;
    if (std::filesystem::exists(file())) options.policy.baseline.add_file(file());
    return run_gate(Schedule(onnx_22("MaxPool"), seed), 700, fake_target(behaviour), options);
  }
  void update(const Behaviour& behaviour) const {
    Result result = run(behaviour);
    write(update_baseline(file(), result));
    EXPECT_TRUE(result.passed());
  }
  std::filesystem::path file() const { return folder_.path() / "known.json"; }
  std::string text() const { return folder_.read("known.json"); }
  void write(const std::string& text) const { folder_.write("known.json", text); }

 private:
  ScratchFolder folder_;
};

TEST_F(BaselineFile, HoldsUnderOtherSeedsAndHidesNoOtherFault) {
  update(kTwoFaults);
  EXPECT_TRUE(contains(text(), R"("cause": "indices-per-plane")"));
  EXPECT_TRUE(run(kTwoFaults, 2).passed());

  const auto spoil_wide_rows = [](const Plan& plan, Outputs& outputs) {
    drop_channel_tail(plan, outputs);
    if (plan.axes.back().output > 8 && outputs.output.size() > 0) outputs.output.set(8, 77);
  };
  const auto start_at_zero = [](const Plan& plan, Outputs& outputs) {
    clamp_at_zero(plan, outputs);
    drop_channel_tail(plan, outputs);
  };
  EXPECT_FALSE(run(kernel_with(number_per_plane, spoil_wide_rows)).passed());
  const Result result = run(kernel_with(number_per_plane, start_at_zero));
  EXPECT_EQ(std::ranges::count(result.findings, false, &Finding::accepted), 1);
  EXPECT_EQ(result.findings.at(0).cause, "starts-at-zero");
}

TEST_F(BaselineFile, AnEntryForOneUnnamedFaultHidesNoOtherOfItsRule) {
  update(kernel_with(nullptr, [](const Plan& plan, Outputs& outputs) {
    for (std::int64_t at = 0; at < outputs.output.size(); ++at) {
      if (plan.reduction == Reduction::maximum) outputs.output.set(at, 77);
    }
  }));
  EXPECT_EQ(run(kernel_with(nullptr, drop_channel_tail)).total().accepted, 0);
}

TEST_F(BaselineFile, TakesTheReasonOfAnEntryWithAnAlias) {
  write(R"({"entries": [], "retired": [{"reason": "Ticket 12", "target": "fake", "id": ")" +
        finding_id("fake", "onnx", "MaxPool", FailureKind::value, "onnx/maximum") + R"("}]})");
  const Behaviour wrong = kernel_with(nullptr, drop_channel_tail);
  update(wrong);
  EXPECT_EQ(run(wrong).findings.at(0).reasons, std::vector<std::string>{"Ticket 12"});
}

TEST_F(BaselineFile, ReportsAStaleEntryAndNeverLosesItsReason) {
  const Behaviour wrong = kernel_with(number_per_plane);
  update(wrong);
  const std::string placeholder = "TODO: say why this is accepted";
  write(
      text().replace(text().find(placeholder), placeholder.size(), R"(Ticket \"12\", für später)"));
  const std::string typed = text();
  update(wrong);
  EXPECT_EQ(text(), typed);
  EXPECT_FALSE(run(wrong).baseline.at(0).is_stale());

  EXPECT_TRUE(run(kernel_with(nullptr)).baseline.at(0).is_stale());
  update(kernel_with(nullptr));
  EXPECT_FALSE(run(wrong).passed());
  update(wrong);
  EXPECT_EQ(text(), typed);
}

TEST_F(BaselineFile, KeepsItsCommentsThroughUpdates) {
  const Behaviour wrong = kernel_with(number_per_plane);
  write(R"({"entries": [{"reason": "r", "target": "other", "id": null}]})");
  update(wrong);
  std::string typed = "# Ours.\n" + text() + "/* The\n end. */\n";
  typed.insert(typed.rfind("    {\n"), "    // Ask the compiler team.\n");
  write(typed);
  update(wrong);
  EXPECT_EQ(text(), typed);
  update(kernel_with(nullptr));
  EXPECT_TRUE(contains(text(), "\"retired\": [\n    // Ask the compiler team.\n    {"));
  update(wrong);
  EXPECT_EQ(text(), typed);
}

TEST_F(BaselineFile, AnEntryIsNotStaleWhereItsCauseCannotShow) {
  update(kernel_with(number_per_plane));
  RunOptions options;
  options.policy.baseline.add_file(file());
  EXPECT_FALSE(
      gate(kernel_with(nullptr), onnx_22("AveragePool"), 50, options).baseline.at(0).is_stale());
}

TEST(Fuzz, ReplaysItsCorpusFirstAndResumes) {
  const Targets targets = fake_target(kernel_with(number_per_plane));
  const Schedule schedule(onnx_22("MaxPool"), 9);
  std::size_t most_findings_saved = 0;
  const auto save = [&](const Result& so_far) {
    most_findings_saved = std::max(most_findings_saved, so_far.findings.size());
  };
  const Result first =
      run_fuzz({.schedule = schedule, .cases = 900, .on_checkpoint = save}, targets, {});
  ASSERT_EQ(first.findings.size(), 1U);
  EXPECT_EQ(most_findings_saved, 1U);

  const Replay corpus{{{first.findings[0].shrunk, "corpus"}}};
  const Result replayed =
      run_fuzz({.schedule = schedule, .cases = 0, .corpus = corpus}, targets, {});
  EXPECT_EQ(replayed.findings.at(0).id, first.findings[0].id);

  const Result resumed =
      run_fuzz({.schedule = schedule, .cases = 100, .earlier = first}, targets, {});
  EXPECT_EQ(resumed.cases, 1000);
  EXPECT_EQ(resumed.run.next_case, 1000);
  ASSERT_EQ(resumed.findings.size(), 1U);
  EXPECT_GT(resumed.findings[0].count, first.findings[0].count);
}

// Each probe would take a day.
TEST(Fuzz, DoesNotPassAFailureThatAnInterruptionLeftUndiagnosed) {
  const ScratchFolder folder;
  const Targets targets = fake_target([&](const Case& question) {
    if (std::filesystem::exists(folder.path() / "stall")) ::pause();
    return kernel_with(number_per_plane)(question);
  });
  std::atomic<bool> interrupted = false;
  RunOptions options{.timeout = Seconds(86'400), .interrupted = &interrupted};
  options.on_progress = [&](auto... /*counts*/) {
    folder.write("stall", "");
    interrupted = true;
  };
  std::istringstream known(
      R"({"format": 1, "entries": [{"reason": "r", "target": "fake", "id": "abc"}]})");
  options.policy.baseline.add(known, "known.json");
  const Schedule schedule(onnx_22("MaxPool"), 9);
  const Result first = run_fuzz({.schedule = schedule, .cases = 900}, targets, options);
  EXPECT_TRUE(first.run.is_incomplete);
  EXPECT_LT(first.run.next_case, first.cases);

  std::filesystem::remove(folder.path() / "stall");
  const Result resumed =
      run_fuzz({.schedule = schedule, .cases = first.cases, .earlier = first}, targets, {});
  EXPECT_FALSE(resumed.run.is_incomplete);
  EXPECT_EQ(resumed.findings.at(0).cause, "indices-per-plane");
}

TEST(Fuzz, ReachesMorePairsThanTheGate) {
  const Targets targets = fake_target(kernel_with(nullptr));
  const Schedule schedule(onnx_22("MaxPool"), 4);
  const auto pairs = [](const Result& result) {
    return result.coverage.reach().at(0).reached_pairs;
  };
  EXPECT_GT(pairs(run_fuzz({.schedule = schedule, .cases = 2000}, targets, {})),
            pairs(run_gate(schedule, 2000, targets, {})));
}

}  // namespace
}  // namespace poolcheck
