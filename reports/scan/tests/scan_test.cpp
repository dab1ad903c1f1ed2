#include <sys/wait.h>

#include <cstdlib>

#include "poolcheck/reports/page/sections.hpp"
#include "poolcheck/reports/results_json.hpp"
#include "poolcheck/reports/scan/tests/models.hpp"
#include "poolcheck/suites/merge.hpp"
#include "poolcheck/suites/scan/assessment.hpp"
#include "poolcheck/suites/tests/wrong_kernels.hpp"

namespace poolcheck {
namespace {

using Scan = ScanTest;

const std::string kCeil = one_int("ceil_mode", 1);
/// Has a window that starts past the input, if a size is odd.
const std::string kLate = kHalving + ints("pads", "1, 1, 1, 1") + kCeil;

std::string pool_model(const char* op, const char* sizes, const std::string& attributes,
                       int opset) {
  return onnx_bytes(input_x(sizes) + node(op, "x", "y", attributes), opset);
}

TEST_F(Scan, AnOpenRuleIsAHazardOnlyWhereItTouchesTheGeometry) {
  EXPECT_TRUE(scan(pool_model("MaxPool", "1 1 6 6", kLate, 17)).passed());
  EXPECT_TRUE(scan(pool_model("MaxPool", "1 1 5 5", kLate, 22)).passed());
  EXPECT_TRUE(scan(pool_model("MaxPool", "n c h w",
                              ints("kernel_shape", "3, 3") + ints("strides", "2, 2") + kCeil, 17))
                  .passed());

  const Result result = scan(pool_model("MaxPool", "1 1 5 5", kLate, 17));
  EXPECT_FALSE(result.passed());
  const Remark& remark = result.layers.at(0).remarks.at(0);
  EXPECT_EQ(remark.rules.at(0), "onnx/unstated-late-window");
  EXPECT_TRUE(contains(remark.text, "The output is [1, 1, 3, 3] or [1, 1, 4, 4]."));
  EXPECT_TRUE(contains(remark.advice, "MaxPool("));

  EXPECT_TRUE(contains(
      last_text(scan(pool_model("MaxPool", "1 1 4 4", kHalving + ints("pads", "2, 0, 0, 0"), 22))),
      "[onnx/empty-window]"));
  EXPECT_TRUE(contains(
      last_text(scan(pool_model("MaxPool", "1 1 h w", kHalving + ints("pads", "2, 0, 0, 0"), 22))),
      "pad with -inf"));
  const std::string counting = kHalving + kCeil + one_int("count_include_pad", 1);
  EXPECT_TRUE(contains(last_text(scan(pool_model("AveragePool", "1 1 5 5", counting, 19))),
                       "[onnx/unstated-overhang-divisor]"));
  EXPECT_TRUE(scan(pool_model("AveragePool", "1 1 4 4", counting, 19)).passed());
}

TEST_F(Scan, OpenSizesGiveAConditionThatFixedOnesBearOut) {
  const std::string model = pool_model("MaxPool", "n 3 h 6", kLate, 22);
  const Opset to{"openvino", 8};
  EXPECT_TRUE(contains(last_text(scan(model, {}, to)), "differs when H mod 2 = 1: "));
  for (int height = 4; height < 8; ++height)
    EXPECT_EQ(scan(model, {"h=" + std::to_string(height)}, to).passed(), height % 2 == 0);
}

TEST_F(Scan, SaysWhatDiffersInTheDestinationAndWhatToWrite) {
  const std::string average =
      ints("kernel_shape", "3, 3") + ints("strides", "1, 1") + ints("pads", "1, 1, 1, 1");
  const std::string text =
      last_text(scan(pool_model("AveragePool", "1 1 5 5", average, 22), {}, Opset{"torch"}));
  EXPECT_TRUE(contains(text, "differs in the divisor"));
  EXPECT_TRUE(contains(text, "instead: torch avg_pool2d(count_include_pad=false"));

  const Result same = scan(pool_model("MaxPool", "1 1 6 6", kHalving, 22), {}, Opset{"torch"});
  EXPECT_TRUE(same.passed());
  EXPECT_TRUE(contains(same.layers.at(0).counterpart, "torch max_pool2d("));
  EXPECT_TRUE(
      scan(pool_model("GlobalAveragePool", "n c h w", "", 22), {}, Opset{"openvino", 14}).passed());

  const std::string uneven =
      ints("kernel_shape", "3, 3") + ints("strides", "1, 1") + ints("pads", "0, 0, 2, 2");
  EXPECT_TRUE(
      contains(last_text(scan(pool_model("MaxPool", "1 1 5 5", uneven, 22), {}, Opset{"torch"})),
               "with -inf"));
}

TEST_F(Scan, SaysWhichRuleALayerBreaks) {
  EXPECT_TRUE(contains(last_text(scan(pool_model("MaxPool", "1 1 h w", kLate, 9))),
                       "invalid: MaxPool-8: unknown attribute 'ceil_mode'"));
  EXPECT_TRUE(
      contains(last_text(scan(pool_model("MaxPool", "1 1 4",
                                         ints("kernel_shape", "2") + ints("strides", "0"), 17))),
               "invalid: strides must be at least 1, not 0. [onnx/attributes]"));
  EXPECT_TRUE(contains(last_text(scan(pool_model("GlobalMaxPool", "4", "", 17))), "[onnx/rank]"));
  const Result newer = scan(pool_model("MaxPool", "1 1 4 4", kHalving, 99));
  EXPECT_EQ(reports::layers_headline(newer), "no hazards in 1 pooling layer, 1 unchecked");
}

TEST_F(Scan, RunsEachDistinctLayerAtItsRealShape) {
  const std::string padded = ints("kernel_shape", "3, 3") + ints("pads", "1, 1, 1, 1");
  const std::string model =
      onnx_bytes(input_x("n 4 9 9") + typed("input", "z", "1 1 h w") +
                 node("MaxPool", "x", "a", padded) + node("MaxPool", "a", "b", padded) +
                 node("MaxPool", "b", "c", kHalving) + node("MaxPool", "z", "d", kHalving));
  const Result right = run_layers(scan(model), fake_target(kernel_with(nullptr)), {});
  EXPECT_TRUE(right.passed());
  EXPECT_EQ(right.cases, 2);
  EXPECT_TRUE(contains(last_text(right), "It was not run, as its sizes are open"));

  const Result wrong = run_layers(scan(model), fake_target(pad_with_zeros), {});
  EXPECT_FALSE(wrong.passed());
  ASSERT_EQ(wrong.findings.size(), 1U);
  EXPECT_EQ(wrong.findings[0].cause.value_or(""), "zero-padding");
  EXPECT_LT(wrong.findings[0].shrunk.input.size(), 10);
  EXPECT_TRUE(contains(reports::layer_text(wrong.layers.at(1)), wrong.findings[0].id));

  EXPECT_FALSE(run_layers(scan(pool_model("MaxPool", "1 1 h w", kHalving, 17)),
                          fake_target(pad_with_zeros), {})
                   .passed());
}

TEST_F(Scan, LayersLastThroughResultsAndMerging) {
  Result result = scan(onnx_bytes(input_x("n 1 -1 5") + int_list("n", "0, 0, 1, 1, 0, 0, 1, 1") +
                                  "initializer { name: 'v' data_type: 1 float_data: -inf }" +
                                  node("Pad", "x n v", "p") + node("MaxPool", "p", "y", kLate)),
                       {}, Opset{"torch"});
  std::istringstream text(results_json(result));
  Result read = read_results(text, "results");
  EXPECT_TRUE(read.layers == result.layers);
  EXPECT_EQ(read.run.cpu, this_cpu());

  Result other = scan(pool_model("GlobalMaxPool", "1 1 4", "", 17));
  other.run.cpu = "A (NEON); C (SVE)";
  result.run.cpu = "C (SVE)";
  read.run.cpu = "B (AVX2)";
  add_result(result, read);
  add_result(result, other);
  EXPECT_EQ(result.layers.size(), 2U);
  EXPECT_EQ(result.run.cpu, "A (NEON); B (AVX2); C (SVE)");
}

TEST_F(Scan, SaysWhenTheModelsShapesFollowAnotherReading) {
  const Result result = scan(pool_model("MaxPool", "1 1 5 5", kLate, 17));
  EXPECT_TRUE(contains(reports::layer_text(result.layers.at(0)),
                       "takes the output for [1, 1, 4, 4], not for the [1, 1, 3, 3] of the first"));
}

TEST_F(Scan, GivesARecipeThatSuitsAllOpenSizes) {
  const translation::Header layer{{"openvino", 1},
                                  "MaxPool",
                                  {{"kernel", Attribute::list({2})},
                                   {"strides", Attribute::list({2})},
                                   {"pads_begin", Attribute::list({1})},
                                   {"pads_end", Attribute::list({1})},
                                   {"rounding_type", Attribute::scalar("ceil")}},
                                  false,
                                  ElementType::f32,
                                  {1, 1, translation::kDynamic}};
  EXPECT_EQ(scan::assess(layer, Opset{"torch"}).remarks.back().advice,
            "pad with -inf: [0, 0, 1] in front and [0, 0, 2] behind; then "
            "max_pool1d(kernel_size=[2], stride=[2])");
}

TEST_F(Scan, ANodesNameStaysText) {
  const Result result =
      scan(pool_model("MaxPool", "1 1 5 5", R"(name: '<b>`\n\033[2J' )" + kLate, 17));
  EXPECT_TRUE(contains(reports::layers_terminal(result, false), R"(<b>`\x0a\x1b[2J)"));
  EXPECT_TRUE(contains(reports::layers_markdown(result), R"(`` <b>`\x0a\x1b[2J ``)"));
  EXPECT_TRUE(contains(reports::layers_section(result).source(), "&lt;b&gt;"));
}

TEST_F(Scan, TheExitStatusCanGateCi) {
  const auto status_of = [&](const std::string& model, const char* options = "") {
    const std::string command =
        fmt::format("'{0}' scan '{1}' --out '{2}' {3} >'{2}/said' 2>&1", built_program(),
                    folder().write("m.onnx", model).string(), folder().path().string(), options);
    // NOLINTNEXTLINE(bugprone-command-processor): a shell is how users run the program
    const int status = std::system(command.c_str());
    return WEXITSTATUS(status);
  };
  const std::string model = pool_model("MaxPool", "1 1 5 5", kLate, 22);
  EXPECT_EQ(status_of(onnx_bytes(input_x("1") + node("Relu", "x", "y"))), 0);
  EXPECT_EQ(status_of(model, "--target optimized --jobs 1"), 0);
  EXPECT_EQ(status_of(model, "--to openvino:8"), 1);
  EXPECT_EQ(read_results(folder().path()).layers.at(0).status(), "differs");
  EXPECT_EQ(status_of(model, "--to onxx"), 2);
  EXPECT_EQ(status_of(model.substr(0, 30)), 2);
  EXPECT_TRUE(contains(folder().read("said"), "m.onnx: the ONNX model is truncated"));
}

}  // namespace
}  // namespace poolcheck
