#include <gtest/gtest.h>

#include "poolcheck/formats/case_json.hpp"
#include "poolcheck/generators/shrink.hpp"
#include "poolcheck/generators/situations.hpp"
#include "poolcheck/generators/tests/for_cases.hpp"
#include "poolcheck/reference/opsets.hpp"

namespace poolcheck {
namespace {

TEST(Shrinking, OffersOnlySimplerCasesThatAreAsValid) {
  for_cases({}, 90, [](const Case& question, std::int64_t /*index*/) {
    if (question.input.size() > 200) return;
    const bool is_invalid = lower(question).violation.has_value();
    auto simpler = simpler_cases(question);
    for (auto next = simpler.next(); next; next = simpler.next()) {
      ASSERT_TRUE(is_simpler(*next, question));
      ASSERT_EQ(lower(*next).violation.has_value(), is_invalid);
    }
  });
}

TEST(Shrinking, ReachesOneElementWhenEverythingFails) {
  for_cases({}, 400, [](const Case& question, std::int64_t /*index*/) {
    const Lowering lowering = lower(question);
    if (lowering.violation || lowering.refusal) return;
    const Case least = minimise(question, 5000, [](const Case& /*candidate*/) { return true; });
    EXPECT_EQ(least.input.values(), std::vector<Number>{0}) << to_text(least);
    EXPECT_EQ(least.input.type(), ElementType::f32) << to_text(least);
  });
}

TEST(Shrinking, KeepsWhatAFailureNeedsAndNothingElse) {
  const auto fails = [](const Case& question) {
    Expectation expectation(question);
    return occurs_in(situation_named("overhang"), expectation) &&
           occurs_in(situation_named("nan"), expectation);
  };
  int shrunk = 0;
  for_cases({{{"onnx", 22}}, {"AveragePool"}}, 2000,
            [&](const Case& question, std::int64_t /*index*/) {
              if (!fails(question)) return;
              const Case least = minimise(question, 5000, fails);
              EXPECT_TRUE(fails(least));
              EXPECT_LE(least.input.size(), 3) << to_text(least);
              ++shrunk;
            });
  EXPECT_GE(shrunk, 10);
}

TEST(Shrinking, GetsLargeCasesDownInTwoHundredProbes) {
  struct Goal {
    std::vector<const char*> situations;
    std::int64_t most_elements;
  };
  for (const Goal& goal :
       std::vector<Goal>{{{"channels-above-256"}, 257},
                         {{"channels-above-64", "nan"}, 130},
                         {{"rows-above-64", "row-tail", "kernel-3-stride-2"}, 400},
                         {{"large-window"}, 400},
                         {{"long-pad"}, 8},
                         {{"long-stride", "several-windows"}, 300},
                         {{"plane-above-32767", "indices"}, 42'000},
                         {{"tensor-above-65535"}, 70'000}}) {
    const auto fails = [&](const Case& question) {
      Expectation expectation(question);
      return std::ranges::all_of(goal.situations, [&](const char* name) {
        return occurs_in(situation_named(name), expectation);
      });
    };
    const Schedule schedule({{{"onnx", 22}}, {"MaxPool"}}, 1);
    int shrunk = 0;
    for (std::int64_t index = 0; index < 20'000 && shrunk < 3; ++index) {
      const Case question = schedule.at(index);
      if (!fails(question)) continue;
      const Case least = minimise(question, 200, fails);
      EXPECT_LE(least.input.size(), goal.most_elements)
          << goal.situations[0] << ": " << to_string(question.input.shape()) << " to "
          << to_string(least.input.shape());
      ++shrunk;
    }
    EXPECT_EQ(shrunk, 3) << goal.situations[0];
  }
}

TEST(Shrinking, NeverProbesACaseTwice) {
  const Case question = Schedule({{{"onnx", 22}}, {"MaxPool"}}, 1).at(0);
  std::vector<Case> probed;
  minimise(question, 500, [&](const Case& candidate) {
    EXPECT_EQ(std::ranges::count(probed, candidate), 0);
    probed.push_back(candidate);
    return candidate.input.size() > 2;
  });
  EXPECT_GT(probed.size(), 10U);
}

TEST(Shrinking, StopsAtItsBudget) {
  int probes = 0;
  const Case question = Schedule({}, 1).at(0);
  EXPECT_EQ(minimise(question, 7, [&](const Case& /*candidate*/) { return ++probes < 0; }),
            question);
  EXPECT_EQ(probes, 7);
}

}  // namespace
}  // namespace poolcheck
