// Attributes that are ignored, or read as something else.
#include <array>
#include <string_view>
#include <utility>

#include "poolcheck/reference/geometry.hpp"
#include "poolcheck/suites/diagnosis/causes/causes.hpp"
#include "poolcheck/suites/diagnosis/rewriting.hpp"

namespace poolcheck {
namespace {

/// Calls `change` with each axis to change, and all of them as they were.
template <class Change>
void change_given_pads(Case& question, const Plan& plan, Change change) {
  if (modes_of(question).padding != PaddingMode::given || !has_padding(plan)) return;
  std::vector<Axis> axes = plan.axes;
  for (std::size_t i = 0; i < axes.size(); ++i) change(axes[i], i, plan.axes);
  if (axes != plan.axes) set_pads(question, axes);
}

/// The axis whose entry axis `i` gets: the mirrored one, the first, the last, or one of the
/// innermost two for the other.
constexpr int kMixUps = 4;
std::size_t mixed_up(std::size_t i, std::size_t axes, int variant) {
  if (variant == 0) return axes - 1 - i;
  if (variant == 3) return axes < 2 || i + 2 < axes ? i : (2 * axes) - 3 - i;
  return variant == 1 ? 0 : axes - 1;
}

template <std::int64_t Axis::* Field>
void mix_up(Case& question, const Plan& plan, int variant) {
  std::vector<Axis> axes = plan.axes;
  for (std::size_t i = 0; i < axes.size(); ++i)
    axes[i].*Field = plan.axes[mixed_up(i, axes.size(), variant)].*Field;
  if (axes == plan.axes) return;
  // Or torch's default stride would follow the kernel.
  set_field(question, &Axis::stride, axes);
  set_field(question, Field, axes);
}

void mix_up_pads(Case& question, const Plan& plan, int variant) {
  change_given_pads(question, plan, [&](Axis& axis, std::size_t i, const auto& all) {
    const Axis& source = all[mixed_up(i, all.size(), variant)];
    axis.pad_begin = source.pad_begin;
    axis.pad_end = source.pad_end;
  });
}

void misorder_pads(Case& question, const Plan& plan, int variant) {
  change_given_pads(question, plan, [&](Axis& axis, std::size_t i, const auto& all) {
    const std::size_t rank = all.size();
    const auto entry = [&](std::size_t place) {
      const bool is_end = variant == 0 ? place >= rank : place % 2 == 1;
      const Axis& source = all[variant == 0 ? place % rank : place / 2];
      return is_end ? source.pad_end : source.pad_begin;
    };
    axis.pad_begin = entry(variant == 0 ? 2 * i : i);
    axis.pad_end = entry(variant == 0 ? (2 * i) + 1 : rank + i);
  });
}

/// Variant 1 does so only for an empty list, and variant 2 only where there is none.
void take_other_default_stride(Case& question, const Plan& plan, int variant) {
  bool is_empty_list = false;
  for (const char* name : {"stride", "strides"}) {
    const auto given = question.attributes.find(name);
    if (given == question.attributes.end()) continue;
    if (!given->second.items.empty()) return;
    is_empty_list = true;
  }
  if (variant == (is_empty_list ? 2 : 1)) return;
  std::vector<Axis> axes = plan.axes;
  for (Axis& axis : axes) axis.stride = axis.stride == 1 ? axis.kernel : 1;
  set_field(question, &Axis::stride, axes);
}

/// Attributes that may have one value for all axes, and what each is where it has no effect.
constexpr std::array<std::pair<std::string_view, std::int64_t>, 3> kBroadcast{
    {{"stride", 1}, {"padding", 0}, {"dilation", 1}}};

void apply_to_one_axis(Case& question, const Plan& plan, int variant) {
  const auto& [name, neutral] = kBroadcast.at(variant / 2);
  const auto given = question.attributes.find(name);
  if (given == question.attributes.end() || given->second.items.size() != 1) return;
  Shape values(plan.axes.size(), neutral);
  const std::int64_t value = as_integer(given->second.items.front()).value_or(neutral);
  (variant % 2 == 0 ? values.back() : values.front()) = value;
  if (values.size() > 1 && value != neutral) given->second = Attribute::list(values);
}

void ignore_stride(Case& question, const Plan& plan, int variant) {
  std::vector<Axis> axes = plan.axes;
  for (Axis& axis : axes) axis.stride = variant == 0 ? 1 : axis.kernel;
  if (axes != plan.axes) set_field(question, &Axis::stride, axes);
}

void swap_stride_and_dilation(Case& question, const Plan& plan, int /*variant*/) {
  std::vector<Axis> axes = plan.axes;
  for (Axis& axis : axes) std::swap(axis.stride, axis.dilation);
  if (axes == plan.axes || !(takes(question, "dilations") || takes(question, "dilation"))) return;
  set_field(question, &Axis::stride, axes);
  set_field(question, &Axis::dilation, axes);
}

}  // namespace

std::vector<Cause> attribute_causes() {
  return {
      {.name = "ignores-ceil-mode",
       .sentence = "rounds the output size down although the case asks for ceil",
       .respell = [](Case& question, const Plan&, int) { set_ceil(question, false); }},
      {.name = "ignores-dilation",
       .sentence = "ignores the dilation",
       .respell =
           [](Case& question, const Plan&, int) {
             question.attributes.erase("dilations");
             question.attributes.erase("dilation");
           }},
      {.name = "swaps-same-sides",
       .sentence = "puts the odd cell of same padding on the wrong side",
       .respell =
           [](Case& question, const Plan&, int) {
             const PaddingMode padding = modes_of(question).padding;
             if (padding == PaddingMode::same_upper) set_padding(question, PaddingMode::same_lower);
             if (padding == PaddingMode::same_lower) set_padding(question, PaddingMode::same_upper);
           },
       .replan =
           [](Meaning& meaning, int) {
             // An opset with one kind of same padding cannot spell the other.
             if (meaning.modes.is_same() && takes(*meaning.question, "pad_mode")) {
               for (Axis& axis : meaning.plan.axes) std::swap(axis.pad_begin, axis.pad_end);
             }
           }},
      {.name = "rounds-valid-up",
       .sentence = "lets ceil mode round the output size up under VALID padding",
       .respell =
           [](Case& question, const Plan& plan, int) {
             const Modes modes = modes_of(question);
             if (modes.rounds_up && modes.padding == PaddingMode::valid)
               set_pads(question, plan.axes);
           }},
      {.name = "rounds-valid-down",
       .sentence = "ignores ceil mode under VALID padding: follows onnx here",
       .edition = 2,
       .respell =
           [](Case& question, const Plan&, int) {
             if (modes_of(question).padding == PaddingMode::valid) set_ceil(question, false);
           }},
      {.name = "ignores-pads",
       .sentence = "ignores the given pads",
       .respell =
           [](Case& question, const Plan& plan, int) {
             change_given_pads(question, plan, [](Axis& axis, std::size_t, const auto&) {
               axis.pad_begin = axis.pad_end = 0;
             });
           }},
      {.name = "ignores-padding-mode",
       .sentence = "ignores the padding mode, and takes the given pads or none",
       .respell = [](Case& question, const Plan&,
                     int) { set_padding(question, PaddingMode::given); }},
      {.name = "pads-under-valid",
       .sentence = "applies the given pads although the padding mode is VALID",
       .edition = 2,
       .respell =
           [](Case& question, const Plan&, int) {
             if (modes_of(question).padding == PaddingMode::valid)
               set_padding(question, PaddingMode::given);
           }},
      {.name = "symmetric-pads",
       .sentence = "takes one of the two pads of an axis for both: follows torch here",
       .variants = 2,
       .respell =
           [](Case& question, const Plan& plan, int variant) {
             change_given_pads(question, plan, [&](Axis& axis, std::size_t, const auto&) {
               axis.pad_begin = axis.pad_end = variant == 0 ? axis.pad_begin : axis.pad_end;
             });
           }},
      {.name = "ignores-one-pad",
       .sentence = "ignores the given pads at one end",
       .variants = 2,
       .edition = 2,
       .respell =
           [](Case& question, const Plan& plan, int variant) {
             if (takes(question, "padding")) return;
             change_given_pads(question, plan, [&](Axis& axis, std::size_t, const auto&) {
               (variant == 0 ? axis.pad_end : axis.pad_begin) = 0;
             });
           }},
      {.name = "swaps-pads",
       .sentence = "swaps the begin and end pads",
       .respell =
           [](Case& question, const Plan& plan, int) {
             change_given_pads(question, plan, [](Axis& axis, std::size_t, const auto&) {
               std::swap(axis.pad_begin, axis.pad_end);
             });
           }},
      {.name = "misorders-pads",
       .sentence =
           "confuses pads listed as all begins, then all ends, with pads listed axis by axis",
       .variants = 2,
       .respell = misorder_pads},
      {.name = "mixes-kernel-axes",
       .sentence = "takes the kernel size of one axis for another",
       .variants = kMixUps,
       .respell = mix_up<&Axis::kernel>},
      {.name = "mixes-stride-axes",
       .sentence = "takes the stride of one axis for another",
       .variants = kMixUps,
       .respell = mix_up<&Axis::stride>},
      {.name = "mixes-dilation-axes",
       .sentence = "takes the dilation of one axis for another",
       .variants = kMixUps,
       .respell = mix_up<&Axis::dilation>},
      {.name = "mixes-pad-axes",
       .sentence = "takes the pads of one axis for another",
       .variants = kMixUps,
       .respell = mix_up_pads},
      {.name = "wrong-default-stride",
       .sentence = "confuses the default stride of torch, the kernel, with that of the others, 1",
       .variants = 3,
       .fewer_variants = {{1, 1}},
       .respell = take_other_default_stride},
      {.name = "does-not-broadcast",
       .sentence = "applies a stride, padding or dilation that is given once to one axis only",
       .variants = 2 * kBroadcast.size(),
       .edition = 2,
       .respell = apply_to_one_axis},
      {.name = "ignores-stride",
       .sentence = "ignores the stride, and takes 1 or the kernel for it",
       .variants = 2,
       .edition = 2,
       .respell = ignore_stride},
      {.name = "swaps-stride-and-dilation",
       .sentence = "takes the stride for the dilation, and the reverse",
       .edition = 2,
       .respell = swap_stride_and_dilation},
      {.name = "ignores-format",
       .sentence = "reads channels-last data as planar",
       .respell = [](Case& question, const Plan&, int) { question.attributes.erase("format"); }}};
}

}  // namespace poolcheck
