// Types that are narrower than the case asks for.
#include <algorithm>
#include <cmath>
#include <utility>

#include "poolcheck/suites/diagnosis/causes/causes.hpp"

namespace poolcheck {
namespace {

Number wrapped_to(Number value, Number lowest, Number highest) {
  const Number range = highest - lowest + 1;
  return value - (range * std::floor((value - lowest) / range));
}

/// Variants 0 and 1 wrap and saturate in the element type, and 2 and 3 wrap in 16 bits.
void overflow_sum(SeenWindow& window, int variant) {
  const ElementTraits& type = traits(window.plan.type);
  if (type.bytes != 1) return;
  Number sum = 0;
  for (SeenTap& tap : window.taps) {
    if (std::exchange(tap.is_read, false)) sum += tap.value;
    if (variant == 1) sum = std::clamp(sum, type.lowest, type.highest);
  }
  if (variant == 0) sum = wrapped_to(sum, type.lowest, type.highest);
  if (variant == 2) sum = wrapped_to(sum, INT16_MIN, INT16_MAX);
  if (variant == 3) sum = wrapped_to(sum, 0, UINT16_MAX);
  window.taps.push_back({sum});
}

/// Where 16-bit floats are widened to f32 first, only its subnormals are flushed.
bool is_flushed(Number value, ElementType type, int variant) {
  return std::abs(value) < traits(variant == 0 ? type : ElementType::f32).smallest_normal;
}

void narrow_to_f32(Meaning& meaning, int /*variant*/) {
  if (traits(meaning.plan.type).bytes >= 4) meaning.working_type = ElementType::f32;
}

/// An integer comes back from f32 rounded, and wraps or saturates where it no longer fits.
void widen_from_f32(Reduced& reduced, const SeenWindow& window, int variant) {
  const ElementTraits& type = traits(window.plan.type);
  ValueSet& values = reduced.expectation.values;
  if (type.is_float || type.bytes < 4 || !values.has_interval()) return;
  values = {std::min(std::nearbyint(values.low), type.highest), std::nearbyint(values.high)};
  if (values.high > type.highest) {
    values.add(round_toward_zero(ElementType::f32, type.highest));
    if (variant == 1) values.add(type.lowest);
  }
  reduced.value = std::clamp(std::nearbyint(reduced.value), type.lowest, type.highest);
}

void truncate_result(Reduced& reduced, const SeenWindow& window, int /*variant*/) {
  const ElementType type = window.plan.type;
  ValueSet& values = reduced.expectation.values;
  if (traits(type).bytes != 2 || !values.has_interval()) return;
  for (Number* value : {&reduced.value, &values.low, &values.high})
    *value = round_toward_zero(type, *value);
}

/// Variant 0 turns NaN into the lowest value too, as a comparison with it does.
void clamp_result(Reduced& reduced, const SeenWindow& window, int variant) {
  const ElementTraits& type = traits(window.plan.type);
  const auto clamped = [&](Number value) {
    if (std::isnan(value)) return variant == 0 ? type.lowest : value;
    return std::clamp(value, type.lowest, type.highest);
  };
  ElementExpectation& expectation = reduced.expectation;
  reduced.value = clamped(reduced.value);
  if (!std::isnan(expectation.alternative))
    expectation.alternative = clamped(expectation.alternative);
  // A sum may also overflow on the way.
  ValueSet& values = expectation.values;
  if (std::exchange(values.plus_infinity, false)) values.add(type.highest);
  if (std::exchange(values.minus_infinity, false)) values.add(type.lowest);
  if (std::exchange(values.nan, false)) values.add(clamped(kNaN));
}

}  // namespace

Number round_toward_zero(ElementType type, Number value) {
  const ElementTraits& narrow = traits(type);
  if (!std::isnormal(value)) return value;
  const Number step =
      std::max(std::ldexp(2 * narrow.unit_roundoff, std::ilogb(value)), narrow.smallest_subnormal);
  return std::clamp(std::trunc(value / step) * step, narrow.lowest, narrow.highest);
}

std::vector<Cause> precision_causes() {
  using enum Cause::Scope;
  return {{.name = "truncates-result",
           .sentence = "cuts a result to a 16-bit float instead of rounding it to the nearest",
           .scope = sums,
           .needs = Cause::Needs::floats_16,
           .replan =
               [](Meaning& meaning, int) {
                 if (traits(meaning.plan.type).bytes == 2) meaning.working_type = ElementType::f32;
               },
           .write = truncate_result},
          {.name = "narrow-sums",
           .sentence = "keeps a sum, or another step on the way, in a 16-bit float",
           .scope = sums,
           .needs = Cause::Needs::floats_16,
           .is_only_a_bound = true,
           .replan =
               [](Meaning& meaning, int) {
                 if (traits(meaning.plan.type).bytes == 2)
                   meaning.accumulation = Accumulation::element_type;
               }},
          {.name = "sum-overflows",
           .sentence = "sums 8-bit integers in 8 or 16 bits, where they overflow",
           .scope = average,
           .needs = Cause::Needs::integers,
           .variants = 4,
           .read = overflow_sum},
          {.name = "narrows-to-i32",
           .sentence = "narrows 64-bit integers to 32 bits",
           .needs = Cause::Needs::wide_type,
           .variants = 2,
           .read =
               [](SeenWindow& window, int variant) {
                 if (window.plan.type != ElementType::i64) return;
                 for (SeenTap& tap : window.taps) {
                   tap.value = variant == 0 ? std::clamp<Number>(tap.value, INT32_MIN, INT32_MAX)
                                            : wrapped_to(tap.value, INT32_MIN, INT32_MAX);
                 }
               }},
          {.name = "integers-through-f64",
           .sentence = "passes 64-bit integers through f64",
           .scope = maximum,
           .needs = Cause::Needs::wide_type,
           .variants = 2,
           .read =
               [](SeenWindow& window, int variant) {
                 if (window.plan.type != ElementType::i64) return;
                 for (SeenTap& tap : window.taps) {
                   tap.value = round_to(ElementType::f64, tap.value);
                   if (tap.value > INT64_MAX) tap.value = variant == 0 ? INT64_MAX : INT64_MIN;
                 }
               }},
          {.name = "narrows-to-f32",
           .sentence = "works in f32 on f64 or on wide integers",
           .needs = Cause::Needs::wide_type,
           .variants = 2,
           .replan = narrow_to_f32,
           .read =
               [](SeenWindow& window, int variant) {
                 if (window.plan.type == ElementType::f32) return;
                 const Number most = variant == 0 ? kInfinity : traits(ElementType::f32).highest;
                 for (SeenTap& tap : window.taps)
                   tap.value = round_to(ElementType::f32, std::clamp(tap.value, -most, most));
               },
           .write = widen_from_f32},
          {.name = "narrows-to-16-bits",
           .sentence = "rounds f32 or f64 to a 16-bit float on the way",
           .needs = Cause::Needs::floats,
           .variants = 2,
           .replan =
               [](Meaning& meaning, int variant) {
                 if (is_float(meaning.plan.type) && traits(meaning.plan.type).bytes > 2)
                   meaning.working_type = variant == 0 ? ElementType::f16 : ElementType::bf16;
               },
           .read =
               [](SeenWindow& window, int variant) {
                 if (!is_float(window.plan.type) || traits(window.plan.type).bytes == 2) return;
                 for (SeenTap& tap : window.taps)
                   tap.value =
                       round_to(variant == 0 ? ElementType::f16 : ElementType::bf16, tap.value);
               }},
          {.name = "clamps-infinity",
           .sentence =
               "clamps its results to the finite range, as a fused activation with no limits does",
           .needs = Cause::Needs::floats,
           .variants = 2,
           .write = clamp_result},
          {.name = "flushes-subnormals",
           .sentence = "flushes subnormal numbers to zero",
           .needs = Cause::Needs::tiny,
           .variants = 2,
           .read =
               [](SeenWindow& window, int variant) {
                 for (SeenTap& tap : window.taps) {
                   if (is_flushed(tap.value, window.plan.type, variant)) tap.value = 0;
                 }
               },
           .write =
               [](Reduced& reduced, const SeenWindow& window, int variant) {
                 if (is_flushed(reduced.value, window.plan.type, variant))
                   reduced.expectation.values.add(0);
               }}};
}

}  // namespace poolcheck
