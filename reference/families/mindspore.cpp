#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "poolcheck/reference/common_rules.hpp"
#include "poolcheck/reference/families/families.hpp"
#include "poolcheck/reference/geometry.hpp"
#include "poolcheck/reference/lowerer.hpp"

namespace poolcheck {
namespace {

constexpr std::int64_t kWidestPad = 50;

std::vector<OperatorVersion> mindspore_operators() {
  using enum ElementType;
  const std::vector<std::string> attributes{"kernel_size", "strides",    "pad_mode",
                                            "pad",         "round_mode", "format"};
  return {{"MaxPool", 0, {f64, f32, f16}, attributes}, {"AvgPool", 0, {f64, f32, f16}, attributes}};
}

std::vector<Rule> mindspore_rules() {
  using enum Standing;
  const std::string text = "MindSpore operator documentation";
  const std::string harmony = "MindSpore source in OpenHarmony 3.2";
  const std::string lite = "MindSpore Lite source";
  std::vector<Rule> own{
      {"rank", stated,
       "The input is NCHW or NHWC, as format says, with a height and a width of at least 1.", text},
      {"empty-input",
       open,
       "N or C can be 0.",
       text + ": silent",
       "all",
       {"an empty tensor", "the case is refused"}},
      {"leading-entries",
       open,
       "Of four entries in kernel_size or strides, the last two are height and width in either "
       "format. The first two should be 1.",
       harmony,
       "all",
       {"other values there are ignored", "the case is refused"}},
      {"output-size", settled,
       "VALID gives ceil((input - kernel + 1) / stride) windows, at least 1, and ignores pad and "
       "round_mode.",
       harmony},
      {"same-padding", settled,
       "SAME gives ceil(input / stride) windows, ignores pad and round_mode, and pads by what the "
       "windows need, never less than 0. The odd cell goes to the bottom or right.",
       harmony + "; " + lite},
      {"explicit-padding", settled,
       "PAD takes pad as top, bottom, left, right, each from 0 to 50, and gives "
       "floor((input + pads - kernel) / stride) + 1 windows, raised to 1.",
       lite},
      {"round-mode", settled, "With PAD, CEIL rounds the number of windows up, and drops none.",
       lite},
      {"divisor", settled, "An average divides by its taps on the input.", lite}};
  return with_common_rules("mindspore", text, with_window_rules(text, std::move(own)));
}

std::array<std::int64_t, 2> height_and_width(Lowerer& lowerer, std::string_view name) {
  const Attribute* attribute = lowerer.find(name);
  if (attribute == nullptr) return {1, 1};
  const auto entries = lowerer.integers(name, 1);
  if (!attribute->is_list) return {entries[0], entries[0]};
  if (entries.size() == 2) return {entries[0], entries[1]};
  if (entries.size() != 4)
    throw RuleBroken("attributes", fmt::format("{} must be [h, w] or [1, 1, h, w]", name));
  if (entries[0] != 1 || entries[1] != 1) lowerer.allow_refusal("leading-entries");
  return {entries[2], entries[3]};
}

void pad_explicitly(Axis& axis, std::int64_t begin, std::int64_t end, Rounding rounding) {
  if (std::max(begin, end) > kWidestPad) {
    throw RuleBroken("explicit-padding", fmt::format("a pad must be at most {}", kWidestPad));
  }
  axis.pad_begin = begin;
  axis.pad_end = end;
  axis.output = std::max<std::int64_t>(window_count(axis, rounding), 1);
}

void lower_mindspore(Lowerer& lowerer) {
  if (lowerer.shape().size() != 4) throw RuleBroken("rank", "the input must have rank 4");
  const bool is_planar = lowerer.choice("format", {"NCHW", "NHWC"}, kAnyCase) == "NCHW";
  const std::string_view pad_mode = lowerer.choice("pad_mode", {"VALID", "SAME", "PAD"}, kAnyCase);
  const bool rounds_up = lowerer.choice("round_mode", {"FLOOR", "CEIL"}, kAnyCase) == "CEIL";
  const auto kernel = height_and_width(lowerer, "kernel_size");
  const auto strides = height_and_width(lowerer, "strides");
  const auto pads = lowerer.list("pad", 4, 0);

  Plan plan = lowerer.start_plan(is_planar ? Layout::planar : Layout::channels_last);
  for (std::size_t i = 0; i < 2; ++i) {
    Axis& axis = plan.axes[i];
    if (axis.input == 0) throw RuleBroken("rank", "the height and the width must be at least 1");
    axis.kernel = kernel[i];
    axis.stride = strides[i];
    if (pad_mode == "SAME") {
      pad_to_same(axis, OddPad::end);
    } else if (pad_mode == "PAD") {
      pad_explicitly(axis, pads[2 * i], pads[(2 * i) + 1],
                     rounds_up ? Rounding::up : Rounding::down);
    } else {
      axis.output = divide(axis.input - axis.kernel + 1, axis.stride, Rounding::up);
      if (axis.output < 1) throw RuleBroken("output-size", "the kernel is longer than the input");
    }
  }
  if (lowerer.version().op == "AvgPool") {
    plan.reduction = Reduction::average;
    plan.divisor.count = Divisor::Count::real_taps;
  }

  if (lowerer.question().input.size() == 0) lowerer.allow_refusal("empty-input");
  lowerer.shape_follows("output-size");
  if (pad_mode == "SAME") lowerer.values_follow("same-padding");
  if (pad_mode != "VALID")
    lowerer.shape_follows(pad_mode == "SAME" ? "same-padding" : "explicit-padding");
  if (pad_mode == "PAD" && rounds_up) lowerer.shape_follows("round-mode");
  lowerer.set_principal(std::move(plan));
}

}  // namespace

Family mindspore_family() {
  return {"mindspore",
          "MindSpore's AvgPool and MaxPool primitives, from their source",
          0,
          mindspore_operators(),
          mindspore_rules(),
          lower_mindspore};
}

}  // namespace poolcheck
