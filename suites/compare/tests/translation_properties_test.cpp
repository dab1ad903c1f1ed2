#include <gtest/gtest.h>

#include <cstdlib>
#include <map>

#include "poolcheck/generators/schedule.hpp"
#include "poolcheck/reference/geometry.hpp"
#include "poolcheck/reference/opsets.hpp"
#include "poolcheck/reference/translation/runs.hpp"
#include "poolcheck/reference/translation/tests/support.hpp"
#include "poolcheck/reference/windows.hpp"

namespace poolcheck::translation {
namespace {

constexpr double kMostTestWork = 1000;

/// POOLCHECK_TRANSLATION_CASES gives a longer run.
std::size_t cases_a_family() {
  const char* text = std::getenv("POOLCHECK_TRANSLATION_CASES");
  return text == nullptr ? 30 : std::stoul(text);
}

/// Padding counts too, as a recipe may turn it into elements.
bool is_small(const Header& header) {
  const Lowering lowering = lower(header);
  if (lowering.violation || work_of(lowering.plan()) > kMostTestWork) return false;
  double elements = 1;
  for (const Axis& axis : dimensions_of(lowering.plan())) {
    const std::int64_t padded = axis.input + axis.pad_begin + axis.pad_end;
    elements *= static_cast<double>(std::max(padded, extent(axis)) + axis.stride - 1);
  }
  return elements <= kMostTestWork;
}

std::vector<Case> small_cases(const std::string& family, std::size_t count) {
  const Schedule schedule({.opsets = {Opset{family}}}, 7);
  std::vector<Case> cases;
  for (std::int64_t index = 0; cases.size() < count; ++index) {
    Case question = schedule.at(index);
    if (is_small(header_of(question))) cases.push_back(std::move(question));
  }
  return cases;
}

/// A small shape near `shape`, where the source has an output.
std::optional<Shape> other_shape(const Header& source, std::mt19937& random) {
  Shape shape = source.shape;
  for (std::int64_t& size : shape) {
    if (random() % 2 == 0) size = 1 + static_cast<std::int64_t>(random() % (size + 4));
    size = std::max<std::int64_t>(size, 1);
  }
  const Header other = source.at(shape);
  if (!is_small(other) || output_count(lower(other).plan()) == 0) return std::nullopt;
  return shape;
}

void check_equivalent(const Case& source, const Translation& translation, std::mt19937& random) {
  const Equivalent& equivalent = *translation.equivalent;
  const Case translated = case_of(equivalent.header, source.input);
  ASSERT_EQ(translated.opset, translation.to);
  EXPECT_TRUE(agree(principal(source), principal(translated))) << to_string(equivalent.header);
  EXPECT_TRUE(agree_on_data(translation.source, equivalent.header, translation.shape, random));
  if (!equivalent.fails_when.is_known) return;
  for (int trial = 0; trial < 4; ++trial) {
    const std::optional<Shape> shape = other_shape(translation.source, random);
    if (!shape) continue;
    const bool fails = equivalent.fails_when.holds(*shape);
    const auto place = to_string(equivalent.header) + " at " + poolcheck::to_string(*shape) +
                       ", said to fail " + to_string(equivalent.fails_when);
    EXPECT_FALSE(fails && equivalent.every_size) << place;
    EXPECT_EQ(fails, !discrepancies(lower(translation.source.at(*shape)),
                                    lower(equivalent.header.at(*shape)))
                          .empty())
        << place;
    if (!fails) {
      EXPECT_TRUE(agree_on_data(translation.source, equivalent.header, *shape, random)) << place;
    }
  }
}

/// Data on which a recipe's few further roundings stay small, and its powers finite.
Tensor data_for(const Plan& plan, std::mt19937& random, bool has_extremes) {
  Tensor data = random_data(plan.type, input_shape(plan), random, has_extremes);
  if (plan.reduction != Reduction::lp || (plan.p >= 1 && plan.p <= 3)) return data;
  for (std::int64_t i = 0; i < data.size(); ++i)
    data.set(i, 1 + (static_cast<Number>(random() % 64) / 16 / std::max(std::abs(plan.p), 1.0)));
  return data;
}

void check_recipe(const Header& source, const Recipe& recipe, std::mt19937& random) {
  const Plan plan = lower(source).plan();
  const auto pool = [&](const Case& question) {
    EXPECT_EQ(question.opset, recipe.pool().opset);
    EXPECT_TRUE(lower(question).open_rules.empty());
    return std::get<Outputs>(principal(question));
  };
  for (const bool has_extremes : {false, true}) {
    if (has_extremes && plan.reduction != Reduction::maximum) continue;
    const Tensor input = data_for(plan, random, has_extremes);
    const Number roundings =
        plan.reduction == Reduction::maximum ? 0 : 6 * std::max(1.0, 1 / std::abs(plan.p));
    const Answer followed = follow(recipe, input, pool);
    EXPECT_TRUE(agree(principal(case_of(source, input)), followed, roundings))
        << outline(recipe) << " at " << poolcheck::to_string(source.shape);
  }
}

/// The same steps on another shape. Only a numbering holds sizes, so those recipes are left out.
void check_recipe_elsewhere(const Header& source, const Recipe& recipe, std::mt19937& random) {
  const std::optional<Shape> shape = other_shape(source, random);
  if (!shape || source.indices) return;
  check_recipe(source.at(*shape), recipe, random);
}

void check_obvious(const Translation& translation, std::mt19937& random) {
  const ObviousMapping& obvious = *translation.obvious;
  if (obvious.means_the_same()) {
    EXPECT_TRUE(agree_on_data(translation.source, obvious.header, translation.shape, random));
    EXPECT_TRUE(translation.equivalent);
    return;
  }
  ASSERT_FALSE(obvious.discrepancies.empty());
  ASSERT_TRUE(obvious.counterexample) << to_string(obvious.header);
  const Counterexample& example = *obvious.counterexample;
  EXPECT_EQ(example.first.attributes, translation.source.attributes);
  EXPECT_LE(example.first.input.size(), element_count(translation.shape));
  EXPECT_EQ(example.first_answer, principal(example.first));
  EXPECT_EQ(example.second_answer, principal(example.second));
  EXPECT_FALSE(agree(example.first_answer, example.second_answer));
}

bool has_no_indices(const Opset& opset) {
  return std::ranges::none_of(family_of(opset).operators, [&](const OperatorVersion& version) {
    return version.has_indices && version.since <= opset.version;
  });
}

class TranslationsFrom : public testing::TestWithParam<const char*> {};

TEST_P(TranslationsFrom, GiveTheReferencesAnswerInEveryOpset) {
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed): the run must repeat
  std::map<std::string, int> translated;
  for (const Case& source : small_cases(GetParam(), cases_a_family())) {
    for (const char* to : {"onnx:1", "onnx:10", "onnx:19", "onnx:22", "openvino:1", "openvino:8",
                           "openvino:16", "torch", "mindspore", "tract"}) {
      const Header header = header_of(source);
      SCOPED_TRACE(to_string(source.opset) + " " + to_string(header) + " on " +
                   std::string(name(header.type)) + poolcheck::to_string(header.shape) + " to " +
                   to);
      const Translation translation = translate(header, parse_opset(to));
      if (translation.obvious) check_obvious(translation, random);
      if (translation.equivalent) {
        check_equivalent(source, translation, random);
      } else if (translation.recipe) {
        EXPECT_FALSE(translation.why_not.empty());
        check_recipe(header, *translation.recipe, random);
        if (translation.recipe->every_size)
          check_recipe_elsewhere(header, *translation.recipe, random);
      } else {
        EXPECT_TRUE((source.indices && has_no_indices(translation.to)) ||
                    source.input.size() == 0 || output_count(lower(header).plan()) == 0);
        continue;
      }
      ++translated[to];
      ASSERT_FALSE(HasFailure());
    }
  }
  EXPECT_EQ(translated.size(), 10U);
  for (const auto& [to, count] : translated) EXPECT_GT(2 * count, cases_a_family()) << to;
}

TEST_P(TranslationsFrom, LowerAHeaderLikeItsCase) {
  for (const Case& source : small_cases(GetParam(), 100)) {
    const Lowering wanted = poolcheck::lower(source);
    const Lowering found = lower(header_of(source));
    EXPECT_TRUE(std::ranges::equal(found.interpretations, wanted.interpretations, {},
                                   &Interpretation::plan, &Interpretation::plan))
        << to_text(source);
    EXPECT_EQ(found.open_rules, wanted.open_rules) << to_text(source);
  }
}

INSTANTIATE_TEST_SUITE_P(Family, TranslationsFrom,
                         testing::Values("onnx", "openvino", "torch", "mindspore", "tract"),
                         [](const auto& family) { return std::string(family.param); });

/// Every 1-D pool of torch with small numbers, for a maximum or an average.
std::vector<Header> all_torch_pools(bool is_maximum, std::int64_t size) {
  std::vector<Header> pools;
  const auto number = [](std::int64_t value) { return Attribute::scalar(value); };
  for (std::int64_t code = 0; code < std::int64_t{8} * 8 * 5 * 2 * (is_maximum ? 5 : 2); ++code) {
    const Shape digits = coordinates_of(code, {is_maximum ? 5 : 2, 8, 8, 5, 2});
    if (2 * digits[3] > digits[1] + 1) continue;
    pools.push_back(
        {Opset{"torch"},
         is_maximum ? "max_pool1d" : "avg_pool1d",
         {{is_maximum ? "dilation" : "count_include_pad", number(digits[0] + (is_maximum ? 1 : 0))},
          {"kernel_size", number(digits[1] + 1)},
          {"stride", number(digits[2] + 1)},
          {"padding", number(digits[3])},
          {"ceil_mode", number(digits[4])}},
         false,
         ElementType::f32,
         {1, 1, size}});
  }
  return pools;
}

// torch has the fewest ways to place a window, so the search is most likely to miss one there. On
// an input too short for two whole windows another kernel can agree by accident, which the search
// does not look for.
TEST(Translations, SayNoneOnlyWhereNoSmallTorchPoolIsEquivalent) {
  int denied = 0;
  for (std::int64_t code = 0; code < std::int64_t{3} * 6; ++code) {
    const Shape outer = coordinates_of(code, {3, 6});
    const bool is_maximum = outer[0] == 2;
    std::vector<std::pair<Header, Plan>> pools;
    for (const Header& pool : all_torch_pools(is_maximum, outer[1] + 1)) {
      if (const Lowering lowering = lower(pool); !lowering.violation)
        pools.emplace_back(pool, lowering.plan());
    }
    for (std::int64_t inner = 0; inner < std::int64_t{3} * 3 * 2 * 3 * 3; ++inner) {
      const Shape digits = coordinates_of(inner, {3, 3, 2, 3, 3});
      Header source{Opset{"onnx", 22},
                    is_maximum ? "MaxPool" : "AveragePool",
                    {{"kernel_shape", Attribute::list({digits[0] + 1})},
                     {"strides", Attribute::list({digits[1] + 1})},
                     {"dilations", Attribute::list({digits[2] + 1})},
                     {"pads", Attribute::list({digits[3], digits[4]})}},
                    false,
                    ElementType::f32,
                    {1, 1, outer[1] + 1}};
      if (!is_maximum) source.attributes["count_include_pad"] = Attribute::scalar(outer[0]);
      const Lowering lowering = lower(source);
      if (lowering.violation || !open_rules_of(lowering).empty()) continue;
      const auto is_whole = [](const translation::Run& run) { return run.real == run.all; };
      if (std::ranges::count_if(runs_along(lowering.plan().axes[0]), is_whole) < 2) continue;
      const auto same = std::ranges::find_if(pools, [&](const auto& pool) {
        return pool.second.axes[0].output == lowering.plan().axes[0].output &&
               differing_aspects(lowering.plan(), pool.second).empty();
      });
      if (same == pools.end()) {
        ++denied;
        continue;
      }
      EXPECT_TRUE(translate(source, Opset{"torch"}).equivalent)
          << to_string(source) << " at " << outer[1] + 1 << " is " << to_string(same->first);
    }
  }
  EXPECT_GT(denied, 100);
}

}  // namespace
}  // namespace poolcheck::translation
