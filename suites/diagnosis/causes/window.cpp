// The right number of windows, over the wrong elements.
#include <algorithm>
#include <cmath>
#include <utility>

#include "poolcheck/reference/geometry.hpp"
#include "poolcheck/suites/diagnosis/causes/causes.hpp"

namespace poolcheck {
namespace {

void round_adaptive_bounds(Span& span, const Axis& axis, std::int64_t window, int variant) {
  if (!axis.adaptive) return;
  const auto bound = [&](std::int64_t number) {
    const std::int64_t scaled = number * axis.input;
    if (variant == 3) return ((2 * scaled) + axis.output) / (2 * axis.output);
    return divide(scaled, axis.output, variant == 2 ? Rounding::up : Rounding::down);
  };
  span.first = bound(window);
  span.count = std::max<std::int64_t>(bound(window + 1) - span.first, variant == 1 ? 1 : 0);
}

void use_fixed_kernel(Span& span, const Axis& axis, std::int64_t window, int variant) {
  if (!axis.adaptive) return;
  const std::int64_t stride = std::max<std::int64_t>(axis.input / axis.output, variant % 2);
  span.first = window * stride;
  span.count =
      variant < 2 ? std::max<std::int64_t>(axis.input - ((axis.output - 1) * stride), 1) : stride;
}

void bound_in_float32(Span& span, const Axis& axis, std::int64_t window, int variant) {
  if (!axis.adaptive) return;
  const auto real = [](std::int64_t size) { return static_cast<float>(size); };
  const auto bound = [&](std::int64_t number) {
    return variant == 0 ? real(number * axis.input) / real(axis.output)
                        : real(number) * (real(axis.input) / real(axis.output));
  };
  span.first = static_cast<std::int64_t>(std::floor(bound(window)));
  span.count = static_cast<std::int64_t>(std::ceil(bound(window + 1))) - span.first;
}

void use_one_length(Span& span, const Axis& axis, std::int64_t /*window*/, int variant) {
  if (!axis.adaptive) return;
  const Rounding rounding = variant == 0 ? Rounding::up : Rounding::down;
  span.count = std::max<std::int64_t>(divide(axis.input, axis.output, rounding), 1);
}

void end_past_floor(Span& span, const Axis& axis, std::int64_t window, int /*variant*/) {
  if (!axis.adaptive) return;
  span.count = std::min(((window + 1) * axis.input / axis.output) + 1, axis.input) - span.first;
}

/// At the near end, the far one or both; or, in variant 3, only back into the padded input.
void slide_inside(Span& span, const Axis& axis, std::int64_t /*window*/, int variant) {
  if (axis.adaptive) return;
  const bool is_padded = variant == 3;
  if (variant != 0)
    span.first = std::min(span.first, axis.input + (is_padded ? axis.pad_end : 0) - extent(axis));
  if (variant != 1) span.first = std::max(span.first, is_padded ? -axis.pad_begin : 0);
}

/// Reads each tap off the input from the position that `move` gives it.
template <class Move>
void read_instead(SeenWindow& window, Move move) {
  if (window.count(SeenTap::Place::input) == std::ssize(window.taps)) return;
  Shape position;
  window.for_each_tap([&](SeenTap& tap, const Shape& own) {
    if (tap.place == SeenTap::Place::input) return;
    position = own;
    for (std::size_t i = 0; i < position.size(); ++i) move(position[i], window.plan.axes[i].input);
    const std::int64_t offset = window.offset_of(position);
    tap.is_read = offset >= 0 && offset < window.question.input.size();
    if (tap.is_read) tap.value = window.question.input.at(offset);
  });
}

}  // namespace

std::vector<Cause> window_causes() {
  return {
      {.name = "taps-ignore-dilation",
       .sentence = "sizes the output for the dilation, but reads adjacent elements",
       .replan =
           [](Meaning& meaning, int) {
             for (Axis& axis : meaning.plan.axes) axis.dilation = 1;
           }},
      {.name = "reads-dilation-gaps",
       .sentence = "reads the elements between the taps of a dilated window too",
       .replan =
           [](Meaning& meaning, int) {
             for (Axis& axis : meaning.plan.axes) {
               axis.kernel = extent(axis);
               axis.dilation = 1;
             }
           }},
      {.name = "windows-ignore-pad",
       .sentence =
           "sizes the output for the begin pad, but starts the windows at the first element",
       .replan =
           [](Meaning& meaning, int) {
             for (Axis& axis : meaning.plan.axes) axis.pad_end += std::exchange(axis.pad_begin, 0);
           }},
      {.name = "splits-overhang",
       .sentence = "shares ceil overhang between both ends, which moves every window",
       .replan =
           [](Meaning& meaning, int) {
             for (Axis& axis : meaning.plan.axes) {
               if (!has_overhang(axis)) continue;
               const std::int64_t half = (((axis.output - 1) * axis.stride) - room(axis)) / 2;
               axis.pad_begin += half;
             }
           }},
      {.name = "clamps-dilated-start",
       .sentence = "clamps the start of a dilated window to 0, which puts its taps out of step",
       .needs = Cause::Needs::dilation,
       .respan =
           [](Span& span, const Axis&, std::int64_t, int) {
             if (span.first >= 0 || span.step == 1) return;
             const std::int64_t last = span.first + ((span.count - 1) * span.step);
             const std::int64_t kept = last < 0 ? 0 : (last / span.step) + 1;
             span.first = (kept - span.count) * span.step;
           }},
      {.name = "slides-window-inside",
       .sentence = "slides a window that reaches past the input back inside, instead of cutting it",
       .needs = Cause::Needs::border,
       .variants = 4,
       .fewer_variants = {{1, 3}},
       .respan = slide_inside},
      {.name = "misses-last-tap",
       .sentence = "leaves the last element out of each window",
       .read =
           [](SeenWindow& window, int) {
             const auto last = std::ranges::find(window.taps.rbegin(), window.taps.rend(), true,
                                                 &SeenTap::is_read);
             if (window.count(SeenTap::Place::input) > 1 && last != window.taps.rend())
               last->is_read = false;
           }},
      {.name = "repeats-edge",
       .sentence = "pads by repeating the elements at the edge",
       .scope = Cause::Scope::sums,
       .needs = Cause::Needs::border,
       .read =
           [](SeenWindow& window, int) {
             read_instead(window, [](std::int64_t& position, std::int64_t size) {
               position = std::max<std::int64_t>(std::min(position, size - 1), 0);
             });
           }},
      {.name = "reads-next-row",
       .sentence = "reads the neighbouring row or plane in place of padding",
       .needs = Cause::Needs::border,
       .read = [](SeenWindow& window,
                  int) { read_instead(window, [](std::int64_t&, std::int64_t) {}); }},
      {.name = "disjoint-adaptive-windows",
       .sentence = "rounds both ends of an adaptive window the same way, so that none overlap",
       .needs = Cause::Needs::adaptive,
       .variants = 4,
       .respan = round_adaptive_bounds},
      {.name = "fixed-adaptive-kernel",
       .sentence = "turns an adaptive pool into one with a fixed kernel and stride",
       .needs = Cause::Needs::adaptive,
       .variants = 4,
       .respan = use_fixed_kernel},
      {.name = "equal-adaptive-windows",
       .sentence = "starts adaptive windows in the right places, but gives them all one length",
       .needs = Cause::Needs::adaptive,
       .variants = 2,
       .edition = 2,
       .respan = use_one_length},
      {.name = "adaptive-end-past-floor",
       .sentence = "rounds the end of an adaptive window up by adding 1, even where it is whole",
       .needs = Cause::Needs::adaptive,
       .edition = 2,
       .respan = end_past_floor},
      {.name = "float32-adaptive-bounds",
       .sentence = "works out the ends of adaptive windows in float32",
       .needs = Cause::Needs::adaptive,
       .variants = 2,
       .respan = bound_in_float32}};
}

}  // namespace poolcheck
