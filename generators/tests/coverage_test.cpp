#include "poolcheck/generators/coverage.hpp"

#include <gtest/gtest.h>

#include <nlohmann/json.hpp>
#include <set>

#include "poolcheck/core/tests/support.hpp"
#include "poolcheck/formats/json.hpp"
#include "poolcheck/formats/tests/make_case.hpp"
#include "poolcheck/generators/possibilities.hpp"
#include "poolcheck/generators/tests/for_cases.hpp"

namespace poolcheck {
namespace {

SituationSet situations_in(const Case& question) {
  Expectation expectation(question);
  return situations_of(expectation);
}

/// Those that are not plain, each also asked for by itself.
std::string names_in(const Case& question) {
  const SituationSet found = situations_in(question);
  std::string names;
  for (const Situation& situation : situations()) {
    Expectation expectation(question);
    EXPECT_EQ(occurs_in(situation, expectation), found[number_of(situation)]) << situation.name;
    if (found[number_of(situation)] && !situation.is_plain)
      names += std::string(situation.name) + " ";
  }
  return names;
}

TEST(Situations, AreThoseOfTheCase) {
  EXPECT_EQ(names_in(make_case("onnx:22", "MaxPool", R"("kernel_shape": [1])", {1, 1, 1}, {0})),
            "");
  EXPECT_EQ(
      names_in(make_case("onnx:22", "MaxPool",
                         R"("kernel_shape": [2], "strides": [2], "pads": [2, 0], "ceil_mode": 1)",
                         {1, 1, 3}, {-1, -1, kNaN})),
      "padding begin-pad uneven-pads wide-pad ceil-rounding overhang empty-window stride "
      "kernel-2-stride-2 several-windows tie all-negative-window negative-value nan ");
  EXPECT_EQ(
      names_in(with_indices(make_case(
          "onnx:12", "MaxPool",
          R"("kernel_shape": [1, 1], "strides": [1, 2], "auto_pad": "SAME_LOWER", "storage_order": 1)",
          {1, 1, 1, 4}, {}, ElementType::u8))),
      "same-padding same-lower negative-same-padding stride skipped-input leftover-input "
      "unequal-axes several-windows two-axes indices column-major-indices 8-bit-integers "
      "least-maximum range-end ");
  EXPECT_EQ(names_in(make_case("torch", "adaptive_avg_pool1d", R"("output_size": 1)", {1, 2},
                               {40000, 40000}, ElementType::f16)),
            "16-bit-floats large-sum ");
  EXPECT_EQ(names_in(make_case("mindspore", "AvgPool", R"("format": "NHWC")", {2, 1, 1, 9}, {})),
            "valid-padding two-axes channels-last several-batches several-channels channel-tail ");
  EXPECT_EQ(names_in(make_case("onnx:22", "MaxPool", "", {1, 1, 1}, {kNaN})), "");
}

TEST(Situations, SeeEachClassOfValueInEveryFloatType) {
  for (const ElementType type :
       {ElementType::f64, ElementType::f32, ElementType::f16, ElementType::bf16}) {
    const auto names_for = [&](Number value) {
      return names_in(make_case("onnx:22", "GlobalLpPool", "", {1, 1, 1}, {value}, type));
    };
    const std::string usual = names_for(1);
    const std::string wide = type == ElementType::f64 ? "beyond-f32 " : "";
    EXPECT_EQ(names_for(-0.0L), usual);
    EXPECT_EQ(names_for(-kNaN), usual + "nan ");
    EXPECT_EQ(names_for(-kInfinity), usual + "negative-value infinity ");
    EXPECT_EQ(names_for(traits(type).smallest_normal), usual + wide);
    EXPECT_EQ(names_for(-traits(type).smallest_subnormal),
              (usual + "negative-value subnormal ").append(wide));
    EXPECT_EQ(names_for(traits(type).highest), (usual + "range-end ").append(wide));
  }
}

TEST(Coverage, OfTheDefaultGateMissesNoSituationAndHasNoImpossibleOne) {
  const Schedule schedule({}, 1);
  Coverage coverage;
  std::int64_t index = 0;
  for (; index < 12'000; ++index) {
    const Case question = schedule.at(index);
    coverage.add(question, situations_in(question));
  }
  std::vector<Reach> open = coverage.reach();
  EXPECT_EQ(open.size(), Selection().subjects().size());
  // From here on, only the cases that have something new are worth evaluating.
  for (; index < 100'000 && !open.empty(); ++index) {
    const Case question = schedule.at(index);
    std::erase_if(open, [&](Reach& reach) {
      if (reach.opset != question.opset || reach.op != question.op) return false;
      Expectation expectation(question);
      const auto occurs = [&](const Situation* missed) { return occurs_in(*missed, expectation); };
      if (std::erase_if(reach.missed, occurs) > 0)
        coverage.add(question, situations_of(expectation));
      return reach.missed.empty();
    });
  }
  for (const Reach& reach : open) {
    for (const Situation* missed : reach.missed)
      ADD_FAILURE() << to_string(reach.opset) << " " << reach.op << " missed " << missed->name;
  }
  std::set<std::string> wrongly_impossible;
  for (const Subject& subject : Selection().subjects()) {
    const Possibilities possible(subject);
    for (const Situation& first : situations()) {
      for (const Situation* second = &first; second != situations().data() + situations().size();
           ++second) {
        if (coverage.count(subject.opset, subject.version->op, first, *second) > 0 &&
            !possible.allows(first, *second))
          wrongly_impossible.insert(std::string(first.name).append(" with ").append(second->name));
      }
    }
  }
  EXPECT_EQ(wrongly_impossible, std::set<std::string>());
}

TEST(Coverage, MergesInAnyOrderAndSurvivesJson) {
  Coverage whole;
  Coverage even;
  Coverage odd;
  for_cases({{{"openvino", 14}}}, 300, [&](const Case& question, std::int64_t index) {
    const SituationSet found = situations_in(question);
    whole.add(question, found);
    (index % 2 == 0 ? even : odd).add(question, found);
  });
  Coverage merged = Coverage::from_json(Json::parse(odd.to_json().dump()));
  EXPECT_NE(merged, whole);
  merged.merge(even);
  even.merge(odd);
  EXPECT_EQ(merged, whole);
  EXPECT_EQ(even, whole);
}

TEST(Coverage, CountsPairsAndTellsMissedFromImpossible) {
  const auto pool = [](const std::string& more, Number value) {
    return make_case("onnx:7", "AveragePool", R"("kernel_shape": [2])" + more, {1, 1, 2},
                     {value, 1});
  };
  const Case padded = pool(R"(, "pads": [1, 1])", 1);
  const Case with_nan = pool("", kNaN);
  const Case both = pool(R"(, "pads": [1, 1])", kNaN);
  const Situation& nan = situation_named("nan");
  const Situation& padding = situation_named("padding");
  Coverage coverage;
  EXPECT_EQ(coverage.rarest_pair(padded, situations_in(padded)), 0);
  for (const Case& question : {padded, padded, with_nan})
    coverage.add(question, situations_in(question));
  coverage.add(both, {});
  EXPECT_EQ(coverage.count(both.opset, both.op, padding), 2);
  EXPECT_EQ(coverage.count(both.opset, both.op, nan, padding), 0);
  EXPECT_EQ(coverage.rarest_pair(padded, situations_in(padded)), 2);
  EXPECT_EQ(coverage.rarest_pair(both, situations_in(both)), 0);

  const Reach reach = coverage.reach({ElementType::f32}).at(0);
  EXPECT_EQ(reach.cases, 3);
  EXPECT_EQ(std::ranges::count(reach.missed, &situation_named("same-padding")), 1);
  for (const char* name : {"dilation", "overhang", "tie", "16-bit-floats", "huge-size"})
    EXPECT_EQ(std::ranges::count(reach.impossible, &situation_named(name)), 1) << name;
  EXPECT_EQ(std::ranges::count(reach.missed_pairs, SituationPair(&padding, &nan)), 1);
  EXPECT_EQ(std::ranges::count(reach.missed_pairs,
                               SituationPair(&padding, &situation_named("valid-padding"))),
            0);
  const std::int64_t count = std::ssize(situations());
  EXPECT_EQ(reach.reached_pairs + std::ssize(reach.missed_pairs) + reach.impossible_pairs,
            count * (count - 1) / 2);
}

TEST(Coverage, NamesWhatIsWrongWithItsJson) {
  const auto error_for = [](const std::string& rest) {
    return input_error_of([&] {
      Coverage::from_json(
          Json::parse(R"([{"opset": "tract", "op": "GlobalMaxPool", )" + rest + "}]"));
    });
  };
  EXPECT_EQ(error_for(R"("cases": 2, "situations": ["nan", "tie"], "counts": ["1", "0 2"])"),
            "no error");
  EXPECT_TRUE(
      contains(error_for(R"("cases": 2, "situations": ["nam"], "counts": ["1"])"), "'nan'"));
  EXPECT_TRUE(
      contains(error_for(R"("cases": 2, "situations": ["nan"], "counts": [])"), "a row for each"));
  EXPECT_TRUE(contains(error_for(R"("cases": 2, "situations": ["nan"], "counts": ["1 1"])"),
                       "must hold 1"));
  EXPECT_TRUE(
      contains(error_for(R"("cases": 2, "situations": ["nan"], "counts": ["3"])"), "not a count"));
  EXPECT_TRUE(contains(
      error_for(R"("cases": 2, "situations": ["nan", "nan"], "counts": ["1", "1 1"])"), "twice"));
  EXPECT_TRUE(contains(error_for(R"("cases": -1)"), "cases must be"));
}

}  // namespace
}  // namespace poolcheck
