#include "poolcheck/reference/translation/translation.hpp"

#include <gtest/gtest.h>

#include "poolcheck/core/tests/support.hpp"
#include "poolcheck/reference/translation/tests/support.hpp"

namespace poolcheck::translation {
namespace {

Translation into(const char* opset, const Header& source) {
  return translate(source, parse_opset(opset));
}

std::string equivalent_in(const char* opset, const Header& source) {
  const Translation translation = into(opset, source);
  if (!translation.equivalent) return "none: " + translation.why_not;
  const Equivalent& equivalent = *translation.equivalent;
  return to_string(equivalent.header) + (equivalent.every_size ? " always"
                                         : equivalent.fails_when.is_known
                                             ? " unless " + to_string(equivalent.fails_when)
                                             : " here");
}

std::string recipe_in(const char* opset, const Header& source) {
  const Translation translation = into(opset, source);
  if (!translation.recipe) return "none";
  return outline(*translation.recipe) + (translation.recipe->every_size ? "; always" : "; here");
}

TEST(Translate, GivesExplicitPadsForAutomaticOnes) {
  const auto same = [](const std::string& stride) {
    return layer("onnx:22", "MaxPool",
                 R"("auto_pad": "SAME_UPPER", "kernel_shape": [3], "strides": )" + stride,
                 {1, 1, 7});
  };
  EXPECT_EQ(equivalent_in("torch", same("[1]")),
            "max_pool1d(kernel_size=[3], padding=[1], stride=[1]) always");
  EXPECT_EQ(equivalent_in("torch", same("[2]")),
            "max_pool1d(kernel_size=[3], padding=[1], stride=[2]) unless L > 2 and L mod 2 = 0");
}

TEST(Translate, GivesEndPadsForARoundingMode) {
  const Header pool = layer("torch", "max_pool1d",
                            R"("kernel_size": 2, "padding": 1, "ceil_mode": true)", {1, 1, 5});
  EXPECT_EQ(equivalent_in("onnx:1", pool),
            "MaxPool(kernel_shape=[2], pads=[1, 1], strides=[2]) always");
  const Header wider = layer("torch", "max_pool1d",
                             R"("kernel_size": 3, "stride": 2, "ceil_mode": true)", {1, 1, 6});
  EXPECT_EQ(equivalent_in("onnx:1", wider),
            "MaxPool(kernel_shape=[3], pads=[0, 1], strides=[2]) always");
}

TEST(Translate, GivesAKernelForAGlobalPool) {
  const Header pool = layer("onnx:22", "GlobalAveragePool", "", {1, 3, 7, 5});
  EXPECT_EQ(equivalent_in("mindspore", pool),
            "AvgPool(kernel_size=[7, 5], pad_mode=VALID, strides=[1, 1]) here");
  EXPECT_EQ(equivalent_in("torch", pool), "adaptive_avg_pool2d(output_size=[1, 1]) always");
  EXPECT_EQ(equivalent_in("tract", pool), "GlobalAvgPool() always");
}

TEST(Translate, AvoidsAnOpenRuleWhereItCanAndNamesItOtherwise) {
  const Header late =
      layer("torch", "max_pool1d",
            R"("kernel_size": 2, "stride": 2, "padding": 1, "ceil_mode": true)", {1, 1, 5});
  EXPECT_TRUE(into("onnx:19", late).obvious->means_the_same());
  EXPECT_EQ(equivalent_in("onnx:19", late),
            "MaxPool(kernel_shape=[2], pads=[1, 1], strides=[2]) always");
  const Header overhang =
      layer("torch", "avg_pool1d",
            R"("kernel_size": 3, "stride": 2, "padding": 1, "ceil_mode": true)", {1, 1, 4});
  EXPECT_TRUE(into("onnx:22", overhang).equivalent->open_rules.empty());
  const std::vector<const Rule*> open = into("onnx:19", overhang).equivalent->open_rules;
  ASSERT_EQ(open.size(), 1U);
  EXPECT_EQ(open.front()->id, "onnx/unstated-overhang-divisor");
}

TEST(Translate, NamesTheRecipeThatWorks) {
  const auto onnx = [](const char* op, const char* attributes, bool indices = false) {
    return layer("onnx:22", op, attributes, {2, 2, 6}, indices);
  };
  const char* const uneven = R"("kernel_shape": [2], "pads": [1, 0])";
  EXPECT_EQ(equivalent_in("torch", onnx("MaxPool", uneven)),
            "none: max_pool1d of torch has no uneven pads");
  EXPECT_EQ(recipe_in("torch", onnx("MaxPool", uneven)), "pad with -inf, max_pool1d; always");
  EXPECT_EQ(recipe_in("torch", onnx("AveragePool", uneven)), "avg_pool1d, slice; always");
  EXPECT_EQ(recipe_in("torch", onnx("MaxPool", R"("kernel_shape": [2])", true)),
            "max_pool1d, renumber the indices; always");
  EXPECT_EQ(recipe_in("torch", onnx("LpPool", R"("kernel_shape": [2], "p": 3)")),
            "abs, lp_pool1d; always");
  EXPECT_EQ(recipe_in("openvino:14", onnx("LpPool", R"("kernel_shape": [2])")),
            "power, AvgPool, multiply, root; always");
  EXPECT_EQ(recipe_in("mindspore", onnx("MaxPool", uneven)), "unsqueeze, MaxPool, squeeze; always");
  EXPECT_EQ(recipe_in("tract", onnx("MaxPool", uneven)),
            "gather the windows, GlobalMaxPool, reshape; here");
  EXPECT_EQ(recipe_in("tract", onnx("MaxPool", uneven, true)), "none");
  EXPECT_EQ(recipe_in("onnx:22", layer("mindspore", "MaxPool",
                                       R"("kernel_size": 2, "format": "NHWC")", {1, 4, 4, 3})),
            "transpose, MaxPool, transpose; always");
  EXPECT_EQ(
      recipe_in("onnx:11", layer("onnx:12", "MaxPool", uneven, {1, 1, 4}, false, ElementType::u8)),
      "cast to f32, MaxPool, cast to u8; always");
}

TEST(Translate, PrefersARecipeForEverySize) {
  const Header overhang =
      layer("torch", "avg_pool2d",
            R"("kernel_size": 3, "stride": 2, "padding": 1, "ceil_mode": true)", {1, 1, 6, 6});
  EXPECT_EQ(recipe_in("onnx:7", overhang), "pad with zeros, AveragePool; always");
  EXPECT_EQ(recipe_in("openvino:14", overhang), "pad with zeros, AvgPool; always");
  const Header same = layer(
      "mindspore", "AvgPool",
      R"("kernel_size": 3, "strides": 2, "pad_mode": "SAME", "format": "NHWC")", {1, 4, 4, 2});
  EXPECT_EQ(recipe_in("onnx:22", same), "transpose, AveragePool, transpose; always");
  EXPECT_EQ(recipe_in("mindspore", layer("onnx:22", "GlobalMaxPool", "", {1, 1, 7})),
            "unsqueeze, MaxPool, squeeze; here");
}

TEST(Translate, GivesTheConditionAndSmallestCounterexampleForDynamicAxes) {
  const Translation translation =
      into("openvino:14",
           layer("torch", "max_pool2d", R"("kernel_size": 2, "padding": 1, "ceil_mode": true)",
                 {kDynamic, 64, kDynamic, kDynamic}));
  const ObviousMapping& obvious = *translation.obvious;
  EXPECT_EQ(to_string(obvious.differs_when), "H mod 2 = 1 or W mod 2 = 1");
  EXPECT_EQ(to_string(obvious.discrepancies.at(0)),
            "the output shape (torch/late-window, openvino/ceil)");
  EXPECT_EQ(obvious.counterexample->first.input.shape(), (Shape{1, 1, 1, 1}));
  EXPECT_TRUE(translation.equivalent->every_size);
  EXPECT_EQ(translation.looser_nan_rule->id, "openvino/nan-maximum");
}

TEST(Translate, ShowsTheRealObstacleWhereADefaultHidesIt) {
  const Translation translation = into(
      "onnx:22", layer("torch", "lp_pool1d", R"("kernel_size": 2, "norm_type": 1)", {1, 1, 8}));
  EXPECT_EQ(translation.obvious->discrepancies.at(0).aspect, Aspect::shape);
  EXPECT_TRUE(contains(translation.why_not, "the formula (torch/lp, onnx/lp)"));
  const Counterexample& example = translation.nearest_counterexample.value();
  EXPECT_EQ(std::get<Outputs>(example.first_answer).output.values(), std::vector<Number>{-3});
  EXPECT_EQ(std::get<Outputs>(example.second_answer).output.values(), std::vector<Number>{3});
}

TEST(Translate, KnowsThatAnEquivalentHoldsAtItsOwnOddSize) {
  const Header pool =
      layer("onnx:1", "MaxPool",
            R"("kernel_shape": [2, 3, 2], "pads": [0, 2, 1, 0, 0, 1], "strides": [3, 3, 2])",
            {2, 2, 2, 1, 1});
  const Translation translation = into("torch", pool);
  EXPECT_FALSE(translation.equivalent->fails_when.holds(pool.shape));
  EXPECT_TRUE(translation.equivalent->fails_when.holds({2, 2, 9, 9, 9}));
}

TEST(Translate, ShowsARoundingThatNoRampShows) {
  const Header pool = layer("torch", "avg_pool2d", R"("kernel_size": 3, "padding": 1)",
                            {2, 1, 1, 1}, false, ElementType::i64);
  EXPECT_TRUE(into("openvino:1", pool).obvious->counterexample);
}

TEST(Translate, OffersARecipeWhereNoOperatorCoversTheDynamicAxes) {
  const Translation translation =
      into("torch", layer("onnx:22", "MaxPool", R"("kernel_shape": [2], "strides": [2])",
                          {kDynamic, 1, 8}, true));
  EXPECT_EQ(to_string(translation.obvious->differs_when), "N > 1");
  EXPECT_EQ(outline(translation.recipe.value()), "max_pool1d, renumber the indices");
}

TEST(Translate, NeedsNoDataAndRefusesWhatIsTooLarge) {
  const char* const window = R"("kernel_shape": [3, 3], "strides": [2, 2])";
  EXPECT_TRUE(into("torch", layer("onnx:22", "MaxPool", window, {64, 512, 1000000, 1000000}))
                  .equivalent->every_size);
  EXPECT_TRUE(contains(
      input_error_of([] {
        into("torch", layer("onnx:22", "MaxPool",
                            R"("kernel_shape": [1], "strides": [4611686018427387904])", {1, 1, 4}));
      }),
      "too large to translate"));
  EXPECT_EQ(into("torch", layer("onnx:22", "MaxPool", "", {1, 1, kDynamic})).violation->rule->id,
            "onnx/attributes");
}

}  // namespace
}  // namespace poolcheck::translation
