#include <array>
#include <cmath>
#include <cstdint>
#include <utility>

#include "poolcheck/generators/situation_facts.hpp"
#include "poolcheck/generators/situations.hpp"

namespace poolcheck {
namespace {

bool has_tail(std::int64_t length) { return length > 8 && length % 8 != 0; }
bool is_blocked(std::int64_t length) { return length > 0 && length % 8 == 0; }
bool counts_padding(const Plan& plan) {
  const Divisor::Count count = plan.divisor.count;
  return !plan.axes.front().adaptive &&
         (count == Divisor::Count::padded_taps || count == Divisor::Count::all_taps);
}

using Facts = const SituationFacts&;
using Needs = Situation::Needs;
constexpr bool kPlain = true;

// What each of these implies and excludes is in possibilities.cpp.
constexpr auto kSituationTable = std::to_array<Situation>({
      // Padding and rounding
      {"padding", "a window has a tap on padding", "with padding", [](Facts f) { return f.padded; },
       Needs::windows},
      {"begin-pad", "an axis has a pad before its input", "with a pad at the beginning",
       [](Facts f) { return f.most.pad_begin > 0; }},
      {"end-pad", "an axis has a pad after its input", "with a pad at the end",
       [](Facts f) { return f.most.pad_end > 0; }},
      {"uneven-pads", "the two pads of an axis differ", "with uneven pads",
       [](Facts f) { return f.uneven_pads; }},
      {"wide-pad", "a pad is as long as the kernel, or longer", "with a pad of a kernel or more",
       [](Facts f) { return f.wide_pad; }},
      {"same-padding", "the padding mode is one of the SAME modes", "with same padding",
       [](Facts f) { return f.modes.is_same(); }},
      {"same-lower", "the padding mode is SAME_LOWER", "with SAME_LOWER",
       [](Facts f) { return f.modes.padding == PaddingMode::same_lower; }},
      {"negative-same-padding", "the windows of a SAME mode leave input over",
       "where same padding is negative", [](Facts f) { return f.negative_same; }},
      {"valid-padding", "the padding mode is VALID", "with valid padding",
       [](Facts f) { return f.modes.padding == PaddingMode::valid; }},
      {"ceil-rounding", "the attributes ask to round the number of windows up",
       "with ceil rounding", [](Facts f) { return f.modes.rounds_up; }},
      {"overhang", "a window has a tap past the end pad", "with overhang",
       [](Facts f) { return f.overhang; }, Needs::windows},
      {"late-window", "a window starts past the input, or is dropped for that",
       "with a late window", [](Facts f) { return f.late_window; }},
      {"empty-window", "a maximum of no element, or a divisor of 0", "with an empty window",
       [](Facts f) { return f.undefined; }, Needs::windows},
      {"oversized-window", "a window is longer than the padded input",
       "with a window longer than the padded input", [](Facts f) { return f.oversized; }},
      // Windows
      {"dilation", "a window has gaps between its taps", "with dilation",
       [](Facts f) { return f.dilation; }},
      {"dilations-left-out", "the operator takes dilations, and the case gives none",
       "with dilations left out",
       [](Facts f) { return f.leaves_out("dilations") || f.leaves_out("dilation"); }, Needs::plan,
       kPlain},
      {"strides-left-out", "the operator takes strides, and the case gives none",
       "with strides left out",
       [](Facts f) { return f.leaves_out("strides") || f.leaves_out("stride"); }, Needs::plan,
       kPlain},
      {"stride", "a stride is above 1", "with a stride above 1",
       [](Facts f) { return f.most.stride > 1; }},
      {"overlap", "neighbouring windows overlap", "with overlapping windows",
       [](Facts f) { return f.overlap; }},
      {"skipped-input", "the stride is longer than the window",
       "with a stride longer than the window", [](Facts f) { return f.skips; }},
      {"leftover-input", "the last window ends before the input does",
       "with input past the last window", [](Facts f) { return f.leftover; }},
      {"unequal-axes", "two axes differ in kernel, stride, dilation or pads",
       "where the axes have different windows", [](Facts f) { return f.unequal_axes; }},
      {"kernel-2-stride-2", "every axis has kernel 2 and stride 2, undilated",
       "with kernel 2 at stride 2",
       [](Facts f) { return f.square_kernel == 2 && f.square_stride == 2; }},
      {"kernel-3-stride-2", "every axis has kernel 3 and stride 2, undilated",
       "with kernel 3 at stride 2",
       [](Facts f) { return f.square_kernel == 3 && f.square_stride == 2; }},
      {"kernel-3-stride-1", "every axis has kernel 3 and stride 1, undilated",
       "with kernel 3 at stride 1",
       [](Facts f) { return f.square_kernel == 3 && f.square_stride == 1; }},
      {"upsampling", "an adaptive output is longer than its input",
       "with an output longer than the input", [](Facts f) { return f.upsamples; }},
      {"uneven-windows", "an adaptive output size does not divide its input",
       "where the output size does not divide the input", [](Facts f) { return f.uneven_windows; }},
      {"one-window", "each plane has a single window", "with one window a plane",
       [](Facts f) { return f.windows == 1; }, Needs::plan, kPlain},
      {"several-windows", "each plane has more than one window", "with several windows",
       [](Facts f) { return f.windows > 1; }},
      {"empty-output", "the output has no element", "with an empty output",
       [](Facts f) { return f.windows == 0 || f.plan.batch == 0 || f.plan.channels == 0; }},
      {"multi-pass-window", "a window has more than 9 taps", "with more than 9 taps",
       [](Facts f) { return f.taps > 9; }},
      {"window-above-64", "a window has more than 64 taps", "with more than 64 taps",
       [](Facts f) { return f.taps > 64; }},
      {"large-window", "a window has more than 255 taps", "with more than 255 taps",
       [](Facts f) { return f.taps > 255; }},
      {"long-kernel", "a kernel is above 127 on one axis", "with a kernel above 127",
       [](Facts f) { return f.most.kernel > 127; }},
      {"long-stride", "a stride is above 127", "with a stride above 127",
       [](Facts f) { return f.most.stride > 127; }},
      {"long-dilation", "a dilation is above 127", "with a dilation above 127",
       [](Facts f) { return f.most.dilation > 127; }},
      {"long-pad", "a pad is above 127", "with a pad above 127",
       [](Facts f) { return f.most.pad_begin > 127 || f.most.pad_end > 127; }},
      // Shape
      {"one-axis", "there is one spatial axis", "with one spatial axis",
       [](Facts f) { return f.rank() == 1; }, Needs::plan, kPlain},
      {"two-axes", "there are two spatial axes", "with two spatial axes",
       [](Facts f) { return f.rank() == 2; }},
      {"three-axes", "there are three spatial axes", "with three spatial axes",
       [](Facts f) { return f.rank() == 3; }},
      {"many-axes", "there are more than three spatial axes", "with more than three spatial axes",
       [](Facts f) { return f.rank() > 3; }},
      {"channels-last", "the attributes put the channels last", "with channels last",
       [](Facts f) { return f.plan.layout == Layout::channels_last; }},
      {"unbatched", "the input has no batch axis", "without a batch axis",
       [](Facts f) { return !f.plan.has_batch_axis; }, Needs::plan, kPlain},
      {"several-batches", "N is above 1", "with several batches",
       [](Facts f) { return f.plan.batch > 1; }},
      {"many-batches", "N is above 3", "with more than 3 batches",
       [](Facts f) { return f.plan.batch > 3; }},
      {"several-channels", "C is above 1", "with several channels",
       [](Facts f) { return f.plan.channels > 1; }},
      {"many-channels", "C is above 16", "with more than 16 channels",
       [](Facts f) { return f.plan.channels > 16; }},
      {"channels-above-64", "C is above 64", "with more than 64 channels",
       [](Facts f) { return f.plan.channels > 64; }},
      {"channels-above-256", "C is above 256", "with more than 256 channels",
       [](Facts f) { return f.plan.channels > 256; }},
      {"channel-tail", "C is above 8, and no multiple of 8", "with channels past a multiple of 8",
       [](Facts f) { return has_tail(f.plan.channels); }},
      {"channel-blocks", "C is a multiple of 8", "with a multiple of 8 channels",
       [](Facts f) { return is_blocked(f.plan.channels); }},
      {"wide-rows", "the last axis has more than 16 windows", "with more than 16 windows in a row",
       [](Facts f) { return f.row() > 16; }},
      {"rows-above-64", "the last axis has more than 64 windows",
       "with more than 64 windows in a row", [](Facts f) { return f.row() > 64; }},
      {"rows-above-256", "the last axis has more than 256 windows",
       "with more than 256 windows in a row", [](Facts f) { return f.row() > 256; }},
      {"row-tail", "the windows of the last axis are above 8, and no multiple of 8",
       "with windows past a multiple of 8 in a row", [](Facts f) { return has_tail(f.row()); }},
      {"row-blocks", "the windows of the last axis are a multiple of 8",
       "with a multiple of 8 windows in a row", [](Facts f) { return is_blocked(f.row()); }},
      {"many-rows", "an axis before the last has more than 16 windows",
       "with more than 16 rows of windows", [](Facts f) { return f.most_outer_windows > 16; }},
      {"long-axis", "a spatial axis has more than 255 elements", "with an axis above 255",
       [](Facts f) { return f.most.input > 255; }},
      {"large-plane", "a plane has more than 127 elements", "with planes of more than 127 elements",
       [](Facts f) { return f.plane > 127; }},
      {"plane-above-255", "a plane has more than 255 elements",
       "with planes of more than 255 elements", [](Facts f) { return f.plane > 255; }},
      {"plane-above-32767", "a plane has more than 32,767 elements",
       "with planes of more than 32,767 elements", [](Facts f) { return f.plane > INT16_MAX; }},
      {"plane-above-65535", "a plane has more than 65,535 elements",
       "with planes of more than 65,535 elements", [](Facts f) { return f.plane > UINT16_MAX; }},
      {"tensor-above-32767", "the input has more than 32,767 elements",
       "with more than 32,767 elements",
       [](Facts f) { return f.question.input.size() > INT16_MAX; }},
      {"tensor-above-65535", "the input has more than 65,535 elements",
       "with more than 65,535 elements",
       [](Facts f) { return f.question.input.size() > UINT16_MAX; }},
      {"huge-size", "an axis, or an adaptive one's input times its output, is above 2^24",
       "with sizes above 2^24", [](Facts f) { return f.inexact_size; }},
      // Indices, divisors and powers
      {"indices", "indices are asked for", "with indices",
       [](Facts f) { return f.plan.indices.has_value(); }},
      {"column-major-indices", "indices are asked for in column-major order",
       "with column-major indices", [](Facts f) { return f.plan.indices && f.modes.column_major; }},
      {"i32-indices", "indices are asked for as i32", "with i32 indices",
       [](Facts f) { return f.plan.indices && f.plan.indices->type == ElementType::i32; }},
      {"i64-indices", "indices are asked for as i64", "with i64 indices",
       [](Facts f) { return f.plan.indices && f.plan.indices->type == ElementType::i64; },
       Needs::plan, kPlain},
      {"index-axis", "`axis` leaves the batch, or more, out of the indices",
       "with indices from a later axis",
       [](Facts f) {
         return f.plan.indices && f.version.has("axis") && f.plan.indices->batch_step == 0;
       }},
      {"counted-padding", "the attributes count padding in the divisor",
       "where padding counts in the divisor", [](Facts f) { return counts_padding(f.plan); }},
      {"divisor-override", "the attributes fix the divisor", "with a fixed divisor",
       [](Facts f) {
         return f.version.has("divisor_override") && f.plan.divisor.count == Divisor::Count::fixed;
       }},
      {"divisor-minus-one", "the divisor is fixed at -1", "with a divisor of -1",
       [](Facts f) {
         return f.plan.divisor.count == Divisor::Count::fixed && f.plan.divisor.value == -1;
       }},
      {"odd-p", "an Lp pool has an odd p", "with an odd p",
       [](Facts f) { return f.plan.p != 2 && std::abs(std::fmod(f.plan.p, 2)) == 1; }},
      {"fractional-p", "an Lp pool has a p that is no whole number", "with a fractional p",
       [](Facts f) { return f.plan.p != std::trunc(f.plan.p); }},
      {"negative-p", "an Lp pool has a p below 0", "with a negative p",
       [](Facts f) { return f.plan.p < 0; }},
      {"infinite-p", "an Lp pool has p = inf", "with p = inf",
       [](Facts f) { return f.infinite_p; }},
      // Values
      {"16-bit-floats", "the elements are f16 or bf16", "with 16-bit floats",
       [](Facts f) { return traits(f.plan.type).bytes == 2; }},
      {"8-bit-integers", "the elements are i8 or u8", "with 8-bit integers",
       [](Facts f) { return traits(f.plan.type).bytes == 1; }},
      {"wide-integers", "the elements are i32 or i64", "with i32 or i64",
       [](Facts f) { return f.plan.type == ElementType::i32 || f.plan.type == ElementType::i64; }},
      {"tie", "several elements of a window are greatest", "with a tie",
       [](Facts f) { return f.tied; }, Needs::windows},
      {"both-zeros", "0 and -0 tie for a maximum", "where 0 and -0 tie",
       [](Facts f) { return f.both_zeros; }, Needs::windows},
      {"all-negative-window", "a maximum is below 0", "with an all-negative window",
       [](Facts f) { return f.negative_maximum; }, Needs::windows},
      {"least-maximum", "a maximum is -inf or the lowest integer",
       "where a maximum is the least value", [](Facts f) { return f.least_maximum; },
       Needs::windows},
      {"large-sum", "an 8-bit or f16 average, times its window's size, overflows 16 bits",
       "where a sum overflows 16 bits", [](Facts f) { return f.large_sum; }, Needs::windows},
      {"negative-value", "the input has a value below 0", "with a negative value",
       [](Facts f) { return f.negative; }, Needs::values},
      {"nan", "the input has a NaN", "with a NaN", [](Facts f) { return f.nan; }, Needs::values},
      {"infinity", "the input has an infinity", "with an infinity",
       [](Facts f) { return f.infinity; }, Needs::values},
      {"subnormal", "the input has a subnormal", "with a subnormal",
       [](Facts f) { return f.subnormal; }, Needs::values},
      {"range-end", "the input has the lowest or highest finite value of its type",
       "with a value at an end of its type's range", [](Facts f) { return f.range_end; },
       Needs::values},
      {"beyond-f32", "the input has a value that f32 cannot hold",
       "with a value that f32 cannot hold", [](Facts f) { return f.beyond_f32; }, Needs::values}});
static_assert(kSituationTable.size() <= SituationSet().size());

constexpr auto kEveryPlace = std::make_index_sequence<kSituationTable.size()>();

template <std::size_t Place>
bool numbered_situation_occurs(Expectation& expectation) {
  return occurs_in(situations()[Place], expectation);
}

template <std::size_t... Places>
std::vector<Situation> with_occurs(std::index_sequence<Places...> /*all*/) {
  std::vector<Situation> table(kSituationTable.begin(), kSituationTable.end());
  ((table[Places].occurs = numbered_situation_occurs<Places>), ...);
  return table;
}

/// Unrolled, so that each test is a few instructions in place of a call.
template <std::size_t... Places>
[[gnu::flatten]] SituationSet those_that_hold(Facts facts, std::index_sequence<Places...> /*all*/) {
  std::array<std::uint64_t, (sizeof...(Places) / 64) + 1> words{};
  const auto test = [&]<std::size_t Place>() {
    constexpr auto kHolds = kSituationTable[Place].holds;
    words[Place / 64] |= std::uint64_t{kHolds(facts)} << (Place % 64);
  };
  (test.template operator()<Places>(), ...);
  SituationSet found;
  for (std::size_t word = 0; word < words.size(); ++word)
    found |= SituationSet(words[word]) << (64 * word);
  return found;
}

}  // namespace

const std::vector<Situation>& situations() {
  static const auto kSituations = with_occurs(kEveryPlace);
  return kSituations;
}

SituationSet situations_of(const SituationFacts& facts) {
  return those_that_hold(facts, kEveryPlace);
}

}  // namespace poolcheck
