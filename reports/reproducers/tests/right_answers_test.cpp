#include "poolcheck/reports/reproducers/right_answers.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <random>

#include "poolcheck/formats/case_json.hpp"
#include "poolcheck/generators/tests/for_cases.hpp"
#include "poolcheck/reports/reproducers/tests/support.hpp"
#include "poolcheck/suites/acceptance.hpp"
#include "poolcheck/suites/judge.hpp"

namespace poolcheck {
namespace {

using reports::RightAnswers;
using reports::RightElement;
using reports::RightOutputs;

bool element_allows(const RightElement& right, const Outputs& outputs) {
  const Number value = outputs.output.at(right.position);
  const Number index = outputs.indices ? outputs.indices->at(right.position) : 0;
  const bool has_sign = value != 0 || std::signbit(value) == std::signbit(right.value);
  return (is_same_value(value, right.value) && has_sign && index == right.index) ||
         std::ranges::any_of(right.also, [&](const reports::Leeway& also) {
           return (std::isnan(value) ? std::isnan(also.low)
                                     : also.low <= value && value <= also.high) &&
                  also.first_index <= index && index <= also.last_index;
         });
}

bool allows(const RightAnswers& right, const Outputs& outputs) {
  return std::ranges::any_of(right.outputs, [&](const RightOutputs& one) {
    return one.shape == outputs.output.shape() &&
           std::ranges::all_of(one.elements, [&](const RightElement& element) {
             return element_allows(element, outputs);
           });
  });
}

/// Whether nothing was left out or joined to keep it short.
bool is_exhaustive(const RightAnswers& right) {
  return std::ranges::all_of(right.outputs, [](const RightOutputs& one) {
    return element_count(one.shape) == std::ssize(one.elements) &&
           std::ranges::all_of(one.elements,
                               [](const auto& element) { return element.also.size() < 32; });
  });
}

/// With one element on or just past an edge of what is acceptable.
Outputs near_miss(const Case& question, const Evaluation& evaluation, std::mt19937_64& random) {
  Outputs outputs = evaluation.principal;
  const auto any_of = [&](std::int64_t count) {
    return static_cast<std::int64_t>(random() % count);
  };
  const std::int64_t at = any_of(outputs.output.size());
  const auto& [set, alternative, facts] = evaluation.elements[at];
  const ElementTraits& type = traits(question.input.type());
  const Number own = outputs.output.at(at);
  const Number step = std::max(std::abs(own) * 2 * type.unit_roundoff, type.smallest_subnormal);
  const Number other =
      question.input.size() > 0 ? question.input.at(any_of(question.input.size())) : 1;
  const std::array values{own,
                          own,
                          own,
                          -own,
                          set.low,
                          set.high,
                          set.low - step,
                          set.high + step,
                          other,
                          alternative,
                          Number{0},
                          -Number{0},
                          type.lowest,
                          kNaN,
                          kInfinity,
                          -kInfinity};
  const Number value = values.at(any_of(values.size()));
  if (type.is_float || (value >= type.lowest && value <= type.highest))
    outputs.output.set(at, value);
  if (outputs.indices && any_of(2) == 0)
    outputs.indices->set(at, outputs.indices->at(at) + any_of(7) - 2);
  return outputs;
}

TEST(RightAnswers, AreWhatTheJudgeAccepts) {
  std::mt19937_64 random(1);  // NOLINT(bugprone-random-generator-seed): the run must repeat
  int accepted = 0;
  int rejected = 0;
  for_cases({}, 3000, [&](const Case& question, std::int64_t number) {
    if (question.input.size() > 2000) return;
    const bool is_strict = number % 5 == 0;
    const bool is_narrow = number % 7 == 0;
    Result result = result_with_finding(question, "optimized");
    if (is_strict) result.run.judging_options.emplace_back("--strict");
    if (is_narrow) result.run.judging_options.emplace_back("--narrow-sums");
    const RightAnswers right = *right_answers(reports::Exhibit(result, result.findings[0]));
    Expectation expectation(question,
                            is_narrow ? Accumulation::element_type : Accumulation::at_least_f32);
    const auto passes = [&](const Answer& answer) {
      return !judge(expectation, answer, is_strict ? Readings::principal_only : Readings::any)
                  .failure;
    };
    ASSERT_EQ(right.refusal, passes(Invalid{})) << to_text(question);
    ASSERT_EQ(right.any_outputs, passes(Outputs{Tensor(ElementType::f32, {})}))
        << to_text(question);
    for (std::size_t reading = 0; reading < expectation.lowering().interpretations.size();
         ++reading) {
      const Evaluation& evaluation = expectation.evaluation(reading);
      for (int round = 0; round < 10; ++round) {
        const bool is_changed = round > 0 && !evaluation.elements.empty();
        const Outputs outputs =
            is_changed ? near_miss(question, evaluation, random) : evaluation.principal;
        const bool is_right = passes(outputs);
        ++(is_right ? accepted : rejected);
        if (!is_right && !is_exhaustive(right)) continue;
        ASSERT_EQ(allows(right, outputs), is_right)
            << to_text(question) << to_text(Answer(outputs));
      }
    }
  });
  EXPECT_GT(accepted, 5000);
  EXPECT_GT(rejected, 5000);
}

TEST(RightAnswers, OfALongOutputKeepTheElementThatWasWrong) {
  Result result = result_with_finding({{"onnx", 22},
                                       "MaxPool",
                                       {{"kernel_shape", Attribute::list({1})}},
                                       false,
                                       Tensor(ElementType::f32, {1, 1, 10'000})});
  Finding& finding = result.findings[0];
  Outputs wrong = std::get<Outputs>(finding.expected);
  wrong.output.set(7777, 1);
  finding.wrong_elements = {7777};
  const RightAnswers right = *right_answers(reports::Exhibit(result, finding));
  EXPECT_LE(right.outputs.at(0).elements.size(), 256U);
  EXPECT_FALSE(allows(right, wrong));
  EXPECT_TRUE(allows(right, std::get<Outputs>(finding.expected)));
}

TEST(RightAnswers, OfManyTiesStayFewAndRejectTheIndexThatWasGiven) {
  Tensor input(ElementType::f32, {1, 1, 4000});
  for (std::int64_t at = 0; at < input.size(); at += 2) input.set(at, 1);
  Result result = result_with_finding(
      {{"onnx", 22}, "MaxPool", {{"kernel_shape", Attribute::list({4000})}}, true, input});
  Finding& finding = result.findings[0];
  Outputs answer = std::get<Outputs>(finding.expected);
  answer.indices->set(0, 3001);
  finding.actual = answer;
  const RightAnswers right = *right_answers(reports::Exhibit(result, finding));
  EXPECT_LT(right.outputs.at(0).elements.at(0).also.size(), 40U);
  EXPECT_FALSE(allows(right, answer));
  answer.indices->set(0, 3998);
  EXPECT_TRUE(allows(right, answer));
}

}  // namespace
}  // namespace poolcheck
