#include <gtest/gtest.h>

#include <map>
#include <set>

#include "poolcheck/core/tests/support.hpp"
#include "poolcheck/formats/tests/make_case.hpp"
#include "poolcheck/generators/geometry.hpp"
#include "poolcheck/generators/schedule.hpp"
#include "poolcheck/generators/shrink.hpp"
#include "poolcheck/generators/situations.hpp"
#include "poolcheck/reference/opsets.hpp"
#include "poolcheck/reference/windows.hpp"

namespace poolcheck {
namespace {

template <class Visit>
void for_cases(const Selection& selection, std::int64_t count, Visit visit) {
  const Schedule schedule(selection, 1);
  for (std::int64_t index = 0; index < count && !testing::Test::HasFailure(); ++index)
    visit(schedule.at(index), index);
}

TEST(Schedule, MakesValidCasesWithinTheWorkCapAndEvery29thInvalid) {
  for_cases({}, 30'000, [](const Case& question, std::int64_t index) {
    const Lowering lowering = lower(question);
    ASSERT_EQ(lowering.violation.has_value(), index % 29 == 28) << to_text(question);
    if (!lowering.violation) {
      ASSERT_LE(work_of(lowering.plan()), kMostGeneratedWork) << to_text(question);
    }
  });
}

// Users rely on a seed giving the same cases with every compiler and version of RapidCheck.
// A deliberate change to the generators changes this digest.
TEST(Schedule, GivesTheSameCasesEverywhere) {
  std::uint64_t digest = 0;
  for_cases({}, 2000, [&](const Case& question, std::int64_t /*index*/) {
    for (const char letter : to_text(question))
      digest = (digest * 31) + static_cast<unsigned char>(letter);
    ASSERT_EQ(parse_case(to_text(question)), question);
  });
  EXPECT_EQ(digest, 14018972678225785839U);
  EXPECT_NE(Schedule({}, 2).at(5), Schedule({}, 1).at(5));
}

TEST(Schedule, ReachesEveryOperatorVersionTypeAndAttribute) {
  std::set<std::string> seen;
  const auto key = [](const Opset& opset, const std::string& op, std::string_view what) {
    return to_string(opset) + " " + op + " " + std::string(what);
  };
  for_cases({}, 20'000, [&](const Case& question, std::int64_t /*index*/) {
    if (lower(question).violation) return;
    seen.insert(key(question.opset, question.op, name(question.input.type())));
    for (const std::string& attribute : operator_of(question.opset, question.op).attributes) {
      seen.insert(key(question.opset, question.op,
                      (question.attributes.contains(attribute) ? "" : "no ") + attribute));
    }
  });
  const std::set<std::string> required{"kernel_shape", "kernel",      "kernel_size",
                                       "pads_begin",   "pads_end",    "exclude-pad",
                                       "output_shape", "output_size", "norm_type"};
  for (const auto& [opset, version, types, foreign_types] : Selection().subjects()) {
    std::vector<std::string> wanted;
    wanted.reserve(types.size());
    for (const ElementType type : types) wanted.emplace_back(name(type));
    for (const std::string& attribute : version->attributes) {
      // The case's own key `indices` says the same.
      if (attribute != "return_indices") wanted.push_back(attribute);
      if (!required.contains(attribute) && !(opset.family == "openvino" && attribute == "strides"))
        wanted.push_back("no " + attribute);
    }
    for (const std::string& what : wanted)
      EXPECT_TRUE(seen.contains(key(opset, version->op, what))) << key(opset, version->op, what);
  }
}

TEST(Schedule, ReachesEverySituationAndOpenRuleOften) {
  std::map<std::string, int> counts;
  for_cases({}, 15'000, [&](const Case& question, std::int64_t /*index*/) {
    Expectation expectation(question);
    for (const Situation& situation : situations())
      counts[std::string(situation.name)] += occurs_in(situation, expectation) ? 1 : 0;
    for (const Rule* rule : expectation.open_rules()) ++counts[rule->id];
  });
  for (const Situation& situation : situations())
    EXPECT_GE(counts[std::string(situation.name)], situation.name == "huge-size" ? 0 : 10)
        << situation.name;
  for (const Rule& rule : family_of({"onnx"}).rules) {
    EXPECT_TRUE(rule.standing != Standing::open || counts[rule.id] > 0) << rule.id;
  }
}

TEST(Schedule, PairsLargeWindowsWithManyChannels) {
  int pairs = 0;
  for_cases({{{"onnx", 22}}, {"AveragePool"}}, 10'000,
            [&](const Case& question, std::int64_t /*index*/) {
              const Lowering lowering = lower(question);
              if (lowering.violation || lowering.plan().axes.size() != 2) return;
              const Plan& plan = lowering.plan();
              if (plan.channels > 16 && plan.axes[0].kernel * plan.axes[1].kernel > 64) ++pairs;
            });
  EXPECT_GE(pairs, 10);
}

TEST(Reference, HoldsItsOwnAnswerAmongTheAcceptableOnes) {
  for_cases({}, 10'000, [](const Case& question, std::int64_t /*index*/) {
    Expectation expectation(question);
    for (std::size_t number = 0; number < expectation.lowering().interpretations.size(); ++number) {
      const auto& [principal, elements] = expectation.evaluation(number);
      for (std::int64_t element = 0; element < principal.output.size(); ++element) {
        ASSERT_TRUE(elements[element].values.contains(principal.output.at(element)))
            << to_text(question);
      }
    }
  });
}

TEST(Selection, NarrowsTheCasesWhateverItsOrder) {
  const Selection selection{
      {{"onnx", 15}, {"tract"}}, {"MaxPool", "GlobalAvgPool"}, {ElementType::f16, ElementType::u8}};
  const Schedule reordered({{{"tract"}, {"onnx", 15}, {"tract"}},
                            {"GlobalAvgPool", "MaxPool"},
                            {ElementType::u8, ElementType::f16}},
                           1);
  for_cases(selection, 600, [&](const Case& question, std::int64_t index) {
    ASSERT_TRUE(selection.includes(question)) << to_text(question);
    ASSERT_EQ(question, reordered.at(index));
  });
  EXPECT_EQ((Selection{{{"onnx"}}, {"LpPool"}}.subjects().size()), 5U);
  EXPECT_TRUE(
      contains(input_error_of([] { Selection{{{"tract"}}, {"GlobalAveragePool"}}.subjects(); }),
               "did you mean 'GlobalAvgPool'?"));
  EXPECT_TRUE(
      contains(input_error_of([] { Selection{{{"tract"}}, {}, {ElementType::u8}}.subjects(); }),
               "no selected operator"));
}

TEST(Shrinking, OffersOnlySimplerCasesThatAreAsValid) {
  for_cases({}, 120, [](const Case& question, std::int64_t /*index*/) {
    const bool is_invalid = lower(question).violation.has_value();
    auto simpler = simpler_cases(question);
    for (auto next = simpler.next(); next; next = simpler.next()) {
      ASSERT_TRUE(is_simpler(*next, question));
      ASSERT_EQ(lower(*next).violation.has_value(), is_invalid);
    }
  });
}

TEST(Shrinking, ReachesOneElementWhenEverythingFails) {
  for_cases({}, 600, [](const Case& question, std::int64_t /*index*/) {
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
  for_cases({{{"onnx", 22}}, {"AveragePool"}}, 3000,
            [&](const Case& question, std::int64_t /*index*/) {
              if (!fails(question)) return;
              const Case least = minimise(question, 5000, fails);
              EXPECT_TRUE(fails(least));
              EXPECT_LE(least.input.size(), 3) << to_text(least);
              ++shrunk;
            });
  EXPECT_GE(shrunk, 10);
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
