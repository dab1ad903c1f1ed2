// How the position of a maximum is numbered.
#include <algorithm>
#include <array>
#include <cmath>

#include "poolcheck/reference/geometry.hpp"
#include "poolcheck/suites/diagnosis/causes/causes.hpp"
#include "poolcheck/suites/diagnosis/rewriting.hpp"

namespace poolcheck {
namespace {

void renumber(Plan& plan, IndexNumbering numbering) {
  numbering.type = plan.indices->type;
  plan.indices = std::move(numbering);
}

/// Variant 0 widens the rows by the padding, and variant 1 only shifts the positions.
void number_padded_input(SeenWindow& window, int variant) {
  if (!has_padding(window.plan)) return;
  IndexNumbering numbering = *window.plan.indices;
  if (variant == 0) {
    Plan padded = window.plan;
    for (Axis& axis : padded.axes) axis.input += axis.pad_begin + axis.pad_end;
    const std::int64_t dimensions = (numbering.batch_step != 0 ? 1 : 0) +
                                    (numbering.channel_step != 0 ? 1 : 0) +
                                    std::ranges::count_if(numbering.axis_steps, std::identity());
    numbering = row_major_numbering(padded, std::ssize(padded.axes) + 2 - dimensions);
  }
  window.for_each_tap([&](SeenTap& tap, const Shape& position) {
    tap.index = (window.batch * numbering.batch_step) + (window.channel * numbering.channel_step);
    for (std::size_t i = 0; i < position.size(); ++i)
      tap.index += (position[i] + window.plan.axes[i].pad_begin) * numbering.axis_steps[i];
  });
}

/// It counts from the start of the window, or in variant 1 from the first tap on the input.
void number_without_dilation(SeenWindow& window, int variant) {
  if (!has_dilation(window.plan)) return;
  window.for_each_tap([&](SeenTap& tap, const Shape& position) {
    for (std::size_t i = 0; i < position.size() && tap.index != SeenTap::kAnyIndex; ++i) {
      const Span& span = window.spans[i];
      const std::int64_t offset =
          position[i] - span.first - (variant * span.taps_before(0) * span.step);
      tap.index += ((offset / span.step) - offset) * window.plan.indices->axis_steps[i];
    }
  });
}

/// Variant 0 takes the output's sizes, and variant 1 the size of the axis itself for the next
/// one's.
void number_with_wrong_rows(Meaning& meaning, int variant) {
  const std::vector<Axis>& axes = meaning.plan.axes;
  Shape& steps = meaning.plan.indices->axis_steps;
  if (meaning.modes.column_major || std::ranges::count(steps, 0) > 0) return;
  for (std::size_t i = axes.size() - 1; i-- > 0;)
    steps[i] = steps[i + 1] * (variant == 0 ? axes[i + 1].output : axes[i].input);
}

void number_column_major(Meaning& meaning, int /*variant*/) {
  std::int64_t step = 1;
  for (std::size_t i = 0; i < meaning.plan.axes.size(); ++i) {
    meaning.plan.indices->axis_steps[i] = step;
    step *= meaning.plan.axes[i].input;
  }
}

void number_channels_last(Meaning& meaning, int /*variant*/) {
  IndexNumbering& numbering = *meaning.plan.indices;
  for (std::int64_t& step : numbering.axis_steps) step *= meaning.plan.channels;
  numbering.channel_step = 1;
}

void narrow_index(SeenWindow& window, int variant) {
  for (SeenTap& tap : window.taps) {
    if (tap.index == SeenTap::kAnyIndex) continue;
    tap.index = std::array<std::int64_t, 4>{static_cast<std::uint8_t>(tap.index),
                                            static_cast<std::int8_t>(tap.index),
                                            static_cast<std::uint16_t>(tap.index),
                                            static_cast<std::int16_t>(tap.index)}
                    .at(variant);
  }
}

void leave_index_unset(SeenWindow& window, int /*variant*/) {
  const auto exceeds_start = [&](const SeenTap& tap) {
    return tap.is_read && tap.value > traits(window.plan.type).lowest;
  };
  if (std::ranges::any_of(window.taps, exceeds_start)) return;
  for (SeenTap& tap : window.taps) tap.index = SeenTap::kAnyIndex;
}

}  // namespace

std::vector<Cause> index_causes() {
  using enum Cause::Scope;
  return {
      {.name = "indices-per-plane",
       .sentence = "numbers indices per plane: follows torch here",
       .scope = indices,
       .replan =
           [](Meaning& meaning, int) {
             IndexNumbering& numbering = *meaning.plan.indices;
             numbering.batch_step = numbering.channel_step = 0;
           }},
      {.name = "indices-per-image",
       .sentence = "leaves the batch out of the indices",
       .scope = indices,
       .replan = [](Meaning& meaning, int) { meaning.plan.indices->batch_step = 0; }},
      {.name = "indices-over-tensor",
       .sentence = "numbers indices over the whole tensor: follows onnx here",
       .scope = indices,
       .replan =
           [](Meaning& meaning, int) {
             if (meaning.plan.indices->batch_step == 0)
               renumber(meaning.plan, row_major_numbering(meaning.plan, 0));
           }},
      {.name = "ignores-storage-order",
       .sentence = "ignores storage_order, and numbers indices row-major",
       .scope = indices,
       .respell = [](Case& question, const Plan&,
                     int) { question.attributes.erase("storage_order"); }},
      {.name = "transposes-indices",
       .sentence = "transposes the tensor of indices for storage_order, instead of renumbering it",
       .scope = indices,
       .respell = [](Case& question, const Plan&,
                     int) { question.attributes.erase("storage_order"); },
       .replan =
           [](Meaning& meaning, int) {
             meaning.transposes_indices = modes_of(*meaning.question).column_major;
           }},
      {.name = "column-major-indices",
       .sentence = "numbers indices column-major although the case does not ask for it",
       .scope = indices,
       .replan = number_column_major},
      {.name = "channels-last-indices",
       .sentence = "numbers indices in channels-last order",
       .scope = indices,
       .replan = number_channels_last},
      {.name = "indices-count-padding",
       .sentence = "numbers indices in the padded input",
       .scope = indices,
       .needs = Cause::Needs::border,
       .variants = 2,
       .read = number_padded_input},
      {.name = "indices-within-window",
       .sentence = "numbers indices within their window",
       .scope = indices,
       .read =
           [](SeenWindow& window, int) {
             std::int64_t number = 0;
             window.for_each_tap([&](SeenTap& tap, const Shape&) { tap.index = number++; });
           }},
      {.name = "indices-ignore-dilation",
       .sentence = "leaves the dilation out when it turns the number of a tap into an index",
       .scope = indices,
       .needs = Cause::Needs::dilation,
       .variants = 2,
       .edition = 2,
       .read = number_without_dilation},
      {.name = "indices-wrong-row-length",
       .sentence = "numbers indices with the output's width, or with the height, as a row's length",
       .scope = indices,
       .variants = 2,
       .edition = 2,
       .replan = number_with_wrong_rows},
      {.name = "indices-from-one",
       .sentence = "counts indices from 1",
       .scope = indices,
       .edition = 2,
       .read =
           [](SeenWindow& window, int) {
             for (SeenTap& tap : window.taps) tap.index += tap.index == SeenTap::kAnyIndex ? 0 : 1;
           }},
      {.name = "narrow-indices",
       .sentence = "keeps indices in 8 or 16 bits, where they wrap around",
       .scope = indices,
       .variants = 4,
       .read = narrow_index},
      {.name = "indices-in-element-type",
       .sentence = "rounds indices to the type of the elements",
       .scope = indices,
       .needs = Cause::Needs::floats_16,
       .read =
           [](SeenWindow& window, int) {
             if (!is_float(window.plan.type)) return;
             for (SeenTap& tap : window.taps) {
               const Number rounded = round_to(window.plan.type, tap.index);
               tap.index =
                   std::isfinite(rounded) ? static_cast<std::int64_t>(rounded) : SeenTap::kAnyIndex;
             }
           }},
      {.name = "unset-index",
       .sentence = "never sets the index of a window in which nothing exceeds the lowest value of "
                   "the type",
       .scope = indices,
       .read = leave_index_unset},
      {.name = "index-misses-nan",
       .sentence = "lets a NaN win a maximum, but does not give its index",
       .scope = indices,
       .needs = Cause::Needs::nan,
       .edition = 2,
       .read =
           [](SeenWindow& window, int) {
             for (SeenTap& tap : window.taps) {
               if (std::isnan(tap.value)) tap.index = SeenTap::kAnyIndex;
             }
           }},
      {.name = "ignores-index-type",
       .sentence = "gives indices of the other integer type",
       .scope = indices,
       .replan =
           [](Meaning& meaning, int) {
             ElementType& type = meaning.plan.indices->type;
             type = type == ElementType::i64 ? ElementType::i32 : ElementType::i64;
           }},
      {.name = "no-indices",
       .sentence = "gives no indices",
       .scope = indices,
       .replan = [](Meaning& meaning, int) { meaning.plan.indices.reset(); }}};
}

}  // namespace poolcheck
