// Wrong output sizes, and wrong automatic padding.
#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "poolcheck/reference/geometry.hpp"
#include "poolcheck/suites/diagnosis/causes/causes.hpp"
#include "poolcheck/suites/diagnosis/rewriting.hpp"

namespace poolcheck {
namespace {

Rounding rounding_of(const Meaning& meaning) {
  const bool is_honoured =
      meaning.modes.padding == PaddingMode::given || meaning.question->opset.family == "openvino";
  return meaning.modes.rounds_up && is_honoured ? Rounding::up : Rounding::down;
}

/// Counts the windows of `like`, and drops a late one unless the variant keeps it.
std::int64_t recount(Axis like, Rounding rounding, bool keeps_late) {
  like.output = window_count(like, rounding);
  const bool drops = rounding == Rounding::up && !keeps_late && late_windows(like) > 0;
  return like.output - (drops ? 1 : 0);
}

/// Calls `change` on each axis that has a kernel and whose size the padding mode does not fix.
template <class Change>
void change_counted_axes(Meaning& meaning, Change change) {
  if (meaning.modes.is_same()) return;
  for (Axis& axis : meaning.plan.axes) {
    if (!axis.adaptive) change(axis);
  }
}

/// All of them; those that start right at the end; those of the last axis; or those of the others.
void keep_late_windows(Meaning& meaning, int variant) {
  if (rounding_of(meaning) != Rounding::up) return;
  change_counted_axes(meaning, [&](Axis& axis) {
    const bool is_last = &axis == &meaning.plan.axes.back();
    const std::int64_t windows = window_count(axis, Rounding::up);
    const bool is_at_end = (axis.output * axis.stride) - axis.pad_begin == axis.input;
    if (variant == 1 && is_at_end) axis.output = std::min(axis.output + 1, windows);
    if (variant == 0 || variant == (is_last ? 2 : 3)) axis.output = windows;
  });
}

/// Variant 0 drops one window at most.
void test_lateness_without_pad(Meaning& meaning, int variant) {
  if (rounding_of(meaning) != Rounding::up) return;
  change_counted_axes(meaning, [&](Axis& axis) {
    const std::int64_t windows = window_count(axis, Rounding::up);
    const std::int64_t timely = divide(axis.input, axis.stride, Rounding::up);
    if (axis.pad_begin > 0 && windows > timely)
      axis.output = std::min(axis.output, variant == 0 ? windows - 1 : timely);
  });
}

/// The variant is how many late windows it then drops: none, one or all.
void add_window_for_ceil(Meaning& meaning, int variant) {
  if (rounding_of(meaning) != Rounding::up) return;
  change_counted_axes(meaning, [&](Axis& axis) {
    if (room(axis) % axis.stride != 0) return;
    const std::int64_t before = std::exchange(axis.output, window_count(axis, Rounding::down) + 1);
    const std::int64_t late = late_windows(axis);
    axis.output -= variant == 2 ? late : std::min<std::int64_t>(late, variant);
    axis.output = std::max(axis.output, before);
  });
}

void size_with_one_pad(Meaning& meaning, int variant) {
  change_counted_axes(meaning, [&](Axis& axis) {
    Axis like = axis;
    const bool omits_end = variant % 2 == 0;
    const std::int64_t lost = omits_end ? axis.pad_end : axis.pad_begin;
    // The windows start where they did.
    like.pad_end -= lost;
    if (lost != 0) axis.output = recount(like, rounding_of(meaning), variant >= 2);
  });
}

void split_padding(Axis& axis, std::int64_t total, const Modes& modes) {
  axis.pad_begin = (modes.padding == PaddingMode::same_lower ? total + 1 : total) / 2;
  axis.pad_end = total - axis.pad_begin;
}

/// What an implementation goes on to do with same padding that is too short.
struct SameSteps {
  bool recounts;  ///< It puts the pads into the usual size formula.
  bool clamps;
  bool honours_ceil = false;
  bool truncates = false;  ///< It rounds a negative quotient toward zero.
};
constexpr std::array<SameSteps, 7> kSameSteps{{{true, true},
                                               {false, true},
                                               {true, false},
                                               {false, false},
                                               {true, true, true},
                                               {true, false, true},
                                               {true, false, true, true}}};

void pad_for_undilated_kernel(Meaning& meaning, int variant) {
  if (!meaning.modes.is_same() || !has_dilation(meaning.plan)) return;
  const SameSteps& steps = kSameSteps.at(variant);
  const bool rounds_up = meaning.modes.rounds_up && steps.honours_ceil;
  for (Axis& axis : meaning.plan.axes) {
    Axis undilated = axis;
    undilated.dilation = 1;
    const std::int64_t total = same_padding(undilated);
    split_padding(axis, steps.clamps ? std::max<std::int64_t>(total, 0) : total, meaning.modes);
    const bool goes_up = rounds_up || (steps.truncates && room(axis) < 0);
    if (steps.recounts)
      axis.output = recount(axis, goes_up ? Rounding::up : Rounding::down, !rounds_up);
  }
}

void size_in_float32(Meaning& meaning, int variant) {
  for (Axis& axis : meaning.plan.axes) {
    if (axis.adaptive || axis.input < (1 << 23)) continue;
    const auto quotient = [&](std::int64_t dividend) {
      return static_cast<float>(dividend) / static_cast<float>(axis.stride);
    };
    float size = std::ceil(quotient(meaning.modes.is_same() ? axis.input : room(axis) + 1));
    if (variant == 1 && !meaning.modes.is_same()) {
      const float windows = quotient(room(axis)) + 1;
      size = rounding_of(meaning) == Rounding::up ? std::ceil(windows) : std::floor(windows);
    }
    axis.output = static_cast<std::int64_t>(size);
  }
}

}  // namespace

std::vector<Cause> size_causes() {
  return {
      {.name = "keeps-late-window",
       .sentence = "keeps a ceil window that starts past the input: follows openvino:1 here",
       .variants = 4,
       .fewer_variants = {{1, 1}},
       .replan = keep_late_windows},
      {.name = "drops-late-window",
       .sentence = "drops a ceil window that starts past the input: follows torch here",
       .variants = 3,
       .replan =
           [](Meaning& meaning, int variant) {
             if (!meaning.modes.rounds_up) return;
             change_counted_axes(meaning, [&](Axis& axis) {
               Axis like = axis;
               like.output = window_count(axis, rounding_of(meaning));
               // A converter that pads the tensor first makes the end pad part of the input.
               like.input += variant == 2 ? axis.pad_end : 0;
               like.output -= std::min(late_windows(like), variant == 1 ? like.output : 1);
               axis.output = std::min(axis.output, like.output);
             });
           }},
      {.name = "drops-every-late-window",
       .sentence = "drops every ceil window that starts past the input, and not just the last",
       .edition = 2,
       .replan =
           [](Meaning& meaning, int) {
             change_counted_axes(meaning, [&](Axis& axis) {
               if (axis.output < window_count(axis, rounding_of(meaning)))
                 axis.output -= late_windows(axis);
             });
           }},
      {.name = "drops-padded-window",
       .sentence = "drops a window that starts in the end pad, even without ceil mode",
       .variants = 2,
       .replan =
           [](Meaning& meaning, int variant) {
             if (meaning.modes.rounds_up) return;
             change_counted_axes(meaning, [&](Axis& axis) {
               axis.output -= std::min(late_windows(axis), variant == 0 ? 1 : axis.output);
             });
           }},
      {.name = "late-test-ignores-pad",
       .sentence = "leaves the begin pad out when it asks whether the last ceil window starts past "
                   "the input",
       .variants = 2,
       .fewer_variants = {{1, 1}},
       .replan = test_lateness_without_pad},
      {.name = "ceil-adds-window",
       .sentence = "rounds up by adding a window, even where the last one fits exactly",
       .variants = 3,
       .edition = 2,
       .replan = add_window_for_ceil},
      {.name = "size-counts-one-pad",
       .sentence = "counts only one of the two pads of an axis in the output size",
       .variants = 4,
       .edition = 2,
       .replan = size_with_one_pad},
      {.name = "always-rounds-up",
       .sentence = "rounds the output size up although the case does not ask for ceil",
       .variants = 2,
       .replan =
           [](Meaning& meaning, int variant) {
             if (rounding_of(meaning) == Rounding::up) return;
             change_counted_axes(meaning, [&](Axis& axis) {
               axis.output = recount(axis, Rounding::up, variant == 1);
             });
           }},
      {.name = "size-ignores-dilation",
       .sentence = "leaves the dilation out of the output size",
       .variants = 2,
       .replan =
           [](Meaning& meaning, int variant) {
             change_counted_axes(meaning, [&](Axis& axis) {
               Axis like = axis;
               like.dilation = 1;
               if (like != axis) axis.output = recount(like, rounding_of(meaning), variant == 1);
             });
           }},
      {.name = "extent-too-long",
       .sentence = "takes a window to span kernel * dilation, not (kernel - 1) * dilation + 1",
       .variants = 2,
       .replan =
           [](Meaning& meaning, int variant) {
             for (Axis& axis : meaning.plan.axes) {
               Axis like = axis;
               like.kernel *= std::exchange(like.dilation, 1);
               if (like == axis) continue;
               if (meaning.modes.is_same()) {
                 split_padding(axis, std::max<std::int64_t>(same_padding(like), 0), meaning.modes);
               } else {
                 axis.output = recount(like, rounding_of(meaning), variant == 1);
               }
             }
           }},
      {.name = "same-ignores-dilation",
       .sentence = "works out same padding from the kernel without its dilation",
       .variants = kSameSteps.size(),
       .replan = pad_for_undilated_kernel},
      {.name = "same-rounds-down",
       .sentence = "gives floor(input / stride) windows under same padding",
       .variants = 2,
       .replan =
           [](Meaning& meaning, int variant) {
             if (!meaning.modes.is_same()) return;
             for (Axis& axis : meaning.plan.axes) {
               axis.output = axis.input / axis.stride;
               const std::int64_t span = ((axis.output - 1) * axis.stride) + extent(axis);
               if (variant == 1)
                 split_padding(axis, std::max<std::int64_t>(span - axis.input, 0), meaning.modes);
             }
           }},
      {.name = "same-rounds-up",
       .sentence = "lets ceil mode add a window under same padding",
       .replan =
           [](Meaning& meaning, int) {
             // ceil_torch drops that window again.
             if (!meaning.modes.is_same() || !meaning.modes.rounds_up ||
                 word_of(*meaning.question, "rounding_type") == "ceil_torch")
               return;
             for (Axis& axis : meaning.plan.axes) {
               if (same_padding(axis) < 0) ++axis.output;
             }
           }},
      {.name = "same-pads-whole-kernel",
       .sentence = "pads by the window's extent less 1 under same padding, whatever the stride",
       .replan =
           [](Meaning& meaning, int) {
             if (!meaning.modes.is_same()) return;
             for (Axis& axis : meaning.plan.axes)
               split_padding(axis, extent(axis) - 1, meaning.modes);
           }},
      {.name = "same-drops-odd-cell",
       .sentence = "puts half of same padding at each end, and so loses the odd cell",
       .edition = 2,
       .replan =
           [](Meaning& meaning, int) {
             if (!meaning.modes.is_same()) return;
             for (Axis& axis : meaning.plan.axes) {
               axis.pad_begin = axis.pad_end = std::max<std::int64_t>(same_padding(axis), 0) / 2;
               axis.output = window_count(axis, Rounding::down);
             }
           }},
      {.name = "negative-same-padding",
       .sentence = "does not clamp negative same padding to 0, and so shifts the windows",
       .variants = 3,
       .replan =
           [](Meaning& meaning, int variant) {
             if (!meaning.modes.is_same()) return;
             for (Axis& axis : meaning.plan.axes) {
               const std::int64_t total = same_padding(axis);
               if (total >= 0) continue;
               const bool is_lower = meaning.modes.padding == PaddingMode::same_lower;
               const std::int64_t half =
                   variant == 0 ? divide(total, 2, Rounding::down) : total / 2;
               const std::int64_t rest = variant == 2 ? (total + 1) / 2 : total - half;
               axis.pad_begin = is_lower ? rest : half;
             }
           }},
      {.name = "makes-up-window",
       .sentence = "gives a window where the size formula gives none, as by rounding a negative "
                   "quotient toward zero",
       .variants = 2,
       .replan =
           [](Meaning& meaning, int variant) {
             for (Axis& axis : meaning.plan.axes) {
               if (!axis.adaptive && room(axis) < 0 && axis.input > 0)
                 axis.output =
                     std::max(axis.output, (variant == 0 ? room(axis) / axis.stride : 0) + 1);
             }
           }},
      {.name = "float32-size",
       .sentence = "works out the output size in float32, which is inexact above 2^24",
       .variants = 2,
       .replan = size_in_float32}};
}

}  // namespace poolcheck
