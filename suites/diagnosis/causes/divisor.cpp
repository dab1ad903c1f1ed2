// What an average is divided by, and how an integer quotient is rounded.
#include <algorithm>
#include <array>
#include <cmath>

#include "poolcheck/reference/geometry.hpp"
#include "poolcheck/suites/diagnosis/causes/causes.hpp"
#include "poolcheck/suites/diagnosis/rewriting.hpp"

namespace poolcheck {
namespace {

using Count = Divisor::Count;

template <Count From, Count To>
void recount_divisor(Meaning& meaning, int /*variant*/) {
  if (meaning.plan.divisor.count == From) meaning.plan.divisor.count = To;
}

/// The pads are all begins, then all ends, and it looks for the end pad of axis i at 2i + 1.
void cut_at_wrong_end_pad(SeenWindow& window, int /*variant*/) {
  const std::vector<Axis>& axes = window.plan.axes;
  if (window.question.opset.family != "onnx" || axes.size() < 2) return;
  const auto end_pad = [&](const Axis& axis) {
    // A plan has no negative end pad, but the attributes that it was resolved from do.
    const bool is_negative =
        axis.pad_end == 0 && same_padding(axis) < 0 && modes_of(window.question).is_same();
    return is_negative ? same_padding(axis) - axis.pad_begin : axis.pad_end;
  };
  Shape cuts;
  for (std::size_t i = 0; i < axes.size(); ++i) {
    const std::size_t entry = (2 * i) + 1;
    cuts.push_back(axes[i].input + (entry < axes.size() ? axes[entry].pad_begin
                                                        : end_pad(axes[entry - axes.size()])));
  }
  const bool counts_padding = window.plan.divisor.count != Count::real_taps;
  window.divisor = 0;
  window.for_each_tap([&](SeenTap& tap, const Shape& position) {
    const bool is_before_cut = std::ranges::equal(position, cuts, std::less());
    tap.is_read = tap.is_read && is_before_cut;
    if (tap.is_read || (counts_padding && is_before_cut)) ++window.divisor;
  });
}

void count_gaps(SeenWindow& window, int /*variant*/) {
  const Count count = window.plan.divisor.count;
  if (count == Count::fixed || !has_dilation(window.plan)) return;
  window.divisor = 1;
  for (std::size_t i = 0; i < window.spans.size(); ++i) {
    const Axis& axis = window.plan.axes[i];
    std::int64_t first = window.spans[i].first;
    std::int64_t end = first + extent(axis);
    if (count == Count::real_taps) first = std::max<std::int64_t>(first, 0);
    if (count != Count::all_taps)
      end = std::min(end, axis.input + (count == Count::real_taps ? 0 : axis.pad_end));
    window.divisor *= std::max<std::int64_t>(end - first, 0);
  }
}

/// Variant 0 leaves the end pad out, and variant 1 the begin pad.
void count_one_pad(SeenWindow& window, int variant) {
  if (window.plan.divisor.count != Count::padded_taps) return;
  window.divisor = 1;
  for (std::size_t i = 0; i < window.spans.size(); ++i) {
    const Axis& axis = window.plan.axes[i];
    const Span& span = window.spans[i];
    window.divisor *= variant == 0
                          ? span.taps_before(axis.input)
                          : span.taps_before(axis.input + axis.pad_end) - span.taps_before(0);
  }
}

/// The first axis or the last, and in variants 2 and 3 that one's count stands for each of them.
void count_wrong_axes(SeenWindow& window, int variant) {
  const std::size_t axes = window.spans.size();
  if (window.plan.divisor.count == Count::fixed || axes < 2) return;
  const std::size_t chosen = variant % 2 == 0 ? 0 : axes - 1;
  std::int64_t divisor = 1;
  for (std::size_t i = 0; i < axes; ++i) {
    if (variant < 2 && i == chosen) continue;
    if (__builtin_mul_overflow(divisor, window.counted_taps(variant < 2 ? i : chosen), &divisor))
      return;
  }
  window.divisor = divisor;
}

constexpr int kRoundings = 5;

/// In the later half of the variants the sum has wrapped around, as the opsets allow.
void round_otherwise(Reduced& reduced, const SeenWindow& window, int variant) {
  if (is_float(window.plan.type) || window.divisor == 0) return;
  Number sum = 0;
  for (const SeenTap& tap : window.taps) sum += tap.is_read ? tap.value : 0;
  const Number quotient = sum / static_cast<Number>(window.divisor);
  const Number wrapped = reduced.expectation.alternative;
  const bool wraps = variant >= kRoundings && !std::isnan(wrapped) && wrapped != reduced.value;
  if (wraps) reduced.value = wrapped;
  // Past this the quotient has too few digits left to tell the roundings apart.
  if (wraps || std::abs(sum) > 0x1p52L) {
    reduced.expectation.values = {reduced.value - 1, reduced.value + 1};
    return;
  }
  reduced.value = std::array{std::trunc(quotient), std::floor(quotient), std::round(quotient),
                             std::floor(quotient + 0.5L), std::nearbyint(quotient)}
                      .at(variant % kRoundings);
  reduced.expectation.values = {reduced.value, reduced.value};
}

}  // namespace

std::vector<Cause> divisor_causes() {
  using enum Cause::Scope;
  return {
      {.name = "counts-overhang",
       .sentence = "counts ceil overhang in the divisor",
       .scope = average,
       .replan = recount_divisor<Count::padded_taps, Count::all_taps>},
      {.name = "counts-padding",
       .sentence = "counts padding in the divisor although the case excludes it",
       .scope = average,
       .replan = recount_divisor<Count::real_taps, Count::padded_taps>},
      {.name = "divides-by-kernel",
       .sentence = "always divides by the whole kernel",
       .scope = average,
       .replan =
           [](Meaning& meaning, int) {
             Count& count = meaning.plan.divisor.count;
             if (count != Count::fixed) count = Count::all_taps;
           }},
      {.name = "omits-padding",
       .sentence = "leaves padding out of the divisor although the case counts it",
       .scope = average,
       .replan =
           [](Meaning& meaning, int) {
             Divisor& divisor = meaning.plan.divisor;
             if (divisor.count != Count::fixed) divisor = {Count::real_taps};
           }},
      {.name = "counts-one-pad",
       .sentence = "counts the padding of only one end in the divisor",
       .scope = average,
       .needs = Cause::Needs::border,
       .variants = 2,
       .edition = 2,
       .read = count_one_pad},
      {.name = "inverts-pad-counting",
       .sentence = "counts padding in the divisor exactly when the case says not to",
       .scope = average,
       .variants = 2,
       .replan =
           [](Meaning& meaning, int variant) {
             Divisor& divisor = meaning.plan.divisor;
             const Count counted = variant == 0 ? Count::padded_taps : Count::all_taps;
             if (divisor.count != Count::fixed)
               divisor = {divisor.count == Count::real_taps ? counted : Count::real_taps};
           }},
      {.name = "wrong-end-pad-in-divisor",
       .sentence =
           "takes the end pad of axis i from pads[2i + 1] when it counts the taps of an average",
       .scope = average,
       .needs = Cause::Needs::border,
       .read = cut_at_wrong_end_pad},
      {.name = "counts-dilation-gaps",
       .sentence = "counts the gaps of a dilated window in the divisor",
       .scope = average,
       .needs = Cause::Needs::dilation,
       .read = count_gaps},
      {.name = "ignores-divisor-override",
       .sentence = "ignores divisor_override",
       .scope = average,
       .respell = [](Case& question, const Plan&,
                     int) { question.attributes.erase("divisor_override"); }},
      {.name = "does-not-divide",
       .sentence = "gives the sum of a window, or its norm, without dividing it",
       .scope = sums,
       .replan = [](Meaning& meaning, int) { meaning.plan.divisor = {}; }},
      {.name = "divisor-of-wrong-axes",
       .sentence = "leaves an axis out of the divisor, or takes the window to be square",
       .scope = average,
       .variants = 4,
       .edition = 2,
       .read = count_wrong_axes},
      {.name = "wrong-integer-rounding",
       .sentence = "rounds an integer average in another way than the opset does",
       .scope = average,
       .needs = Cause::Needs::integers,
       .variants = 2 * kRoundings,
       .fewer_variants = {{1, kRoundings}},
       .write = round_otherwise}};
}

}  // namespace poolcheck
