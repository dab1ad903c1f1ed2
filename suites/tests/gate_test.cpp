#include <gtest/gtest.h>
#include <unistd.h>

#include <csignal>

#include "poolcheck/core/tests/support.hpp"
#include "poolcheck/formats/case_json.hpp"
#include "poolcheck/reference/geometry.hpp"
#include "poolcheck/suites/tests/wrong_kernels.hpp"

namespace poolcheck {
namespace {

/// One fault makes one finding, which is returned as "kind rule attributes dtype shape data".
std::string only_finding(const Result& result) {
  EXPECT_FALSE(result.passed());
  std::string text;
  for (const Finding& finding : result.findings) {
    const std::string line = to_text(finding.shrunk);
    std::string shrunk = line.substr(line.find(R"("attributes":)") + 13);
    std::erase(shrunk, '"');
    text += std::string(name(finding.kind)) + " " + finding.rule.id + " " + shrunk;
    EXPECT_EQ(finding.count, result.total().failed);
    EXPECT_FALSE(finding.flaky);
  }
  return text;
}

TEST(Gate, PassesACorrectKernel) {
  const Result result = gate(kernel_with(nullptr), {});
  EXPECT_TRUE(result.passed());
  EXPECT_EQ(result.total(), (Tally{.passed = 2000}));
  EXPECT_EQ(result.invalid_cases, 2000 / 29);
}

TEST(Gate, FindsAMaximumThatStartsFromZero) {
  EXPECT_EQ(only_finding(gate(kernel_with(nullptr, clamp_at_zero), onnx_22("MaxPool"))),
            "value onnx/maximum {kernel_shape:[1]},input:{dtype:f32,shape:[1,1,1],data:[-1]}}");
}

TEST(Gate, FindsOverhangInTheDivisor) {
  EXPECT_EQ(
      only_finding(gate(kernel_with(count_overhang), onnx_22("AveragePool"))),
      "value onnx/overhang-divisor {ceil_mode:1,count_include_pad:1,kernel_shape:[2],strides:[2]},"
      "input:{dtype:f32,shape:[1,1,1],data:[1]}}");
}

TEST(Gate, FindsAWrongVectorTail) {
  const auto skip_tail = [](const Plan& plan, Outputs& outputs) {
    const std::int64_t width = plan.axes.back().output;
    if (width > 16 && width % 16 == 1 && outputs.output.size() > 0)
      outputs.output.set(width - 1, 0);
  };
  const Result result = gate(kernel_with(nullptr, skip_tail), {{{"torch"}}, {"avg_pool1d"}});
  ASSERT_EQ(result.findings.size(), 1U);
  EXPECT_EQ(result.findings[0].rule.id, "torch/average");
  EXPECT_EQ(result.findings[0].shrunk.input.size(), 17);
  EXPECT_EQ(result.findings[0].wrong_elements, std::vector<std::int64_t>{16});
}

TEST(Gate, FindsAKeptLateWindow) {
  const auto keep = [](const Case& question) {
    Case kept = question;
    kept.opset.version = 21;
    if (lower(kept).violation) return kernel_with(nullptr)(question);
    Expectation expectation(kept);
    const auto& all = expectation.lowering().interpretations;
    const bool has_choice =
        all.size() > 1 && all.back().departures.front().rule->id == "onnx/unstated-late-window";
    return Answer(expectation.evaluation(has_choice ? all.size() - 1 : 0).principal);
  };
  EXPECT_EQ(only_finding(gate(keep, onnx_22("MaxPool"))),
            "shape onnx/late-window "
            "{ceil_mode:1,kernel_shape:[1],pads:[0,1]},input:{dtype:f32,shape:[1,1,1],data:[0]}}");
}

TEST(Gate, FindsAnIgnoredCeilMode) {
  const auto round_down = [](Plan& plan) {
    for (Axis& axis : plan.axes) axis.output -= has_overhang(axis) ? 1 : 0;
  };
  EXPECT_EQ(only_finding(gate(kernel_with(round_down), {{{"torch"}}, {"max_pool1d"}})),
            "shape torch/ceil-mode "
            "{ceil_mode:true,kernel_size:[2]},input:{dtype:f32,shape:[1,1],data:[0]}}");
}

TEST(Gate, FindsIndicesNumberedPerPlane) {
  EXPECT_EQ(only_finding(gate(kernel_with(number_per_plane), onnx_22("MaxPool"))),
            "index onnx/index "
            "{kernel_shape:[1]},indices:true,input:{dtype:f32,shape:[1,2,1],data:[0,0]}}");
}

TEST(Gate, ShrinksACrashAndGoesOn) {
  const auto crash = [](Plan& plan) {
    if (has_dilation(plan)) std::raise(SIGSEGV);
  };
  const Result result = gate(kernel_with(crash), onnx_22("LpPool"), 200);
  EXPECT_TRUE(
      contains(only_finding(result), "crash onnx/termination {dilations:[2],kernel_shape:[2]"));
  EXPECT_EQ(result.total().judged(), 200);
}

TEST(Gate, GivesUpOnATargetThatKeepsHanging) {
  const auto hang = [](const Case& /*question*/) { return Invalid{std::to_string(::pause())}; };
  const Result result =
      gate(hang, {{{"tract"}}, {"GlobalMaxPool"}}, 300, {.timeout = Seconds(0.02)});
  EXPECT_EQ(result.total(), (Tally{.failed = 5, .not_run = 295}));
  EXPECT_EQ(result.findings.at(0).kind, FailureKind::timeout);
  EXPECT_EQ(result.notes,
            std::vector<std::string>{"After 5 timeouts, fake got no more cases of GlobalMaxPool."});
  EXPECT_EQ(gate(hang, {{{"onnx"}}}, 300, {.timeout = Seconds(0.02)}).total(),
            (Tally{.failed = 12, .not_run = 288}));
}

TEST(Gate, GoesOnWithTheOperatorsThatDoNotHang) {
  const auto hang = [](const Case& question) {
    if (question.op == "GlobalMaxPool") ::pause();
    return kernel_with(nullptr)(question);
  };
  const Result result = gate(hang, {{{"tract"}}}, 300, {.timeout = Seconds(0.3)});
  for (const Cell& cell : result.cells)
    EXPECT_EQ(cell.tally.not_run > 0, cell.op == "GlobalMaxPool");
  EXPECT_GT(result.total().passed, 100);
}

TEST(Gate, HoldsATargetToWhatItDeclares) {
  const auto narrow = [](const Case& question) -> Answer {
    if (question.input.rank() != 4) std::raise(SIGSEGV);
    return question.indices ? Unsupported{"no indices"} : kernel_with(nullptr)(question);
  };
  const auto run = [&](const std::string& more) {
    const Targets targets = fake_target(narrow);
    targets[0]->declare(parse_capabilities(
        R"({"invalid_cases": false, "supports": [{"spatial_rank": 2)" + more + "}]}", "test"));
    return run_gate(Schedule(onnx_22("MaxPool"), 1), 300, targets, {});
  };
  const Result honest = run(R"(, "indices": false)");
  EXPECT_TRUE(honest.passed());
  EXPECT_GT(honest.total().unsupported, 100);
  const Result boastful = run("");
  ASSERT_EQ(boastful.findings.size(), 1U);
  EXPECT_EQ(boastful.findings[0].kind, FailureKind::refusal);
  EXPECT_EQ(boastful.findings[0].shrunk.input.rank(), 4);
}

TEST(Gate, MarksAFailureThatDoesNotRepeat) {
  const auto tire = [calls = 0](const Case& question) mutable {
    return ++calls == 3 ? Invalid{"tired"} : kernel_with(nullptr)(question);
  };
  const Result result = gate(tire, {{{"tract"}}}, 10);
  EXPECT_FALSE(result.passed());
  EXPECT_TRUE(result.findings.at(0).flaky);
}

TEST(Gate, FailsWhenNothingIsJudged) {
  const Result result = gate([](const Case& /*question*/) { return Unsupported{"none"}; }, {}, 100);
  EXPECT_EQ(result.total(), (Tally{.unsupported = 100}));
  EXPECT_FALSE(result.passed());
}

TEST(Gate, SaysWhichReadingATargetFollows) {
  const Result result = gate(kernel_with(count_overhang), {{{"onnx", 19}}, {"AveragePool"}});
  EXPECT_TRUE(result.passed());
  EXPECT_GT(result.targets[0].readings.at("onnx/unstated-overhang-divisor").at("counted"), 10);
}

TEST(Gate, GivesOneResultForAnyJobsOrShards) {
  const Behaviour wrong = kernel_with(count_overhang);
  const Result whole = gate(wrong, {}, 3001);
  const Result parallel = gate(wrong, {}, 3001, {.jobs = 3});
  EXPECT_EQ(parallel.cells, whole.cells);
  EXPECT_EQ(parallel.targets, whole.targets);
  ASSERT_GT(whole.findings.size(), 1U);
  ASSERT_EQ(parallel.findings.size(), whole.findings.size());
  for (std::size_t number = 0; number < whole.findings.size(); ++number) {
    EXPECT_EQ(parallel.findings[number].shrunk, whole.findings[number].shrunk);
    EXPECT_EQ(parallel.findings[number].origins, whole.findings[number].origins);
  }
  Tally shards;
  for (std::int64_t shard = 0; shard < 3; ++shard)
    shards += gate(wrong, {}, 3001, {.shard = shard, .shard_count = 3}).total();
  EXPECT_EQ(shards, whole.total());
}

// People keep ids in links and tickets, so neither that of the cause nor that of the rule may
// change.
TEST(Gate, GivesAFaultOneIdUnderEverySeed) {
  const Targets targets = fake_target(kernel_with(count_overhang));
  for (const std::uint64_t seed : {2, 3}) {
    const Result result = run_gate(Schedule(onnx_22("AveragePool"), seed), 1000, targets, {});
    ASSERT_EQ(result.findings.size(), 1U);
    EXPECT_EQ(result.findings[0].id, "9bc1b3215236");
    EXPECT_EQ(result.findings[0].aliases, std::vector<std::string>{"8a375a99c879"});
  }
}

}  // namespace
}  // namespace poolcheck
