#include "poolcheck/reference/opsets.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <set>

#include "poolcheck/core/tests/support.hpp"
#include "poolcheck/formats/tests/make_case.hpp"
#include "poolcheck/reference/expectation.hpp"

// Every expected value here was worked out from the opset's text, not taken from a run.
namespace poolcheck {
namespace {

using enum ElementType;
using Values = std::vector<Number>;
using Names = std::set<std::string>;

/// A case on one row of values.
Case row(const std::string& opset, const std::string& op, const std::string& attributes,
         const Values& values, ElementType type = f32) {
  return make_case(opset, op, attributes, {1, 1, std::ssize(values)}, values, type);
}

/// The output under each interpretation, the principal one first.
std::vector<Values> readings(const Case& question) {
  Expectation expectation(question);
  if (const auto& violation = expectation.lowering().violation) ADD_FAILURE() << violation->why;
  std::vector<Values> outputs;
  outputs.reserve(expectation.lowering().interpretations.size());
  for (std::size_t number = 0; number < expectation.lowering().interpretations.size(); ++number) {
    outputs.push_back(expectation.evaluation(number).principal.output.values());
  }
  return outputs;
}

void expect_readings(const Case& question, const std::vector<Values>& expected) {
  EXPECT_EQ(readings(question), expected) << to_text(question);
}

void expect_only(const Case& question, const Values& expected) {
  expect_readings(question, {expected});
}

Outputs principal(const Case& question) {
  return std::get<Outputs>(Expectation(question).principal());
}
Values indices(const Case& question) {
  return principal(with_indices(question)).indices.value().values();
}

Names open_rules(const Case& question) {
  Names names;
  for (const Rule* rule : Expectation(question).open_rules()) names.insert(rule->id);
  return names;
}

std::string broken_rule(const Case& question) {
  const Lowering lowering = lower(question);
  return lowering.violation ? lowering.violation->rule->id : "none";
}

TEST(Onnx, AutoPadIgnoresCeilModeAndHonoursDilation) {
  const std::string window = R"("kernel_shape": [2], "ceil_mode": 1, )";
  expect_only(
      row("onnx:22", "MaxPool", window + R"("strides": [2], "auto_pad": "VALID")", {1, 2, 3}), {2});
  expect_only(row("onnx:22", "MaxPool", window + R"("auto_pad": "SAME_UPPER")", {1, 2, 3}),
              {2, 3, 3});
  expect_only(row("onnx:22", "MaxPool", window + R"("auto_pad": "SAME_LOWER")", {1, 2, 3}),
              {1, 2, 3});
  expect_only(row("onnx:22", "MaxPool", window + R"("auto_pad": "SAME_UPPER", "dilations": [2])",
                  {1, 2, 3, 4}),
              {2, 3, 4, 3});
}

TEST(Onnx, LateWindowsAreDroppedFrom22AndOpenBefore) {
  const std::string late = R"("kernel_shape": [1], "strides": [2], "ceil_mode": 1)";
  expect_only(row("onnx:22", "MaxPool", late, {1, 2}), {1});
  expect_readings(row("onnx:21", "MaxPool", late, {1, 2}), {{1}, {1, -kInfinity}});
  expect_readings(row("onnx:22", "LpPool", late, {1, 2}), {{1}, {1, 0}});
  const std::string wide =
      R"("kernel_shape": [1], "pads": [0, 2], "count_include_pad": 1, "ceil_mode": )";
  expect_readings(row("onnx:22", "AveragePool", wide + "1", {5}), {{5}, {5, 0}});
  expect_only(row("onnx:22", "AveragePool", wide + "0", {5}), {5, 0, 0});
}

TEST(Onnx, OverhangIsOutOfTheDivisorFrom22AndOpenBefore) {
  const std::string attributes =
      R"("kernel_shape": [2], "strides": [2], "ceil_mode": 1, "count_include_pad": 1)";
  expect_only(row("onnx:22", "AveragePool", attributes, {2, 4, 6}), {3, 6});
  expect_readings(row("onnx:19", "AveragePool", attributes, {2, 4, 6}), {{3, 6}, {3, 3}});
  expect_only(make_case("onnx:19", "AveragePool",
                        R"("kernel_shape": [2, 1], "pads": [1, 0, 1, 0], "count_include_pad": 1)",
                        {1, 1, 2, 1}, {2, 4}),
              {1, 3, 2});
}

TEST(Onnx, NegativeSamePaddingIsClampedOrShifts) {
  expect_readings(
      row("onnx:22", "MaxPool", R"("kernel_shape": [1], "strides": [4], "auto_pad": "SAME_UPPER")",
          {1, 2, 3, 4, 5, 6, 7, 8}),
      {{1, 5}, {3, 7}, {2, 6}});
}

TEST(Onnx, IndicesAddressTheWholeInput) {
  const Values planes{0, 9, 0, 0, 0, 0, 9, 0};
  EXPECT_EQ(
      indices(make_case("onnx:8", "MaxPool", R"("kernel_shape": [2, 2])", {1, 2, 2, 2}, planes)),
      (Values{1, 6}));
  const Case by_column = with_indices(make_case(
      "onnx:8", "MaxPool", R"("kernel_shape": [2, 2], "storage_order": 1)", {1, 2, 2, 2}, planes));
  EXPECT_EQ(indices(by_column), (Values{2, 5}));
  EXPECT_EQ(Expectation(by_column).evaluation(1).principal.indices->values(), (Values{4, 3}));
}

TEST(Onnx, LpIsANormOfMagnitudes) {
  expect_only(row("onnx:22", "GlobalLpPool", "", {3, -4}), {5});
  expect_only(row("onnx:22", "GlobalLpPool", R"("p": 1)", {1, -2, 3, -4}), {10});
  expect_only(row("onnx:1", "GlobalLpPool", R"("p": 0.5)", {4, 9}), {25});
  expect_only(row("onnx:22", "GlobalLpPool", R"("p": 1000)", {0x1p100L, 1}), {0x1p100L});
  expect_only(row("onnx:22", "GlobalLpPool", R"("p": 1000)", {0x1p-100L, 0}), {0x1p-100L});
}

TEST(Onnx, NamesTheOpenRulesThatTouchACase) {
  const std::string pair = R"("kernel_shape": [2])";
  EXPECT_EQ(open_rules(row("onnx:22", "MaxPool", pair, {1, 1})), Names{});
  EXPECT_EQ(open_rules(with_indices(row("onnx:22", "MaxPool", pair, {1, 1}))), Names{"onnx/tie"});
  EXPECT_EQ(open_rules(row("onnx:22", "MaxPool", pair, {1, kNaN})), Names{"onnx/nan-maximum"});
  EXPECT_EQ(open_rules(row("onnx:22", "MaxPool", pair, {1})), Names{"onnx/empty-output"});
  EXPECT_EQ(open_rules(row("onnx:22", "MaxPool", pair + R"(, "pads": [2, 0])", {1})),
            Names{"onnx/empty-window"});
  EXPECT_EQ(open_rules(row("torch", "max_pool1d", R"("kernel_size": 2)", {1, kNaN})), Names{});
}

TEST(Onnx, RefusesWhatAVersionLacks) {
  const Values x{1, 2, 3};
  const std::string pair = R"("kernel_shape": [2], )";
  EXPECT_EQ(broken_rule(row("onnx:9", "MaxPool", pair + R"("ceil_mode": 0)", x)),
            "onnx/attributes");
  EXPECT_EQ(broken_rule(row("onnx:10", "MaxPool", pair + R"("ceil_mode": 0)", x)), "none");
  EXPECT_EQ(broken_rule(row("onnx:22", "MaxPool", pair + R"("ceil_mode": 2)", x)),
            "onnx/attributes");
  EXPECT_EQ(broken_rule(row("onnx:22", "MaxPool", pair + R"("strides": [0])", x)),
            "onnx/attributes");
  EXPECT_EQ(
      broken_rule(row("onnx:22", "MaxPool", pair + R"("pads": [0, 0], "auto_pad": "VALID")", x)),
      "onnx/pads-with-auto-pad");
  EXPECT_EQ(broken_rule(row("onnx:2", "LpPool", pair + R"("p": 1.5)", x)), "onnx/attributes");
  EXPECT_EQ(broken_rule(row("onnx:21", "GlobalMaxPool", "", x, bf16)), "onnx/element-type");
  EXPECT_EQ(broken_rule(with_indices(row("onnx:7", "MaxPool", R"("kernel_shape": [2])", x))),
            "onnx/outputs");
  EXPECT_EQ(broken_rule(row("onnx:22", "MaxPool", R"("kernel_shape": [5])", x)),
            "onnx/output-size");
}

TEST(Sizes, OverflowIsInvalidAndHugeIsUnsupported) {
  const std::string most = "9223372036854775807";
  for (const std::string& attributes :
       {R"("kernel_shape": [3], "dilations": [)" + most + "]",
        R"("kernel_shape": [1], "pads": [1, )" + most + "]",
        R"("kernel_shape": [)" + most + R"(], "auto_pad": "SAME_UPPER")"}) {
    EXPECT_EQ(broken_rule(row("onnx:22", "MaxPool", attributes, {1, 2})), "onnx/size-range")
        << attributes;
  }
  const Case huge =
      row("onnx:22", "MaxPool", R"("kernel_shape": [1], "pads": [0, 1000000000000])", {1});
  EXPECT_TRUE(std::holds_alternative<Unsupported>(Expectation(huge).principal()));
  expect_only(row("onnx:22", "MaxPool",
                  R"("kernel_shape": [1000000000000], "auto_pad": "SAME_UPPER")", {1, 2}),
              {2, 2});
}

TEST(Sizes, CostNothingWhereNoElementIsRead) {
  expect_only(make_case("onnx:22", "GlobalMaxPool", "", {1, 1, 1LL << 30, 0}, {}), {-kInfinity});
  expect_only(make_case("onnx:22", "GlobalMaxPool", "", {0, 1, 1LL << 62}, {}), {});
  const Case late = row("onnx:22", "MaxPool",
                        R"("kernel_shape": [1], "pads": [0, 1000000000], "ceil_mode": 1)", {7});
  EXPECT_EQ(principal(late).output.values(), Values{7});
}

std::string openvino(int kernel, int stride, int pad, const std::string& more) {
  const auto list = [](int value) { return "[" + std::to_string(value) + "], "; };
  return R"("kernel": )" + list(kernel) + R"("strides": )" + list(stride) + R"("pads_begin": )" +
         list(pad) + R"("pads_end": )" + list(pad) + more;
}

TEST(OpenVino, OnlyCeilTorchDropsAWindow) {
  expect_only(
      row("openvino:14", "MaxPool", openvino(1, 3, 0, R"("rounding_type": "ceil")"), {1, 2}),
      {1, -kInfinity});
  expect_only(
      row("openvino:14", "MaxPool", openvino(1, 3, 0, R"("rounding_type": "CEIL_TORCH")"), {1, 2}),
      {1});
  expect_only(row("openvino:1", "MaxPool",
                  openvino(2, 2, 1, R"("rounding_type": "ceil", "auto_pad": "valid")"), {1, 2, 3}),
              {2, 3});
  expect_only(
      row("openvino:1", "MaxPool",
          openvino(1, 3, 0, R"("rounding_type": "ceil", "auto_pad": "same_upper")"), {1, 2, 3}),
      {1});
}

TEST(OpenVino, OverhangCountsOnlyBesidePadding) {
  const std::string counted = R"("rounding_type": "ceil", "exclude-pad": false)";
  expect_readings(row("openvino:14", "AvgPool", openvino(3, 2, 1, counted), {1, 2, 4, 6}),
                  {{1, 4, 2}, {1, 4, 3}});
  expect_only(row("openvino:14", "AvgPool", openvino(2, 2, 0, counted), {1, 2, 3}), {1.5, 3});
  EXPECT_EQ(readings(row("openvino:14", "AvgPool", openvino(1, 3, 0, counted), {1, 2})).front(),
            (Values{1, 0}));
}

TEST(OpenVino, IntegerAveragesRoundHalfToEven) {
  const std::string pairs = openvino(2, 2, 0, R"("exclude-pad": true)");
  expect_only(row("openvino:14", "AvgPool", pairs, {0, 1, 1, 2, -1, -2, -2, -3, 127, 127}, i8),
              {0, 2, -2, -2, 127});
  expect_only(row("openvino:14", "AvgPool", pairs, {traits(i64).highest, traits(i64).highest}, i64),
              {traits(i64).highest});
}

TEST(OpenVino, AxisChoosesTheIndexedDimensions) {
  const auto with_axis = [](int axis) {
    return indices(make_case("openvino:8", "MaxPool",
                             openvino(2, 1, 0, R"("axis": )" + std::to_string(axis)), {2, 2, 2},
                             {1, 2, 1, 2, 1, 2, 2, 1}));
  };
  EXPECT_EQ(with_axis(0), (Values{1, 3, 5, 6}));
  EXPECT_EQ(with_axis(1), (Values{1, 3, 1, 2}));
  EXPECT_EQ(with_axis(-1), (Values{1, 1, 1, 0}));
}

TEST(OpenVino, RefusesWhatItsRuntimeRefuses) {
  EXPECT_EQ(broken_rule(row("openvino:8", "MaxPool",
                            openvino(1, 1, 0, R"("rounding_type": "ceil_torch")"), {1})),
            "openvino/attributes");
  EXPECT_EQ(broken_rule(row("openvino:14", "MaxPool",
                            openvino(2, 2, 0, R"("rounding_type": "ceil")"), {1})),
            "openvino/window-fits");
  EXPECT_EQ(
      broken_rule(row("openvino:14", "AvgPool", openvino(1, 1, 1, R"("exclude-pad": true)"), {1})),
      "openvino/wide-pads");
}

TEST(Torch, DefaultsDifferFromOnnx) {
  expect_only(row("torch", "max_pool1d", R"("kernel_size": 2)", {1, 2, 3, 4}), {2, 4});
  expect_only(
      row("torch", "avg_pool1d", R"("kernel_size": 2, "stride": null, "padding": 1)", {2, 4}),
      {1, 2});
  EXPECT_EQ(indices(make_case("torch", "max_pool1d", R"("kernel_size": 2)", {2, 2}, {1, 2, 3, 4})),
            (Values{1, 1}));
  EXPECT_EQ(indices(row("torch", "max_pool1d", R"("kernel_size": 4)", {kNaN, 9, kNaN, 1})),
            Values{2});
}

TEST(Torch, DivisorsAndIntegers) {
  expect_only(
      row("torch", "avg_pool1d",
          R"("kernel_size": 3, "stride": 2, "padding": 1, "ceil_mode": true)", {1, 2, 3, 4}),
      {1, 3, 2});
  expect_only(
      row("torch", "avg_pool2d", R"("kernel_size": [1, 2], "divisor_override": -4)", {1, 2}),
      {-0.75});
  expect_only(row("torch", "avg_pool1d", R"("kernel_size": 2)", {1, 2, -1, -2}, i64), {1, -1});
}

TEST(Torch, LpFollowsTheDocumentationAndNotTheCode) {
  expect_only(row("torch", "lp_pool1d", R"("kernel_size": 2, "norm_type": 1, "ceil_mode": true)",
                  {-1, -2, 3}),
              {-3, 3});
  expect_readings(row("torch", "lp_pool1d", R"("kernel_size": 2, "norm_type": "inf")", {2, -3}),
                  {{2}, {3}});
  for (const std::string p : {"0", R"("-inf")"}) {
    EXPECT_EQ(broken_rule(row("torch", "lp_pool1d", R"("kernel_size": 1, "norm_type": )" + p, {1})),
              "torch/lp");
  }
  EXPECT_TRUE(std::isnan(
      principal(row("torch", "lp_pool1d", R"("kernel_size": 2, "norm_type": 3)", {-1, -2}))
          .output.at(0)));
}

TEST(Torch, AdaptiveWindowsOverlapAndUpsample) {
  expect_only(row("torch", "adaptive_avg_pool1d", R"("output_size": 2)", {1, 2, 4}), {1.5, 3});
  expect_only(row("torch", "adaptive_max_pool2d", R"("output_size": [null, 3])", {2, 1}),
              {2, 2, 1});
}

TEST(Torch, RefusesWhatItsRuntimeRefuses) {
  EXPECT_EQ(broken_rule(row("torch", "max_pool1d",
                            R"("kernel_size": 3, "dilation": 2, "padding": 2)", {1, 2, 3})),
            "torch/pad-limit");
  EXPECT_EQ(broken_rule(make_case("torch", "avg_pool3d", R"("kernel_size": 2, "padding": 1)",
                                  {1, 1, 1, 1}, {1})),
            "torch/window-fits-3d");
  EXPECT_EQ(
      broken_rule(row("torch", "avg_pool2d", R"("kernel_size": 1, "divisor_override": 0)", {1})),
      "torch/divisor-override");
  EXPECT_EQ(
      broken_rule(row("torch", "avg_pool1d", R"("kernel_size": 1, "divisor_override": 1)", {1})),
      "torch/attributes");
}

TEST(MindSpore, PadAndRoundModeCountOnlyUnderPad) {
  const auto average = [](const std::string& mode) {
    return make_case(
        "mindspore", "AvgPool",
        R"("kernel_size": [1, 1, 1, 2], "strides": [1, 2], "pad": [0, 0, 1, 1], "round_mode": "FLOOR", "format": "NHWC", "pad_mode": )" +
            mode,
        {1, 1, 3, 2}, {2, 20, 4, 40, 6, 60});
  };
  expect_only(average(R"("VALID")"), {3, 30});
  expect_only(average(R"("SAME")"), {3, 30, 6, 60});
  expect_only(average(R"("PAD")"), {2, 20, 5, 50});
}

TEST(MindSpore, PadKeepsLateWindowsAndHasAtLeastOne) {
  const auto maximum = [](const std::string& attributes) {
    return make_case("mindspore", "MaxPool", attributes, {1, 1, 1, 2}, {1, 2});
  };
  expect_only(maximum(R"("pad_mode": "PAD", "strides": [1, 3], "round_mode": "CEIL")"),
              {1, -kInfinity});
  expect_only(maximum(R"("pad_mode": "PAD", "kernel_size": [1, 9])"), {2});
  EXPECT_EQ(broken_rule(maximum(R"("kernel_size": [1, 3])")), "mindspore/output-size");
  EXPECT_EQ(broken_rule(maximum(R"("pad_mode": "PAD", "pad": [0, 0, 0, 51])")),
            "mindspore/explicit-padding");
}

TEST(MindSpore, SizesAreExactAboveTheIntegersOfF32) {
  const Case wide = make_case("mindspore", "MaxPool", R"("pad_mode": "SAME", "strides": [1, 2])",
                              {0, 1, 1, 16'777'217}, {});
  EXPECT_EQ(output_shape(lower(wide).plan()), (Shape{0, 1, 1, 8'388'609}));
}

TEST(Tract, LpIsDividedByTheElementCount) {
  expect_only(row("tract", "GlobalLpPool", "", {3, 4}), {2.5});
  expect_only(row("tract", "GlobalLpPool", R"("p": 1)", {1, -2, 3, -4}), {2.5});
}

TEST(Opsets, UnknownNamesGetTheNearestOne) {
  const auto error = [](const Opset& opset, const std::string& op) {
    return input_error_of([&] { operator_of(opset, op); });
  };
  EXPECT_TRUE(contains(error({"onxx", 1}, "MaxPool"), "did you mean 'onnx'?"));
  EXPECT_TRUE(contains(error({"torch", 2}, "max_pool1d"), "did you mean 'torch'?"));
  EXPECT_TRUE(contains(error({"onnx"}, "MaxPool"), "needs a version"));
  EXPECT_TRUE(contains(error({"onnx", 22}, "AvgPool"), "did you mean 'AveragePool'?"));
  EXPECT_TRUE(contains(error({"openvino", 7}, "AdaptiveAvgPool"), "first appears in openvino:8"));
  EXPECT_EQ(operator_of({"onnx", 18}, "AveragePool").since, 11);
}

// ONNX 1.24 and OpenVINO 2026.5 have these opsets, and no later one.
TEST(Opsets, EndAtTheNewestReleased) {
  EXPECT_EQ(operator_of({"onnx", 29}, "MaxPool").since, 22);
  EXPECT_TRUE(contains(input_error_of([] { family_of({"onnx", 30}); }), "did you mean 'onnx:29'?"));
  EXPECT_EQ(operator_of({"openvino", 17}, "AvgPool").since, 16);
  EXPECT_TRUE(
      contains(input_error_of([] { family_of({"openvino", 18}); }), "did you mean 'openvino:17'?"));
}

TEST(Rules, HaveOneNameASourceAndReadingsExactlyIfOpen) {
  Names seen;
  for (const Family& family : families()) {
    for (const Rule& rule : family.rules) {
      EXPECT_TRUE(seen.insert(rule.id).second) << rule.id;
      EXPECT_FALSE(rule.statement.empty() || rule.source.empty() || rule.versions.empty())
          << rule.id;
      EXPECT_EQ(rule.readings.size() > 1, rule.standing == Standing::open) << rule.id;
    }
  }
}

}  // namespace
}  // namespace poolcheck
