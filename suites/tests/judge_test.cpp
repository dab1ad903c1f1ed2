#include "poolcheck/suites/judge.hpp"

#include <gtest/gtest.h>

#include "poolcheck/formats/tests/make_case.hpp"
#include "poolcheck/suites/stored_answer.hpp"

namespace poolcheck {
namespace {

using enum ElementType;
using Values = std::vector<Number>;

constexpr Readings kStrict = Readings::principal_only;

Tensor row(const Values& values, ElementType type = f32) {
  return {type, {1, 1, std::ssize(values)}, values};
}

Case pool(const std::string& opset, const std::string& op, const std::string& attributes,
          const Values& values, ElementType type = f32) {
  return make_case(opset, op, attributes, {1, 1, std::ssize(values)}, values, type);
}

Case pairs(const Values& values) {
  return pool("onnx:22", "MaxPool", R"("kernel_shape": [2], "strides": [2])", values);
}

/// "pass", "pass onnx/tie" for a reading other than the principal one, or "value onnx/maximum".
std::string describe(const Judgement& judgement) {
  if (!judgement.supported) return "unsupported";
  if (judgement.failure)
    return std::string(name(judgement.failure->kind)) + " " + judgement.failure->rule().id;
  std::string text = "pass";
  for (const Reading& reading : judgement.departures) text.append(" ").append(reading.rule->id);
  return text;
}

std::string verdict(const Case& question, const Answer& answer, Readings readings = Readings::any) {
  Expectation expectation(question);
  return describe(judge(expectation, answer, readings));
}

std::string verdict(const Case& question, const Values& output, Readings readings = Readings::any) {
  return verdict(question, Outputs{row(output, question.input.type())}, readings);
}

std::string indexed(const Case& question, const Values& output, const Values& indices,
                    Readings readings = Readings::any) {
  return verdict(with_indices(question), Outputs{row(output), row(indices, i64)}, readings);
}

TEST(Judge, KeepsTheKindsOfFailureApart) {
  const Case question = pairs({1, 2, 4, 3});
  EXPECT_EQ(indexed(question, {2, 4}, {1, 2}), "pass");
  EXPECT_EQ(verdict(question, Values{2}), "shape onnx/output-size");
  EXPECT_EQ(verdict(question, Values{2, 4.0000005F}), "value onnx/maximum");
  EXPECT_EQ(indexed(question, {2, 4}, {1, 3}), "index onnx/index");
  EXPECT_EQ(verdict(with_indices(question), Values{2, 4}), "shape onnx/outputs");
  EXPECT_EQ(verdict(question, Outputs{row({2, 4}, f64)}), "type onnx/element-type");
  EXPECT_EQ(verdict(with_indices(question), Outputs{row({2, 4}), row({1, 2}, i32)}),
            "type onnx/index");
  EXPECT_EQ(verdict(with_indices(question), Outputs{row({2, 4}), row({1, 2}, i32), false}), "pass");
  EXPECT_EQ(verdict(question, Invalid{"no"}), "refusal onnx/valid-case");
  EXPECT_EQ(verdict(question, Unsupported{"no"}), "unsupported");
}

TEST(Judge, AnIndexMayBeAnyMaximumButOnlyInItsOwnWindow) {
  EXPECT_EQ(indexed(pairs({5, 5, 5, 1}), {5, 5}, {1, 2}), "pass onnx/tie");
  EXPECT_EQ(indexed(pairs({5, 5, 5, 1}), {5, 5}, {1, 2}, kStrict), "index onnx/tie");
  EXPECT_EQ(indexed(pairs({5, 5, 5, 1}), {5, 5}, {0, 0}), "index onnx/index");
  EXPECT_EQ(indexed(pairs({-kInfinity, -kInfinity}), {-kInfinity}, {-1}),
            "index onnx/extreme-maximum");
  EXPECT_EQ(verdict(pairs({-0.0L, 0}), Values{0}), "pass onnx/tie");
  EXPECT_EQ(verdict(pairs({-0.0L, 0}), Values{0}, kStrict), "value onnx/tie");
}

TEST(Judge, TheSignOfAZeroMaximumMattersOnlyUnderStrict) {
  EXPECT_EQ(verdict(pairs({-0.0L, -1}), Values{0}), "pass onnx/tie");
  EXPECT_EQ(verdict(pairs({-0.0L, -1}), Values{0}, kStrict), "value onnx/tie");
}

TEST(Judge, NamesANarrowSumAsSuch) {
  const Case question =
      pool("torch", "adaptive_avg_pool1d", R"("output_size": 1)", {2048, 1, 1, 0}, f16);
  EXPECT_EQ(verdict(question, Values{512.5}), "pass");
  EXPECT_EQ(verdict(question, Values{512}), "value torch/accumulation");
  EXPECT_EQ(verdict(question, Values{500}), "value torch/average");
}

TEST(Judge, NamesWhatANarrowSumDoesNotExplain) {
  const Case question =
      pool("torch", "lp_pool1d", R"("kernel_size": 2, "norm_type": 2, "ceil_mode": true)",
           {3, 56, 1}, f16);
  EXPECT_EQ(verdict(question, Values{56.0625, 1.414L}), "value torch/lp-overhang");
}

TEST(Judge, NaNMayBeSkippedExceptInTorch) {
  EXPECT_EQ(indexed(pairs({1, kNaN}), {1}, {0}), "pass onnx/nan-maximum");
  EXPECT_EQ(indexed(pairs({1, kNaN}), {1}, {1}), "index onnx/nan-index");
  EXPECT_EQ(indexed(pairs({1, kNaN}), {kNaN}, {0}), "index onnx/nan-index");
  EXPECT_EQ(indexed(pairs({kNaN, kNaN}), {kNaN}, {0}), "pass onnx/nan-index");
  EXPECT_EQ(indexed(pairs({kNaN, kNaN}), {traits(f32).lowest}, {-1}), "pass onnx/nan-maximum");
  EXPECT_EQ(verdict(pairs({1, kNaN}), Values{0}), "value onnx/nan-maximum");
  EXPECT_EQ(verdict(pool("torch", "max_pool1d", R"("kernel_size": 2)", {1, kNaN}), Values{1}),
            "value torch/nan-maximum");
}

TEST(Judge, AnOpenRuleFreesOnlyTheElementsItTouches) {
  const Case question =
      pool("onnx:22", "MaxPool", R"("kernel_shape": [1], "pads": [1, 0])", {-kInfinity});
  const Number lowest = traits(f32).lowest;
  for (const Number stand_in : {lowest, 0.0L, kNaN}) {
    EXPECT_EQ(indexed(question, {stand_in, -kInfinity}, {99, 0}), "pass onnx/empty-window");
  }
  EXPECT_EQ(verdict(question, Values{7, -kInfinity}), "value onnx/empty-window");
  EXPECT_EQ(verdict(question, Values{lowest, lowest}), "value onnx/extreme-maximum");
  EXPECT_EQ(verdict(question, Invalid{"no"}), "pass onnx/empty-window");
  EXPECT_EQ(verdict(question, Invalid{"no"}, kStrict), "refusal onnx/empty-window");
}

TEST(Judge, AReadingHoldsForTheWholeCase) {
  const auto average = [](const std::string& opset) {
    return make_case(
        opset, "AveragePool",
        R"("kernel_shape": [2], "strides": [2], "ceil_mode": 1, "count_include_pad": 1)", {1, 2, 1},
        {6, 8});
  };
  const auto planes = [](Number first, Number second) {
    return Outputs{Tensor(f32, {1, 2, 1}, {first, second})};
  };
  EXPECT_EQ(verdict(average("onnx:19"), planes(3, 4)), "pass onnx/unstated-overhang-divisor");
  EXPECT_EQ(verdict(average("onnx:19"), planes(3, 4), kStrict),
            "value onnx/unstated-overhang-divisor");
  EXPECT_EQ(verdict(average("onnx:19"), planes(3, 8)), "value onnx/unstated-overhang-divisor");
  EXPECT_EQ(verdict(average("onnx:22"), planes(3, 4)), "value onnx/overhang-divisor");
}

TEST(Judge, AFailureIsDescribedByTheReadingThatComesClosest) {
  const Case late =
      pool("onnx:12", "MaxPool", R"("kernel_shape": [1], "strides": [2], "ceil_mode": 1)", {1, 2});
  EXPECT_EQ(verdict(late, Values{1, 0}), "pass onnx/unstated-late-window onnx/empty-window");
  EXPECT_EQ(verdict(late, Values{9, 0}), "value onnx/maximum");
  EXPECT_EQ(verdict(late, Values{1, 0, 0}), "shape onnx/unstated-late-window");
}

TEST(Judge, OnlyWideIntegerSumsMayWrap) {
  const std::string window =
      R"("kernel": [2], "strides": [1], "pads_begin": [0], "pads_end": [0], "exclude-pad": true)";
  const Number most = traits(i32).highest;
  EXPECT_EQ(verdict(pool("openvino:14", "AvgPool", window, {most, most}, i32), Values{-1}), "pass");
  EXPECT_EQ(verdict(pool("openvino:14", "AvgPool", window, {127, 127}, i8), Values{-1}),
            "value openvino/integer-average");
}

TEST(Judge, AnsweringAnInvalidCaseFailsOnlyUnderStrict) {
  const Case invalid = pool("onnx:22", "MaxPool", "", {1});
  EXPECT_EQ(verdict(invalid, Invalid{"no"}, kStrict), "pass");
  EXPECT_EQ(verdict(invalid, Values{1}), "pass");
  EXPECT_EQ(verdict(invalid, Values{1}, kStrict), "accepted-invalid onnx/attributes");
}

TEST(Judge, AFractionalPowerOfMinusInfinityMayBeNaN) {
  const Case question =
      pool("torch", "lp_pool1d", R"("kernel_size": 1, "norm_type": 0.5)", {-kInfinity});
  EXPECT_EQ(verdict(question, Values{kNaN}), "pass");
  EXPECT_EQ(verdict(question, Values{kInfinity}), "pass");
}

std::string stored_verdict(Case question, const Tensor& output,
                           std::optional<BackendComparison> backend = std::nullopt) {
  question.expected = Outputs{output};
  Expectation expectation(question);
  return describe(
      judge_stored_answer(expectation, {question, "", std::move(backend)}, Readings::any)
          .value()
          .judgement);
}

TEST(StoredAnswer, GetsOnnxToleranceOnlyInABackendTest) {
  const Case third = pool("onnx:22", "GlobalAveragePool", "", {1, 0, 0});
  EXPECT_EQ(stored_verdict(third, row({0.3333L})), "value onnx/average");
  EXPECT_EQ(stored_verdict(third, row({0.3333L}), BackendComparison()), "pass");
  EXPECT_EQ(stored_verdict(third, row({0.332L}), BackendComparison()), "value onnx/average");
  EXPECT_EQ(stored_verdict(third, row({kInfinity}), BackendComparison()), "value onnx/average");

  const BackendComparison flattened{.reshapes = {[](const Shape& /*shape*/) { return Shape{1}; }}};
  EXPECT_EQ(stored_verdict(third, Tensor(f32, {1}, {0.3333L}), flattened), "pass");
  EXPECT_EQ(stored_verdict(third, Tensor(f32, {1, 1}, {0.3333L}), flattened), "shape onnx/global");
  EXPECT_EQ(stored_verdict(pool("onnx:22", "MaxPool", "", {1}), row({1})),
            "accepted-invalid onnx/attributes");
}

}  // namespace
}  // namespace poolcheck
