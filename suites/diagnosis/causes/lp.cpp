// The formula of an Lp pool.
#include <algorithm>
#include <array>
#include <cmath>

#include "poolcheck/suites/diagnosis/causes/causes.hpp"

namespace poolcheck {
namespace {

/// What an Lp pool may be divided by: its real taps or, in variant 1, the whole kernel.
Number taps_of(const SeenWindow& window, int variant) {
  const std::int64_t taps =
      variant == 0 ? window.count(SeenTap::Place::input) : std::ssize(window.taps);
  return static_cast<Number>(std::max<std::int64_t>(taps, 1));
}

/// Multiplies the sum of the powers by `factor`, by way of each element.
void scale_powers(SeenWindow& window, Number factor) {
  for (SeenTap& tap : window.taps) tap.value *= root(factor, window.plan.p);
}

/// In f32, in the element type, or cut to that type.
void use_narrow_exponent(Reduced& reduced, const SeenWindow& window, int variant) {
  const ElementType type = variant == 0 ? ElementType::f32 : window.plan.type;
  const Number exact = 1 / static_cast<Number>(window.plan.p);
  const Number narrow = variant == 2 ? round_toward_zero(type, exact) : round_to(type, exact);
  ValueSet& values = reduced.expectation.values;
  if (narrow == exact || !values.has_interval() || !(values.low > 0)) return;
  const Number slack = 2 * traits(window.plan.type).unit_roundoff;
  reduced.value = std::pow(reduced.value, narrow / exact);
  values.low = std::pow(values.low, narrow / exact) * (1 - slack);
  values.high = std::pow(values.high, narrow / exact) * (1 + slack);
}

void sum_powers(Meaning& meaning, int /*variant*/) { meaning.reduction = Reduction::average; }

void raise_to_p(SeenWindow& window, int /*variant*/) {
  for (SeenTap& tap : window.taps)
    tap.value = power(window.plan.absolute ? std::abs(tap.value) : tap.value, window.plan.p);
}

/// The bounds of an average leave no room for the error of the powers.
void allow_for_powers(Reduced& reduced, const SeenWindow& window, int /*variant*/) {
  ValueSet& values = reduced.expectation.values;
  if (!values.has_interval()) return;
  const Number error = 16 * traits(window.plan.type).unit_roundoff;
  values.low -= error * std::abs(values.low);
  values.high += error * std::abs(values.high);
}

constexpr auto kEpsilons = std::to_array<Number>({1e-5L, 1e-6L, 1e-7L, 1e-8L, 1e-10L, 1e-12L});

/// In variant 1 an Lp pool is a mean of the other taps, times the kernel's volume. In variant 2 a
/// NaN still counts in the divisor.
void skip_nan_in_sum(SeenWindow& window, int variant) {
  std::int64_t skipped = 0;
  for (SeenTap& tap : window.taps) {
    if (!tap.is_read || !std::isnan(tap.value)) continue;
    tap.is_read = false;
    ++skipped;
  }
  const std::int64_t volume = std::ssize(window.taps);
  if (variant == 2) return;
  if (window.plan.divisor.count != Divisor::Count::fixed) {
    window.divisor -= skipped;
  } else if (variant == 1 && window.plan.reduction == Reduction::lp && skipped < volume) {
    scale_powers(window, static_cast<Number>(volume) / static_cast<Number>(volume - skipped));
  } else if (variant == 1 && skipped == volume) {
    window.taps.push_back({kNaN});
  }
}

}  // namespace

std::vector<Cause> lp_causes() {
  using enum Cause::Scope;
  return {
      {.name = "lp-without-abs",
       .sentence = "raises x to the power p without taking its absolute value: follows torch here",
       .scope = lp,
       .replan = [](Meaning& meaning, int) { meaning.plan.absolute = false; }},
      {.name = "lp-with-abs",
       .sentence = "takes absolute values in an Lp pool: follows onnx here",
       .scope = lp,
       .replan = [](Meaning& meaning, int) { meaning.plan.absolute = true; }},
      {.name = "ignores-p",
       .sentence = "ignores p, and takes it as 2",
       .scope = lp,
       .replan = [](Meaning& meaning, int) { meaning.plan.p = 2; }},
      {.name = "truncates-p",
       .sentence = "cuts p to an integer",
       .scope = lp,
       .replan = [](Meaning& meaning,
                    int) { meaning.plan.p = std::max(std::trunc(meaning.plan.p), 1.0); }},
      {.name = "lp-without-root",
       .sentence = "gives the sum of the powers without taking its root",
       .scope = lp,
       .replan = sum_powers,
       .read = raise_to_p,
       .write = allow_for_powers},
      {.name = "lp-adds-epsilon",
       .sentence = "adds a small constant to the sum of the powers",
       .scope = lp,
       .variants = kEpsilons.size(),
       .edition = 2,
       .read =
           [](SeenWindow& window, int variant) {
             window.taps.push_back({root(kEpsilons.at(variant), window.plan.p)});
           }},
      {.name = "lp-divided",
       .sentence = "divides the norm by the number of elements: follows tract here",
       .scope = lp,
       .variants = 2,
       .read =
           [](SeenWindow& window, int variant) {
             window.divisor = static_cast<std::int64_t>(taps_of(window, variant));
           }},
      {.name = "lp-of-mean",
       .sentence = "takes the root of the mean of the powers, not of their sum",
       .scope = lp,
       .variants = 2,
       .read =
           [](SeenWindow& window, int variant) {
             scale_powers(window, 1 / taps_of(window, variant));
             window.divisor = 1;
           }},
      {.name = "lp-scales-cut-window",
       .sentence = "averages the powers of a window that is cut short, and multiplies by the whole "
                   "kernel",
       .scope = lp,
       .needs = Cause::Needs::border,
       .variants = 2,
       .read =
           [](SeenWindow& window, int variant) {
             const Number padding = variant == 0 ? window.count(SeenTap::Place::padding) : 0;
             scale_powers(window, taps_of(window, 1) / (taps_of(window, 0) + padding));
           }},
      {.name = "infinite-p-as-power",
       .sentence = "raises to an infinite p and back, which gives 1 instead of a maximum",
       .scope = maximum,
       .read =
           [](SeenWindow& window, int) {
             if (!window.question.op.starts_with("lp")) return;
             for (SeenTap& tap : window.taps) tap.value = 1;
           }},
      {.name = "narrow-root-exponent",
       .sentence = "rounds 1/p to a narrower type before it takes the root",
       .scope = lp,
       .variants = 3,
       .write = use_narrow_exponent},
      {.name = "sum-skips-nan",
       .sentence = "leaves NaN out of a sum, as if it were padding",
       .scope = sums,
       .needs = Cause::Needs::nan,
       .variants = 3,
       .fewer_variants = {{1, 2}},
       .read = skip_nan_in_sum},
      {.name = "infinite-sum-is-nan",
       .sentence = "turns an infinite sum into NaN",
       .scope = sums,
       .needs = Cause::Needs::floats,
       .edition = 2,
       .write =
           [](Reduced& reduced, const SeenWindow&, int) {
             ValueSet& values = reduced.expectation.values;
             values.nan = values.nan || values.plus_infinity || values.minus_infinity;
             values.plus_infinity = values.minus_infinity = false;
             if (std::isinf(reduced.value)) reduced.value = kNaN;
           },
       .gives = [](Number value, ElementType) { return std::isnan(value); }}};
}

}  // namespace poolcheck
