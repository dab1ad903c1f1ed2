#include "poolcheck/reference/translation/condition.hpp"

#include <gtest/gtest.h>

#include "poolcheck/reference/translation/tests/support.hpp"

namespace poolcheck::translation {
namespace {

using SizeTest = bool (*)(std::int64_t, std::int64_t);

TEST(SizeCondition, HasTheRightWordsAndHoldsFarBeyondTheSizesTried) {
  using Size = std::int64_t;
  const std::vector<std::pair<SizeTest, std::string>> tests{
      {[](Size, Size) { return false; }, "never"},
      {[](Size, Size) { return true; }, "always"},
      {[](Size h, Size) { return h % 2 == 1; }, "H mod 2 = 1"},
      {[](Size h, Size w) { return h % 2 == 1 || w % 3 != 1; }, "H mod 2 = 1 or W mod 3 is not 1"},
      {[](Size h, Size w) { return h > 1 && w > 1; }, "H > 1 and W > 1"},
      {[](Size h, Size w) { return h > 1 || w > 1; }, "H > 1 or W > 1"},
      {[](Size h, Size w) { return h < 4 || w == 2; }, "H < 4 or W = 2"},
      {[](Size, Size w) { return w >= 3 && w <= 5; }, "W is 3 to 5"},
      {[](Size h, Size) { return h % 6 == 1 || h % 6 == 2; }, "H mod 6 is in [1, 2]"},
      {[](Size h, Size) { return h % 6 > 2; }, "H mod 6 is 3 to 5"},
      {[](Size h, Size) { return h == 1 || (h > 4 && h % 2 == 0); },
       "H = 1 or (H > 4 and H mod 2 = 0)"}};
  // With the second, the combinations are too many to be tried one by one.
  for (const Size settled : {8, 90}) {
    for (const auto& [test, words] : tests) {
      const SizeTest predicate = test;
      const SizeCondition condition =
          find_condition({kDynamic, kDynamic}, {{0, "H", settled, 6}, {1, "W", settled, 6}},
                         [&](const Shape& shape) { return predicate(shape[0], shape[1]); });
      EXPECT_EQ(to_string(condition), words);
      for (const Size h : {1, 2, 3, 4, 5, 6, 1001, 1002, 1003}) {
        for (const Size w : {1, 2, 3, 5, 6, 2000, 2001, 2002})
          EXPECT_EQ(condition.holds({h, w}), test(h, w)) << words << " at " << h << ", " << w;
      }
    }
  }
}

TEST(SizeCondition, LeavesOutSizesThatDoNotMatter) {
  const auto predicate = [](const Shape& shape) -> std::optional<bool> {
    if (shape[0] < 5) return std::nullopt;
    return shape[0] % 2 == 0;
  };
  EXPECT_EQ(to_string(find_condition({kDynamic}, {{0, "L", 9, 2}}, predicate)), "L mod 2 = 0");
}

TEST(SizeCondition, TellsWhereALayerIsInvalidOrOpen) {
  const Header pool =
      layer("onnx:19", "MaxPool",
            R"("kernel_shape": [2, 5], "strides": [2, 1], "pads": [1, 0, 1, 0], "ceil_mode": 1)",
            {kDynamic, 3, kDynamic, kDynamic});
  const auto is_invalid = [&](const Shape& shape) {
    return lower(pool.at(shape)).violation.has_value();
  };
  EXPECT_EQ(to_string(find_condition(pool, is_invalid)), "W < 4");
  const auto is_open = [&](const Shape& shape) -> std::optional<bool> {
    if (is_invalid(shape)) return std::nullopt;
    return !open_rules_of(lower(pool.at(shape))).empty();
  };
  EXPECT_EQ(to_string(find_condition(pool, is_open)), "H mod 2 = 1 or W = 4");
}

TEST(SizeCondition, ClaimsNothingAboutAHugeStride) {
  const Header pool =
      layer("onnx:22", "MaxPool", R"("kernel_shape": [2], "strides": [100000])", {1, 1, kDynamic});
  const auto predicate = [](const Shape&) { return false; };
  EXPECT_FALSE(find_condition(pool, predicate).never());
  EXPECT_FALSE(is_never(pool.shape, size_ranges({pool}), predicate));
}

}  // namespace
}  // namespace poolcheck::translation
