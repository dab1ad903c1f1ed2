#include <gtest/gtest.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <filesystem>
#include <fstream>
#include <set>
#include <sstream>

#include "poolcheck/core/tests/support.hpp"
#include "poolcheck/formats/case_json.hpp"
#include "poolcheck/reference/geometry.hpp"
#include "poolcheck/suites/diagnosis/search.hpp"
#include "poolcheck/suites/explain.hpp"
#include "poolcheck/suites/replay.hpp"
#include "poolcheck/suites/tests/wrong_kernels.hpp"

namespace poolcheck {
namespace {

using Names = std::multiset<std::string>;

Names causes_in(const Result& result) {
  Names names;
  for (const Finding& finding : result.findings) names.insert(finding.cause.value_or("none"));
  return names;
}

std::string conditions_of(const Finding& finding) {
  std::string text;
  for (const std::string& condition : finding.conditions) text += condition + "; ";
  return text;
}

const Selection kOnnxMaxima{{{"onnx"}}, {"MaxPool", "GlobalMaxPool"}};

TEST(Diagnosis, OneCauseIsOneFindingOverOperatorsAndKinds) {
  const Result result = gate(kernel_with(nullptr, clamp_at_zero), kOnnxMaxima);
  ASSERT_EQ(causes_in(result), Names{"starts-at-zero"});
  EXPECT_EQ(result.findings[0].count, result.total().failed);
  EXPECT_EQ(result.findings[0].ops, (std::vector<std::string>{"GlobalMaxPool", "MaxPool"}));
  EXPECT_EQ(result.findings[0].explanation, "starts a maximum at 0");
}

// Where the only negative windows are padded ones, the two give the same answers.
TEST(Diagnosis, TellsZeroPaddingFromAZeroStart) {
  EXPECT_EQ(causes_in(gate(pad_with_zeros, kOnnxMaxima)), Names{"zero-padding"});
}

TEST(Diagnosis, TwoFaultsAreTwoFindings) {
  EXPECT_EQ(causes_in(gate(kernel_with(number_per_plane, clamp_at_zero), kOnnxMaxima, 1200)),
            (Names{"indices-per-plane", "starts-at-zero"}));
}

TEST(Diagnosis, NamesAPairThatNeverShowsApart) {
  const auto both = [](Plan& plan) {
    if (plan.axes.size() == 2 && plan.channels > 1 &&
        std::ranges::min(plan.axes, {}, &Axis::input).input > 1) {
      number_per_plane(plan);
      if (plan.indices) plan.indices->type = ElementType::i32;
    }
  };
  EXPECT_EQ(causes_in(gate(kernel_with(both), onnx_22("MaxPool"))),
            (Names{"ignores-index-type", "indices-per-plane"}));
}

TEST(Diagnosis, GivesASlipItsConditionsAndNoName) {
  const Result result = gate(kernel_with(nullptr, drop_channel_tail), onnx_22("MaxPool"), 4000);
  ASSERT_EQ(causes_in(result), Names{"none"});
  EXPECT_EQ(conditions_of(result.findings[0]),
            "with more than 32 channels; in the last C mod 8 channels; ");
}

TEST(Diagnosis, KeepsASlipApartFromACauseInTheSameOperator) {
  EXPECT_EQ(causes_in(gate(kernel_with(number_per_plane, drop_channel_tail), onnx_22("MaxPool"))),
            (Names{"indices-per-plane", "none"}));
}

// Many small cases of these are reproduced by some cause.
TEST(Diagnosis, NamesNoCauseThatFitsByChance) {
  const auto zero_last = [](const Plan& /*plan*/, Outputs& outputs) {
    if (outputs.output.size() > 0) outputs.output.set(outputs.output.size() - 1, 0);
  };
  const auto halve = [](const Plan& /*plan*/, Outputs& outputs) {
    for (std::int64_t element = 0; element < outputs.output.size(); ++element)
      outputs.output.set(element, outputs.output.at(element) / 2);
  };
  const auto lose_window = [](Plan& plan) {
    if (plan.axes.back().output > 1) --plan.axes.back().output;
  };
  for (const Result& result : {gate(kernel_with(nullptr, zero_last), onnx_22("MaxPool"), 500),
                               gate(kernel_with(nullptr, halve), onnx_22("AveragePool"), 500),
                               gate(kernel_with(lose_window), onnx_22("LpPool"), 500)}) {
    const Names names = causes_in(result);
    EXPECT_EQ(std::set(names.begin(), names.end()), std::set<std::string>{"none"});
  }
}

// For a kernel of 4 by 1, that leaves out the last element.
TEST(Diagnosis, NamesNoCauseThatFitsOnlySomeWindows) {
  const auto three_rows = [](Plan& plan) {
    plan.axes[0].kernel = std::min<std::int64_t>(plan.axes[0].kernel, 3);
  };
  const Names names = causes_in(gate(kernel_with(three_rows), onnx_22("MaxPool"), 600));
  EXPECT_EQ(std::set(names.begin(), names.end()), std::set<std::string>{"none"});
}

TEST(Diagnosis, StatesNoConditionThatADeclarationForces) {
  const Targets targets = fake_target(kernel_with(nullptr, clamp_at_zero));
  targets[0]->declare(parse_capabilities(
      R"({"supports": [{"dtypes": ["f16"], "spatial_rank": [2], "channels": [8]}]})", "test"));
  const Schedule schedule(onnx_22("MaxPool"), kDefaultSeed, {{targets[0]->capabilities()}});
  const Result result = run_gate(schedule, 300, targets, {});
  ASSERT_EQ(causes_in(result), Names{"starts-at-zero"});
  EXPECT_EQ(conditions_of(result.findings[0]), "with an all-negative window; ");
}

TEST(Diagnosis, OneSlipInTwoOperatorsIsOneFindingWithTheIdsOfBoth) {
  const Result result = gate(kernel_with(nullptr, drop_channel_tail), kOnnxMaxima);
  ASSERT_EQ(causes_in(result), Names{"none"});
  const Finding& finding = result.findings[0];
  EXPECT_EQ(finding.ops, (std::vector<std::string>{"GlobalMaxPool", "MaxPool"}));
  for (const std::string& op : finding.ops) {
    const std::string own = finding_id("fake", "onnx", op, FailureKind::value, "onnx/maximum");
    EXPECT_EQ(std::ranges::count(finding.aliases, own), 1) << op;
  }
  EXPECT_EQ(gate(kernel_with(nullptr, drop_channel_tail), onnx_22("LpPool")).findings.at(0).id,
            finding.id);
}

// An average has no dilations before onnx:19.
TEST(Diagnosis, GivesOneIdInWhicheverVersionAFaultIsMet) {
  const Behaviour wrong = kernel_with([](Plan& plan) {
    for (Axis& axis : plan.axes) axis.dilation += axis.dilation > 2 ? 1 : 0;
  });
  const auto id_in = [&](const std::string& opset) {
    const Case question = parse_case(R"({"opset": ")" + opset + R"(", "op": "MaxPool", "attributes":
        {"kernel_shape": [2], "dilations": [3]},
        "input": {"dtype": "f32", "shape": [1, 1, 5], "data": [1, 2, 3, 4, 5]}})");
    const Result result = run_replay({{{question, "one"}}}, fake_target(wrong), {});
    EXPECT_EQ(causes_in(result), Names{"none"});
    return result.findings.at(0).id;
  };
  EXPECT_EQ(id_in("onnx:12"), id_in("onnx:22"));
}

TEST(Diagnosis, AnEntryWithTheIdOfOneOperatorStillCoversJustThatOperator) {
  RunOptions options;
  std::istringstream known(
      R"({"format": 1, "entries": [{"reason": "r", "target": "fake", "id": ")" +
      finding_id("fake", "onnx", "GlobalMaxPool", FailureKind::value, "onnx/maximum") + R"("}]})");
  options.policy.baseline.add(known, "known.json");
  const Result result = gate(kernel_with(nullptr, drop_channel_tail), kOnnxMaxima, 2000, options);
  EXPECT_GT(result.total().accepted, 0);
  EXPECT_GT(result.total().failed, 0);
  for (const Cell& cell : result.cells)
    EXPECT_EQ(cell.op == "GlobalMaxPool" ? cell.tally.failed : cell.tally.accepted, 0) << cell.op;
}

// The global pool gets other wrong values in the same elements.
TEST(Diagnosis, OnlyRelatesSlipsThatShrinkAlikeButAnswerDifferently) {
  const auto differ = [](const Case& question) {
    return kernel_with(nullptr, [&](const Plan& plan, Outputs& outputs) {
      if (plan.channels > 32 && outputs.output.size() > 0)
        outputs.output.set(outputs.output.size() - 1, question.op == "GlobalMaxPool" ? 77 : -77);
    })(question);
  };
  const Result result = gate(differ, {{{"onnx"}}, kOnnxMaxima.ops, {ElementType::f32}});
  ASSERT_EQ(causes_in(result), (Names{"none", "none"}));
  EXPECT_EQ(result.notes, std::vector{"Probably one fault, as they shrink alike: " +
                                      result.findings[0].id + ", " + result.findings[1].id + "."});
}

// Shrinking cannot move a pad from one end to the other.
TEST(Diagnosis, StatesNoConditionThatOnlyItsFailuresHappenToShare) {
  const auto spoil = [](const Plan& plan, Outputs& outputs) {
    if (has_padding(plan) && outputs.output.size() > 0) outputs.output.set(0, 77);
  };
  const Case question = parse_case(R"({"opset": "onnx:22", "op": "MaxPool", "attributes":
      {"kernel_shape": [2], "pads": [0, 1]},
      "input": {"dtype": "f32", "shape": [1, 1, 2], "data": [1, 2]}})");
  const Result result =
      run_replay({{{question, "one"}}}, fake_target(kernel_with(nullptr, spoil)), {});
  ASSERT_EQ(causes_in(result), Names{"none"});
  EXPECT_FALSE(contains(conditions_of(result.findings[0]), "at the end"));
  EXPECT_FALSE(contains(conditions_of(result.findings[0]), "uneven"));
  EXPECT_TRUE(contains(conditions_of(result.findings[0]), "in the first column"));
}

// Each probe would take a day.
TEST(Diagnosis, EndsSoonAfterAnInterruptionAndStillHonoursTheBaseline) {
  const ScratchFolder folder;
  const auto stall = [&](const Case& question) {
    if (std::filesystem::exists(folder.path() / "stall")) ::pause();
    return kernel_with(number_per_plane, clamp_at_zero)(question);
  };
  std::atomic<bool> interrupted = false;
  RunOptions options{.timeout = Seconds(86'400), .interrupted = &interrupted};
  options.on_progress = [&](std::int64_t done, std::int64_t total, std::int64_t /*failed*/) {
    if (done < total) return;
    folder.write("stall", "");
    interrupted = true;
  };
  std::istringstream known(
      R"({"format": 1, "entries": [{"reason": "r", "target": "fake", "cause": "starts-at-zero"}]})");
  options.policy.baseline.add(known, "known.json");
  const Result result = gate(stall, onnx_22("MaxPool"), 200, options);
  EXPECT_TRUE(result.run.is_incomplete);
  EXPECT_TRUE(contains(result.notes.back(), "cut diagnosis short"));
  EXPECT_GT(result.total().accepted, 0);
  EXPECT_GT(result.total().failed, 0);
  for (const Finding& finding : result.findings) {
    EXPECT_EQ(finding.cause.value_or("none"), finding.accepted() ? "starts-at-zero" : "none");
    EXPECT_TRUE(finding.conditions.empty() && !finding.flaky);
  }
  EXPECT_TRUE(gate(kernel_with(nullptr), onnx_22("MaxPool"), 10).passed());
}

TEST(Diagnosis, ASlowTargetKeepsItsFindingsApartUnderABaseline) {
  const Targets targets = slow_target(kernel_with(number_per_plane, clamp_at_zero));
  RunOptions options{.jobs = 2};
  std::istringstream known(
      R"({"format": 1, "entries": [{"reason": "r", "target": "fake", "cause": "starts-at-zero"}]})");
  options.policy.baseline.add(known, "known.json");
  const Result result = run_gate(Schedule(onnx_22("MaxPool"), kDefaultSeed), 400, targets, options);
  ASSERT_EQ(causes_in(result), (Names{"indices-per-plane", "starts-at-zero"}));
  for (const Finding& finding : result.findings)
    EXPECT_EQ(finding.accepted(), finding.cause == "starts-at-zero");
}

// Its investigations share a worker, which the first of them tires.
TEST(Diagnosis, AFaultOfASlowTargetThatNeedsEarlierCallsIsFlaky) {
  const auto tire = [calls = 0](const Case& question) mutable -> Answer {
    return ++calls > 1 ? Invalid{"tired"} : kernel_with(nullptr)(question);
  };
  const Targets targets = slow_target(tire);
  const Selection selection{{{"tract"}}, {}, {ElementType::f32}};
  const Result result = run_gate(Schedule(selection, kDefaultSeed), 20, targets, {});
  ASSERT_EQ(result.findings.size(), 3U);
  for (const Finding& finding : result.findings) EXPECT_TRUE(finding.flaky);
}

TEST(Explain, AsksATargetOnce) {
  const ScratchFolder folder;
  const auto keep_count = [&](const Case& question) {
    std::ofstream(folder.path() / "calls", std::ios::app) << '.';
    return kernel_with(nullptr)(question);
  };
  const Account account =
      account_for({Schedule(onnx_22("MaxPool"), kDefaultSeed).at(0)}, fake_target(keep_count), {});
  EXPECT_EQ(folder.read("calls"), ".");
  ASSERT_EQ(account.answers.size(), 1U);
  EXPECT_TRUE(account.answers[0].answer && !account.answers[0].judgement.failure);
}

TEST(Diagnosis, NamesWhatSetsOffACrashOrARefusal) {
  const auto fragile = [](const Case& question) -> Answer {
    if (lower(question).violation || !question.attributes.contains("dilations"))
      std::raise(SIGSEGV);
    if (question.input.type() == ElementType::bf16) return Invalid{"no kernel"};
    return kernel_with(nullptr)(question);
  };
  const Result result = gate(fragile, onnx_22("AveragePool"), 300);
  EXPECT_EQ(causes_in(result),
            (Names{"crashes-on-absent-dilations", "crashes-on-invalid", "refuses-element-type"}));
}

TEST(Diagnosis, BlamesNoTriggerForACrashOnEverything) {
  const auto crash = [](const Case& /*question*/) {
    return Invalid{std::to_string(std::raise(SIGSEGV))};
  };
  EXPECT_EQ(causes_in(gate(crash, onnx_22("AveragePool"), 100)), Names{"none"});
}

TEST(Diagnosis, WithoutACauseTheModelIsTheReference) {
  const Schedule schedule({}, 5);
  for (std::int64_t number = 0; number < 1500; ++number) {
    const Case question = schedule.at(number);
    Expectation expectation(question);
    if (expectation.lowering().violation || question.input.size() > 2000) continue;
    ASSERT_TRUE(reproduces({}, expectation, expectation.principal())) << number;
    for (Outputs& outputs : predictions_of({}, expectation))
      ASSERT_FALSE(judge(expectation, std::move(outputs)).failure) << number;
  }
}

// A cause that never changes an answer, or that the search cannot reach, would be dead weight.
TEST(Diagnosis, EachCauseIsFoundInItsOwnAnswers) {
  const Schedule schedule({}, 5);
  std::vector<Case> cases;
  for (std::int64_t number = 0; number < 6000; ++number) {
    Case question = schedule.at(number);
    if (question.input.size() <= 4000) cases.push_back(std::move(question));
  }
  ASSERT_GE(causes().size(), 30U);
  for (const Cause& cause : causes()) {
    // Their sizes are those of --large, and the error of a narrow sum is a bound, not an answer.
    if (cause.symptom != Cause::Symptom::wrong_answer || cause.name.starts_with("float32-") ||
        cause.is_only_a_bound)
      continue;
    const auto is_found_in = [&](const Case& question) {
      Expectation expectation(question);
      if (expectation.lowering().violation || !cause.concerns(expectation.lowering().plan()))
        return false;
      return std::ranges::any_of(predictions_of({&cause}, expectation), [&](const Answer& answer) {
        return judge(expectation, answer).failure &&
               std::ranges::count(suspects_for(expectation, &answer), Explanation{&cause}) == 1;
      });
    };
    EXPECT_TRUE(std::ranges::any_of(cases, is_found_in)) << cause.name;
  }
}

TEST(Diagnosis, NamesANarrowSum) {
  const auto narrow = [](const Case& question) -> Answer {
    const Lowering lowering = lower(question);
    if (lowering.violation || question.input.size() == 0) return Invalid{"no"};
    Tensor output(question.input.type(), output_shape(lowering.plan()));
    const std::int64_t plane = question.input.size() / output.size();
    for (std::int64_t element = 0; element < question.input.size(); ++element)
      output.set(element / plane, output.at(element / plane) + question.input.at(element));
    for (std::int64_t element = 0; element < output.size(); ++element)
      output.set(element, output.at(element) / static_cast<Number>(plane));
    return Outputs{std::move(output)};
  };
  EXPECT_EQ(causes_in(gate(narrow, onnx_22("GlobalAveragePool"), 500)), Names{"narrow-sums"});
}

}  // namespace
}  // namespace poolcheck
