// What a maximum starts from, and how it compares.
#include <algorithm>
#include <array>
#include <cmath>

#include "poolcheck/suites/diagnosis/causes/causes.hpp"

namespace poolcheck {
namespace {

/// Lets `start` compete, where no element of the window reaches it.
void start_from(SeenWindow& window, Number start) {
  const auto reaches = [&](const SeenTap& tap) { return tap.is_read && tap.value >= start; };
  if (std::ranges::none_of(window.taps, reaches)) window.taps.push_back({start});
}

/// What people write for "very negative".
constexpr auto kStartConstants =
    std::to_array<Number>({-100, -127, -1e3, -9999, -1e4, -32767, -65504, -99999, -1e5, -1e6, -1e8,
                           -1e9, INT32_MIN, -1e10, -1e20, -1e30, -1e37, -1e38});

/// It may have been written as a float.
Number constant_in(ElementType type, Number constant) {
  return is_float(type) ? round_to(type, round_to(ElementType::f32, constant)) : constant;
}

bool is_start_constant(Number value, ElementType type) {
  return value <= kStartConstants.front() && std::ranges::any_of(kStartConstants, [&](Number one) {
           return constant_in(type, one) == value;
         });
}

/// The odd variants only fill the taps off the input.
void start_from_constant(SeenWindow& window, int variant) {
  if (variant % 2 == 1 && window.count(SeenTap::Place::input) == std::ssize(window.taps)) return;
  const Number start = kStartConstants.at(variant / 2);
  if (start > traits(window.plan.type).lowest)
    start_from(window, constant_in(window.plan.type, start));
}

/// Lets 0 compete in the taps that `is_filled` picks by their place.
template <class IsFilled>
void fill_with_zeros(SeenWindow& window, IsFilled is_filled) {
  for (SeenTap& tap : window.taps) {
    if (is_filled(tap.place)) tap = {0, SeenTap::kAnyIndex, tap.place};
  }
}

bool reads_nan(const SeenTap& tap) { return tap.is_read && std::isnan(tap.value); }

/// Keeps only the taps that are greatest under `key`.
template <class Key>
void compare_by(SeenWindow& window, Key key) {
  Number greatest = -kInfinity;
  for (const SeenTap& tap : window.taps) {
    if (tap.is_read) greatest = std::fmax(greatest, key(tap.value));
  }
  for (SeenTap& tap : window.taps) {
    if (key(tap.value) < greatest) tap.is_read = false;
  }
}

}  // namespace

std::vector<Cause> maximum_causes() {
  using enum Cause::Scope;
  return {
      {.name = "zero-padding",
       .sentence = "pads a maximum with zeros",
       .scope = maximum,
       .needs = Cause::Needs::border,
       .variants = 2,
       .read =
           [](SeenWindow& window, int variant) {
             fill_with_zeros(window, [&](SeenTap::Place place) {
               return variant == 0 ? place != SeenTap::Place::input
                                   : place == SeenTap::Place::padding;
             });
           }},
      {.name = "zero-overhang",
       .sentence = "lets ceil overhang, though not padding, take part in a maximum as 0",
       .scope = maximum,
       .needs = Cause::Needs::border,
       .edition = 2,
       .read =
           [](SeenWindow& window, int) {
             fill_with_zeros(
                 window, [](SeenTap::Place place) { return place == SeenTap::Place::overhang; });
           }},
      {.name = "starts-at-zero",
       .sentence = "starts a maximum at 0",
       .scope = maximum,
       .read =
           [](SeenWindow& window, int) {
             if (traits(window.plan.type).lowest < 0) window.taps.push_back({0});
           }},
      {.name = "starts-at-least-positive",
       .sentence = "starts a maximum at the smallest positive number, FLT_MIN, not at -inf",
       .scope = maximum,
       .needs = Cause::Needs::floats,
       .variants = 2,
       .read =
           [](SeenWindow& window, int variant) {
             if (!is_float(window.plan.type)) return;
             const ElementType type = variant == 0 ? window.plan.type : ElementType::f32;
             window.taps.push_back({round_to(window.plan.type, traits(type).smallest_normal)});
           }},
      {.name = "starts-at-lowest-finite",
       .sentence = "starts a maximum at the lowest finite value, which turns -inf finite",
       .scope = maximum,
       .needs = Cause::Needs::floats,
       .variants = 3,
       .read =
           [](SeenWindow& window, int variant) {
             // Variant 2 only fills the padding of a row with that value.
             const Span& row = window.spans.back();
             const bool is_inner = row.first >= 0 && row.first + ((row.count - 1) * row.step) <
                                                         window.plan.axes.back().input;
             if (!is_float(window.plan.type) || (variant == 2 && is_inner)) return;
             const ElementType type = variant == 1 ? ElementType::f32 : window.plan.type;
             start_from(window, round_to(window.plan.type, traits(type).lowest));
           }},
      {.name = "finite-fill",
       .sentence = "starts or pads a maximum with a constant such as -1e30, not with -inf",
       .scope = maximum,
       .variants = 2 * kStartConstants.size(),
       .edition = 2,
       .read = start_from_constant,
       .gives = is_start_constant},
      {.name = "skips-nan",
       .sentence = "skips NaN in a maximum",
       .scope = maximum,
       .needs = Cause::Needs::nan,
       .read =
           [](SeenWindow& window, int) {
             for (SeenTap& tap : window.taps) tap.is_read = tap.is_read && !reads_nan(tap);
           }},
      {.name = "nan-upsets-maximum",
       .sentence = "lets a NaN upset the comparisons of a maximum, so that where it sits decides "
                   "which element wins",
       .scope = maximum,
       .needs = Cause::Needs::nan,
       .read = [](SeenWindow& window,
                  int) { window.picks_any_tap = std::ranges::any_of(window.taps, reads_nan); }},
      {.name = "wrong-signedness",
       .sentence = "compares signed integers as unsigned, or unsigned as signed",
       .scope = maximum,
       .needs = Cause::Needs::integers,
       .read =
           [](SeenWindow& window, int) {
             const ElementTraits& type = traits(window.plan.type);
             if (type.is_float) return;
             const Number middle = (type.lowest + type.highest + 1) / 2;
             compare_by(window, [&](Number value) {
               return value < middle ? value - type.lowest : value - type.highest - 1;
             });
           }},
      {.name = "compares-magnitudes",
       .sentence = "takes the element of the greatest magnitude for the maximum",
       .scope = maximum,
       .edition = 2,
       .read = [](SeenWindow& window,
                  int) { compare_by(window, [](Number value) { return std::abs(value); }); }},
      {.name = "compares-bits",
       .sentence = "compares floats by their bits as integers, which reverses the negative ones",
       .scope = maximum,
       .needs = Cause::Needs::floats,
       .read = [](SeenWindow& window, int) {
         const auto is_positive = [](const SeenTap& tap) {
           return tap.is_read && !std::signbit(tap.value);
         };
         if (is_float(window.plan.type) && std::ranges::none_of(window.taps, is_positive))
           compare_by(window, [](Number value) { return -value; });
       }}};
}

}  // namespace poolcheck
