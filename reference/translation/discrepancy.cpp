#include "poolcheck/reference/translation/discrepancy.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "poolcheck/reference/geometry.hpp"
#include "poolcheck/reference/translation/runs.hpp"

namespace poolcheck::translation {
namespace {

constexpr std::array<std::pair<std::string_view, std::string_view>, 8> kAspectWords{
    {{"validity", "whether the case is valid"},
     {"shape", "the output shape"},
     {"windows", "the elements of a window"},
     {"reduction", "the formula"},
     {"divisor", "the divisor"},
     {"rounding", "the rounding of an integer average"},
     {"indices", "the numbering of indices"},
     {"index-type", "the type of indices"}}};

/// What one walk along an axis of two plans finds.
struct AxisSurvey {
  bool same_elements = true;
  bool first_is_empty = true;  ///< No window of the first plan has an element.
  bool second_is_empty = true;
  bool passes_origin = false;  ///< Some window has an element past position 0.
  /// The two factors of the divisor in the first window with an element, and whether all other
  /// such windows have them in the same ratio.
  Number first_count = 0;
  Number second_count = 0;
  bool keeps_ratio = true;
  bool divides = false;  ///< Some factor of the first plan is above 1.
  /// Whether some window has a factor of 0 in one plan alone.
  bool zero_in_first = false;
  bool zero_in_second = false;
};

AxisSurvey survey(const Axis& first, const Axis& second, const Divisor& first_divisor,
                  const Divisor& second_divisor) {
  AxisSurvey found;
  all_run_pairs(first, second, [&](const Run& one, const Run& other) {
    found.same_elements = found.same_elements && one.same_elements(other);
    found.first_is_empty = found.first_is_empty && one.real == 0;
    found.second_is_empty = found.second_is_empty && other.real == 0;
    const auto count = static_cast<Number>(one.count(first_divisor));
    const auto other_count = static_cast<Number>(other.count(second_divisor));
    const bool is_zero = count == 0 && !first_divisor.at_least_one;
    const bool other_is_zero = other_count == 0 && !second_divisor.at_least_one;
    if (is_zero != other_is_zero) (is_zero ? found.zero_in_first : found.zero_in_second) = true;
    if (one.real > 0) {
      if (found.first_count == 0) {
        found.first_count = count;
        found.second_count = other_count;
      }
      if (count * found.second_count != other_count * found.first_count) found.keeps_ratio = false;
      found.divides = found.divides || count > 1;
      found.passes_origin = found.passes_origin || one.last() > 0;
    }
    return found.same_elements || found.first_is_empty || found.second_is_empty;
  });
  return found;
}

Number fixed_part(const Divisor& divisor) {
  return divisor.count == Divisor::Count::fixed ? divisor.value : 1;
}

/// A divisor is a product over the axes, so two are equal everywhere only if each axis keeps one
/// ratio between them.
bool same_divisors(const Plan& first, const Plan& second, const std::vector<AxisSurvey>& axes) {
  Number product = fixed_part(first.divisor);
  Number other_product = fixed_part(second.divisor);
  for (const AxisSurvey& axis : axes) {
    if (!axis.keeps_ratio) return false;
    product *= axis.first_count;
    other_product *= axis.second_count;
  }
  return product == other_product;
}

bool same_formula(const Plan& first, const Plan& second) {
  if (first.reduction != second.reduction) return false;
  if (first.reduction != Reduction::lp) return true;
  return first.p == second.p && (first.absolute == second.absolute || std::fmod(first.p, 2) == 0);
}

bool same_numbering(const Plan& first, const Plan& second, const std::vector<AxisSurvey>& axes) {
  const auto steps = index_steps_of(first);
  const auto other_steps = index_steps_of(second);
  for (std::size_t i = 0; i < axes.size(); ++i) {
    if (axes[i].passes_origin && steps[i] != other_steps[i]) return false;
  }
  return true;
}

std::vector<Aspect> differing_values(const Plan& first, const Plan& second) {
  const std::vector<Axis> dimensions = dimensions_of(first);
  const std::vector<Axis> others = dimensions_of(second);
  std::vector<AxisSurvey> axes;
  axes.reserve(dimensions.size());
  for (std::size_t i = 0; i < dimensions.size(); ++i)
    axes.push_back(survey(dimensions[i], others[i], first.divisor, second.divisor));
  const auto some = [&](bool AxisSurvey::* fact) { return std::ranges::any_of(axes, fact); };

  const bool reads_nothing =
      some(&AxisSurvey::first_is_empty) && some(&AxisSurvey::second_is_empty);
  if (!reads_nothing && !std::ranges::all_of(axes, &AxisSurvey::same_elements))
    return {Aspect::windows};
  std::vector<Aspect> aspects;
  if (reads_nothing ? first.reduction != second.reduction : !same_formula(first, second))
    aspects.push_back(Aspect::reduction);
  if (first.reduction == second.reduction && first.reduction != Reduction::maximum) {
    // Over a divisor of 0 a float is NaN and an integer 0, as is any other window without elements.
    const bool one_is_undefined = is_float(first.type) && (some(&AxisSurvey::zero_in_first) ||
                                                           some(&AxisSurvey::zero_in_second));
    if (one_is_undefined || (!reads_nothing && !same_divisors(first, second, axes)))
      aspects.push_back(Aspect::divisor);
    if (!is_float(first.type) && !reads_nothing &&
        first.integer_rounding != second.integer_rounding &&
        (some(&AxisSurvey::divides) || std::abs(fixed_part(first.divisor)) > 1)) {
      aspects.push_back(Aspect::rounding);
    }
  }
  if (first.indices && second.indices && !reads_nothing && !same_numbering(first, second, axes))
    aspects.push_back(Aspect::indices);
  return aspects;
}

bool same_strides(const Plan& first, const Plan& second) {
  return std::ranges::equal(first.axes, second.axes, {}, &Axis::stride, &Axis::stride);
}

/// The most specific rule of `own` for an aspect in which it differs from `other`.
const Rule* deciding_rule(Aspect aspect, const Lowering& own, const Lowering& other) {
  const Family& family = *own.family;
  const Plan& plan = own.plan();
  if (aspect == Aspect::shape || aspect == Aspect::windows) {
    if (!same_strides(plan, other.plan())) return own.shape_rules.front();
    if (aspect == Aspect::shape) return own.shape_rules.back();
    const auto places_windows = std::find_first_of(own.value_rules.rbegin(), own.value_rules.rend(),
                                                   own.shape_rules.begin(), own.shape_rules.end());
    return places_windows == own.value_rules.rend() ? own.shape_rules.front() : *places_windows;
  }
  if (aspect == Aspect::indices && plan.indices) return own.index_rules.back();
  if (aspect == Aspect::indices || aspect == Aspect::index_type) return family.find_rule("index");
  if (aspect == Aspect::rounding) return family.find_rule("integer-average");
  if (aspect == Aspect::reduction || plan.reduction == Reduction::lp) return family.find_rule("lp");
  if (plan.divisor.count == Divisor::Count::fixed) return family.find_rule("divisor-override");
  if (own.overhang_rule != nullptr && other.overhang_rule != nullptr && has_overhang(plan))
    return own.overhang_rule;
  return family.find_rule("divisor");
}

}  // namespace

std::string_view name(Aspect aspect) {
  return kAspectWords[static_cast<std::size_t>(aspect)].first;
}

std::string_view phrase(Aspect aspect) {
  return kAspectWords[static_cast<std::size_t>(aspect)].second;
}

std::vector<Aspect> differing_aspects(const Plan& first, const Plan& second) {
  if (first == second) return {};
  if (output_shape(first) != output_shape(second)) return {Aspect::shape};
  std::vector<Aspect> aspects;
  if (output_count(first) > 0) aspects = differing_values(first, second);
  if (!aspects.empty() && aspects.front() == Aspect::windows) return aspects;
  if (first.indices.has_value() != second.indices.has_value()) {
    aspects.push_back(Aspect::indices);
  } else if (first.indices && first.indices->type != second.indices->type) {
    aspects.push_back(Aspect::index_type);
  }
  return aspects;
}

std::vector<Discrepancy> discrepancies(const Lowering& first, const Lowering& second) {
  if (first.violation && second.violation) return {};
  if (first.violation || second.violation)
    return {{Aspect::validity, {(first.violation ? first : second).violation->rule}}};
  std::vector<Discrepancy> found;
  for (const Aspect aspect : differing_aspects(first.plan(), second.plan())) {
    std::vector<const Rule*>& rules = found.emplace_back(Discrepancy{aspect}).rules;
    for (const Rule* rule :
         {deciding_rule(aspect, first, second), deciding_rule(aspect, second, first)}) {
      if (rule != nullptr && (rules.empty() || rules.front() != rule)) rules.push_back(rule);
    }
  }
  return found;
}

}  // namespace poolcheck::translation
