#include "poolcheck/suites/compare/compare.hpp"

#include <gtest/gtest.h>

#include <map>

#include "poolcheck/reference/translation/tests/support.hpp"
#include "poolcheck/suites/judge.hpp"

namespace poolcheck::translation {
namespace {

using Words = std::vector<std::string>;

const OpsetComparison& compared(const char* first, const char* second) {
  static std::map<std::string, OpsetComparison> known;
  const auto [entry, is_new] = known.try_emplace(std::string(first) + " " + second);
  if (is_new) entry->second = compare(parse_opset(first), parse_opset(second));
  return entry->second;
}

/// The exact condition of the difference in that aspect which names both rules.
Words condition_of(const OpsetComparison& comparison, Aspect aspect, const Words& rules,
                   const std::string& omitted = "") {
  for (const Difference& difference : comparison.differences) {
    const auto is_named = [&](const std::string& id) {
      return std::ranges::count(difference.rules, id, &Rule::id) > 0;
    };
    if (difference.aspect != aspect || difference.omitted != omitted ||
        !std::ranges::all_of(rules, is_named))
      continue;
    return difference.is_exact ? difference.condition : Words{"not exact"};
  }
  return {"not found"};
}

TEST(Compare, FindsOpenVinosCeilAndOverhangAgainstTorch) {
  const OpsetComparison& found = compared("torch", "openvino:14");
  EXPECT_EQ(condition_of(found, Aspect::shape, {"torch/late-window", "openvino/ceil"}),
            (Words{"the size is rounded up", "rounding_type is not ceil_torch",
                   "a window starts at or past the end of the input"}));
  EXPECT_EQ(
      condition_of(found, Aspect::divisor, {"torch/overhang-divisor", "openvino/overhang-divisor"}),
      (Words{"the size is rounded up", "padding counts in the divisor",
             "a window that starts before the end of the input overhangs the padded input",
             "some axis has a pad"}));
}

TEST(Compare, FindsTheDefaultsAndIndicesOfTorchAgainstOnnx) {
  const OpsetComparison& found = compared("torch", "onnx:22");
  EXPECT_EQ(condition_of(found, Aspect::indices, {"torch/index", "onnx/index"}),
            (Words{"indices are asked for", "N or C is above 1"}));
  EXPECT_EQ(
      condition_of(found, Aspect::shape, {"torch/output-size", "onnx/output-size"}, "the stride"),
      Words{"a kernel above 1 has room to move"});
  EXPECT_EQ(condition_of(found, Aspect::divisor, {"torch/divisor", "onnx/divisor"},
                         "whether padding counts"),
            Words{"some axis has a pad"});
}

TEST(Compare, NamesTheOperatorsOfEveryRank) {
  for (const char* other : {"onnx:22", "openvino:14"}) {
    for (const Difference& difference : compared("torch", other).differences) {
      const auto has = [&](const char* op) {
        return std::ranges::count(difference.operators[0], op) > 0;
      };
      if (difference.rules.front()->id == "torch/missing-kernel") continue;
      SCOPED_TRACE(to_text(difference.example.first));
      EXPECT_EQ(has("max_pool1d"), has("max_pool2d"));
      EXPECT_EQ(has("max_pool1d"), has("max_pool3d"));
      EXPECT_EQ(has("avg_pool1d"), has("avg_pool2d"));
    }
  }
  for (const Gap& gap : compared("torch", "onnx:22").gaps)
    EXPECT_FALSE(gap.side == 0 && gap.what == "more than three spatial axes");
}

TEST(Compare, FindsTheThreeLpNorms) {
  const Words odd{"p is not even"};
  const Words several{"a plane has several elements"};
  EXPECT_EQ(condition_of(compared("torch", "onnx:22"), Aspect::reduction, {"torch/lp", "onnx/lp"}),
            odd);
  EXPECT_EQ(condition_of(compared("onnx:22", "tract"), Aspect::divisor, {"onnx/lp", "tract/lp"}),
            several);
  EXPECT_EQ(condition_of(compared("torch", "tract"), Aspect::reduction, {"torch/lp", "tract/lp"}),
            odd);
  EXPECT_EQ(condition_of(compared("torch", "tract"), Aspect::divisor, {"torch/lp", "tract/lp"}),
            several);
}

TEST(Compare, FindsWhatANewVersionSettlesOrAdds) {
  const OpsetComparison& found = compared("onnx:19", "onnx:22");
  EXPECT_EQ(condition_of(found, Aspect::shape, {"onnx/unstated-late-window", "onnx/late-window"}),
            (Words{"the size is rounded up", "the padding is not VALID",
                   "a window starts at or past the end of the input"}));
  EXPECT_NE(condition_of(found, Aspect::divisor, {"onnx/unstated-overhang-divisor"}),
            Words{"not found"});
  const std::vector<Gap>& gaps = compared("onnx:18", "onnx:19").gaps;
  ASSERT_EQ(gaps.size(), 1U);
  EXPECT_EQ(gaps[0].side, 1U);
  EXPECT_EQ(gaps[0].what, "dilations");
  EXPECT_EQ(gaps[0].operators, Words{"AveragePool"});
}

TEST(Compare, FindsNothingBetweenAnOpsetAndItself) {
  for (const char* opset : {"onnx:19", "openvino:14", "torch", "mindspore", "tract"}) {
    const OpsetComparison& found = compared(opset, opset);
    EXPECT_GT(found.layers, 100) << opset;
    EXPECT_TRUE(found.differences.empty() && found.gaps.empty()) << opset;
  }
}

bool is_acceptable(const Case& question, const Answer& answer) {
  Expectation expectation(question);
  const Judgement judgement = judge(expectation, answer);
  return !judgement.failure && !judgement.accepted_invalid;
}

TEST(Compare, GivesExamplesThatTheJudgeTellsApart) {
  const std::vector<std::pair<const char*, const char*>> pairs{
      {"torch", "openvino:14"}, {"torch", "onnx:22"},   {"onnx:22", "tract"},
      {"torch", "tract"},       {"onnx:19", "onnx:22"}, {"onnx:22", "openvino:16"},
      {"mindspore", "onnx:22"}};
  for (const auto& [first, second] : pairs) {
    const OpsetComparison& found = compared(first, second);
    ASSERT_FALSE(found.differences.empty());
    for (const Difference& difference : found.differences) {
      const Counterexample& example = difference.example;
      SCOPED_TRACE(to_text(example.first) + " " + to_text(example.second));
      EXPECT_EQ(example.first.input, example.second.input);
      EXPECT_LE(example.first.input.size(), 4);
      EXPECT_TRUE(is_acceptable(example.first, example.first_answer));
      EXPECT_TRUE(is_acceptable(example.second, example.second_answer));
      EXPECT_FALSE(agree(example.first_answer, example.second_answer));
      // A reading is a difference only because the other opset rules it out.
      if (!difference.reading) continue;
      EXPECT_FALSE(difference.side == 0 ? is_acceptable(example.second, example.first_answer)
                                        : is_acceptable(example.first, example.second_answer));
    }
  }
}

}  // namespace
}  // namespace poolcheck::translation
