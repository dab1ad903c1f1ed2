#include <gtest/gtest.h>

#include <algorithm>
#include <memory>
#include <set>
#include <sstream>
#include <string>
#include <vector>

#include "poolcheck/core/tests/support.hpp"
#include "poolcheck/formats/case_json.hpp"
#include "poolcheck/suites/baseline_update.hpp"
#include "poolcheck/suites/changes.hpp"
#include "poolcheck/suites/gate.hpp"
#include "poolcheck/suites/replay.hpp"
#include "poolcheck/trials/backend_tests.hpp"
#include "poolcheck/trials/contestant.hpp"
#include "poolcheck/trials/false_conditions.hpp"
#include "poolcheck/trials/hunt.hpp"
#include "poolcheck/trials/implementations.hpp"
#include "poolcheck/trials/lawful_trial.hpp"
#include "poolcheck/trials/right_names.hpp"
#include "poolcheck/trials/slips.hpp"
#include "poolcheck/trials/wrong_trial.hpp"

namespace poolcheck::trials {
namespace {

Answer answer_of(const char* slips, const Case& question) {
  return make_mutant(slips)->run(question).front().answer;
}

TEST(Slips, AreManyAndVaried) {
  std::set<std::string_view> names;
  std::set<std::string> families;
  for (const Slip& slip : kSlips) {
    EXPECT_TRUE(names.insert(slip.name).second) << slip.name;
    families.insert(parse_opset(slip.opset).family);
  }
  EXPECT_GE(names.size(), 64U);
  EXPECT_EQ(families.size(), 5U);
  EXPECT_GT(3 * std::ranges::count(kSlips, SlipKind::kernel, &Slip::kind), std::ssize(kSlips));
}

TEST(Slips, AnUnknownNameIsRefused) {
  EXPECT_TRUE(contains(input_error_of([] { make_mutant("lp-signed+lp-epsilom"); }),
                       "did you mean 'lp-epsilon'?"));
  EXPECT_TRUE(contains(input_error_of([] { make_mutant("lp-signed+"); }), "unknown slip ''"));
}

TEST(Slips, TwoActTogether) {
  const Case question = parse_case(R"({"opset": "onnx:22", "op": "MaxPool", "attributes":
      {"kernel_shape": [2], "strides": [2], "pads": [1, 0], "ceil_mode": 1},
      "input": {"dtype": "f32", "shape": [1, 1, 2], "data": [-1, -2]}})");
  const auto values = [&](const char* slips) {
    return std::get<Outputs>(answer_of(slips, question)).output.values();
  };
  using Values = std::vector<Number>;
  EXPECT_EQ(values("none"), (Values{-1, -2}));
  EXPECT_EQ(values("ceil-mode-ignored"), Values{-1});
  EXPECT_EQ(values("maximum-pads-with-zero"), (Values{0, -2}));
  EXPECT_EQ(values("ceil-mode-ignored+maximum-pads-with-zero"), Values{0});
}

TEST(Lawful, TheRuntimeWithoutSlipsAndEveryOtherStylePass) {
  std::ostringstream out;
  EXPECT_TRUE(run_lawful_trial({.cases = 2000}, out)) << out.str();
  EXPECT_TRUE(contains(out.str(), "runtime without slips"));
}

TEST(Lawful, TheStylesReallyDiffer) {
  const auto answers = [](const std::string& head, const std::string& data) {
    const std::string text = R"({"opset": "onnx:22", "attributes": {"kernel_shape": [3]}, )" +
                             head + R"(, "input": {"dtype": "f32", "shape": [1, 1, 3], "data": )" +
                             data + "}}";
    return make_lawful()->run(parse_case(text)).size();
  };
  // The NaN, or either of the tied numbers.
  EXPECT_EQ(answers(R"("op": "MaxPool", "indices": true)", R"([1, "nan", 1])"), 3U);
  EXPECT_EQ(answers(R"("op": "MaxPool", "indices": true)", "[1, 2, 3]"), 1U);
  EXPECT_GE(answers(R"("op": "AveragePool")", "[1e8, -1e8, 1]"), 2U);
  EXPECT_GE(answers(R"("op": "LpPool")", "[1e30, 1e30, 1]"), 2U);
}

TEST(Hunt, CatchesEverySlip) {
  const auto catches = hunt(kSlips, 1, 20'000, 1);
  for (std::size_t number = 0; number < kSlips.size(); ++number)
    EXPECT_TRUE(catches[number].front()) << kSlips[number].name;
}

TEST(Hunt, CountsTheCasesThatTheGateNeeds) {
  const std::vector slips{slip_named("same-lower-as-upper"), slip_named("crash-on-same-dilated")};
  const auto catches = hunt(slips, 2, 20'000, 2);
  for (std::size_t number = 0; number < slips.size(); ++number) {
    const Targets targets = start_mutant(slips[number]);
    const Schedule schedule = schedule_for(slips[number], 2);
    const std::int64_t cases = catches[number].back().value();
    EXPECT_EQ(run_gate(schedule, cases, targets, {}).total().failed, 1);
    EXPECT_EQ(run_gate(schedule, cases - 1, targets, {}).total().failed, 0);
  }
}

TEST(Names, AreThoseOfCauses) {
  for (const Slip& slip : kSlips) {
    for (const std::string_view name : right_names_of(slip)) EXPECT_NO_THROW(cause_named(name));
  }
}

// Each of these gives the answers of some cause on a whole class of cases.
TEST(Names, AreWithheldFromLookAlikes) {
  WrongTrial trial{.seeds = 1, .gate_cases = 2000};
  for (const char* name : {"fourth-axis-one-tap", "scratch-row-stale", "adaptive-fixed-kernel",
                           "divisor-end-pad-of-last-axis", "override-unsigned", "global-7x7-short",
                           "index-of-lowest-unset"})
    trial.slips.push_back(slip_named(name));
  std::ostringstream out;
  EXPECT_TRUE(run_wrong_trial(trial, out)) << out.str();
}

// Its first failure has an infinity in two planes, where one would seem to become NaN by itself.
TEST(Names, AreWithheldWhereTheNextPlaneIsAtFault) {
  const WrongTrial trial{
      .slips = {slip_named("global-tail-multiplied")}, .seeds = 1, .gate_cases = 1};
  std::ostringstream out;
  run_wrong_trial(trial, out);
  EXPECT_TRUE(contains(out.str(), "Given a wrong name: 0")) << out.str();
}

TEST(Names, OneCoversAClampWhateverItMakesOfNaNAndOverflow) {
  const WrongTrial trial{.slips = {slip_named("infinity-saturates")}, .seeds = 1};
  std::ostringstream out;
  EXPECT_TRUE(run_wrong_trial(trial, out)) << out.str();
  EXPECT_NE(out.str().find("Exactly one finding: 1 of 1"), std::string::npos) << out.str();
}

TEST(Names, OnlyTheListedOnesOrNoneAreRight) {
  const Finding finding{.cause = "starts-at-zero"};
  EXPECT_FALSE(is_rightly_named(finding, slip_named("maximum-pads-with-zero")));
  EXPECT_TRUE(is_rightly_named({.cause = "zero-padding"}, slip_named("maximum-pads-with-zero")));
  EXPECT_TRUE(is_rightly_named({}, slip_named("maximum-pads-with-zero")));
}

Result gate_on(const char* slips, const char* opset, std::uint64_t seed,
               const RunOptions& options = {}) {
  Targets targets;
  targets.push_back(std::make_unique<Target>("mutant", [=] { return make_mutant(slips); }));
  return run_gate(Schedule({{parse_opset(opset)}}, seed), 700, targets, options);
}

std::set<std::string> ids_in(const Result& result) {
  std::set<std::string> ids;
  for (const Finding& finding : result.findings) ids.insert(finding.id);
  return ids;
}

TEST(Findings, OneSlipWithNoCauseHasOneIdUnderEverySeed) {
  for (const char* name : {"row-tail-dropped", "channel-tail-dropped", "third-image-repeats",
                           "lp-square-root", "global-last-two-axes", "thread-remainder-dropped"}) {
    const std::string opset(slip_named(name).opset);
    const std::set<std::string> ids = ids_in(gate_on(name, opset.c_str(), 1));
    EXPECT_EQ(ids.size(), 1U) << name;
    EXPECT_EQ(ids_in(gate_on(name, opset.c_str(), 2)), ids) << name;
  }
}

// Both break the same rules of the same operators.
TEST(Findings, TwoSlipsWithNoCauseKeepTheirOwnIds) {
  std::set<std::string> ids = ids_in(gate_on("row-tail-dropped", "onnx:22", 1));
  ids.merge(ids_in(gate_on("channel-tail-shifted", "onnx:22", 1)));
  EXPECT_EQ(ids.size(), 2U);
  EXPECT_EQ(ids_in(gate_on("row-tail-dropped+channel-tail-shifted", "onnx:22", 1)), ids);
}

TEST(Findings, TheEntryForOneSlipCoversAllItsOperatorsAndNoOtherSlip) {
  const ScratchFolder folder;
  Result first = gate_on("channel-tail-shifted", "onnx:22", 1);
  std::istringstream text(update_baseline(folder.path() / "known.json", first));
  RunOptions options;
  options.policy.baseline.add(text, "known.json");
  EXPECT_EQ(options.policy.baseline.entries().size(), 1U);
  EXPECT_TRUE(gate_on("channel-tail-shifted", "onnx:22", 2, options).passed());
  EXPECT_FALSE(gate_on("row-tail-dropped+channel-tail-shifted", "onnx:22", 2, options).passed());
}

// A cause in doubt, with wrong shapes and wrong values, is a part of a finding of wrong shapes.
TEST(Findings, TheEntryForAJoinedFindingCoversEveryKindOfItsParts) {
  const ScratchFolder folder;
  Result first = gate_on("valid-keeps-pads", "openvino:1", 1);
  ASSERT_GT(first.findings.at(0).parts.size(), 1U);
  std::istringstream text(update_baseline(folder.path() / "known.json", first));
  RunOptions options;
  options.policy.baseline.add(text, "known.json");
  EXPECT_TRUE(gate_on("valid-keeps-pads", "openvino:1", 1, options).passed());
}

// The id is the one that version 0.2.0 gave, whose catalogue had no cause for it.
TEST(Findings, TheEntryForASlipStillHoldsOnceTheSlipHasACause) {
  const auto run_with = [](const std::string& catalogue) {
    std::istringstream text(R"({"format": 1, )" + catalogue + R"("entries": [
        {"reason": "r", "target": "mutant", "id": "2223dd72ce42"}]})");
    RunOptions options;
    options.policy.baseline.add(text, "known.json");
    const Case question = parse_case(R"({"opset": "onnx:22", "op": "LpPool", "attributes":
        {"kernel_shape": [2]}, "input": {"dtype": "f32", "shape": [1, 1, 3], "data": [0, 0, 1]}})");
    Targets targets;
    targets.push_back(std::make_unique<Target>("mutant", [] { return make_mutant("lp-epsilon"); }));
    return run_replay({{{question, "one"}}}, targets, options);
  };
  Result kept = run_with("");
  EXPECT_TRUE(kept.passed());
  EXPECT_TRUE(contains(kept.notes.at(0), "keeps diagnosis to catalogue 1"));
  const Result raised = run_with(R"("catalogue": 2, )");
  EXPECT_FALSE(raised.passed());
  EXPECT_EQ(raised.findings.at(0).cause, "lp-adds-epsilon");
  kept.run.poolcheck_version = "0.2.0";
  EXPECT_EQ(changes_between(kept, raised).unchanged.size(), 1U);
}

TEST(Conditions, AFalseOneIsToldFromATrueOne) {
  const Slip& slip = slip_named("row-tail-dropped");
  const Finding finding{.ops = {"MaxPool"}};
  std::vector<Claim> claims;
  for (const char* condition :
       {"with more than 8 windows in a row", "from column 8 on", "with several windows",
        "with more than 12 windows in a row", "for f32", "with padding", "in the last column"})
    claims.push_back({&slip, &finding, condition});
  std::set<std::string> refuted;
  for (const Claim& claim : false_conditions(claims, 1, 2000)) refuted.insert(claim.condition);
  EXPECT_EQ(refuted, (std::set<std::string>{"with more than 12 windows in a row", "for f32",
                                            "with padding", "in the last column"}));
}

// Without the end pad a cause of the catalogue fits its answers, though not its neighbours'.
TEST(Conditions, AreRefutedByFailuresThatLookLikeAnotherFault) {
  const Case question = parse_case(R"({"opset": "onnx:22", "op": "MaxPool", "attributes":
      {"kernel_shape": [2], "strides": [3], "pads": [1, 1]},
      "input": {"dtype": "f32", "shape": [1, 1, 2], "data": [0, 1]}})");
  const Result result =
      run_replay({{{question, "one"}}}, start_mutant(slip_named("global-despite-padding")), {});
  const std::vector<std::string>& conditions = result.findings.at(0).conditions;
  EXPECT_EQ(std::ranges::count(conditions, "with a pad at the beginning"), 1);
  EXPECT_EQ(std::ranges::count(conditions, "with a pad at the end"), 0);
}

TEST(BackendTests, HoldAnAnswerToTheStoredOneWithinTheTolerance) {
  const auto outputs = [](Number value, Number index, const Shape& shape = {1}) {
    return Outputs{Tensor(ElementType::f32, shape, {value}),
                   Tensor(ElementType::i64, shape, {index})};
  };
  const StoredCase test{{.expected = outputs(100, 3)}, "test", BackendComparison()};
  EXPECT_TRUE(passes_backend_test(test, outputs(100.09, 3)));
  EXPECT_FALSE(passes_backend_test(test, outputs(100.11, 3)));
  EXPECT_FALSE(passes_backend_test(test, outputs(kNaN, 3)));
  EXPECT_FALSE(passes_backend_test(test, outputs(100, 4)));
  EXPECT_FALSE(passes_backend_test(test, outputs(100, 3, {1, 1})));
  EXPECT_FALSE(passes_backend_test(test, Invalid{"no"}));
}

}  // namespace
}  // namespace poolcheck::trials
