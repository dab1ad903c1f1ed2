#include <fmt/format.h>

#include <algorithm>

#include "poolcheck/reference/common_rules.hpp"
#include "poolcheck/reference/families/families.hpp"
#include "poolcheck/reference/geometry.hpp"
#include "poolcheck/reference/lowerer.hpp"

namespace poolcheck {
namespace {

std::vector<OperatorVersion> openvino_operators() {
  using enum ElementType;
  const std::vector floats{f64, f32, f16, bf16};
  const std::vector all(kElementTypes.begin(), kElementTypes.end());
  const auto window = [](std::vector<std::string> more) {
    more.insert(more.begin(),
                {"kernel", "strides", "pads_begin", "pads_end", "rounding_type", "auto_pad"});
    return more;
  };
  const auto max_8 = window({"dilations", "index_element_type", "axis"});
  return {{"MaxPool", 1, all, window({})},
          {"MaxPool", 8, all, max_8, true},
          {"MaxPool", 14, all, max_8, true},
          {"AvgPool", 1, all, window({"exclude-pad"})},
          {"AvgPool", 14, all, window({"exclude-pad"})},
          {"AvgPool", 16, all, window({"exclude-pad", "dilations"})},
          {"AdaptiveMaxPool", 8, floats, {"output_shape", "index_element_type"}, true},
          {"AdaptiveAvgPool", 8, floats, {"output_shape"}}};
}

std::vector<Rule> openvino_rules() {
  using enum Standing;
  const std::string text = "OpenVINO operation specifications";
  const std::string runtime = "OpenVINO 2026.4, CPU plugin";
  std::vector<Rule> own{
      {"rank", stated, "The input is N, C and one to three spatial axes.", text},
      {"empty-input", settled, "N and C are at least 1.", runtime},
      {"empty-axis",
       open,
       "A spatial axis of the input, or an adaptive output size, can be 0.",
       text + ": silent",
       "all",
       {"the usual rules apply", "the case is refused"}},
      {"mandatory-attributes",
       open,
       "The text requires pads_begin, pads_end and exclude-pad, but its examples and the runtime "
       "do without.",
       text + "; " + runtime,
       "MaxPool, AvgPool",
       {"pads are 0 and exclude-pad is true", "the case is refused"}},
      {"window-fits", settled, "A window is no longer than the padded input, under any rounding.",
       runtime},
      {"wide-pads", settled, "With exclude-pad, each pad is shorter than the window.", runtime,
       "AvgPool"},
      {"output-size", stated,
       "An axis has floor((input + pads - extent) / stride) + 1 windows, where extent is "
       "(kernel - 1) * dilation + 1.",
       text},
      {"dilation", stated,
       "The taps of a window lie a dilation apart, and the gaps count for nothing.", text,
       "MaxPool from 8, AvgPool from 16"},
      {"ceil", stated,
       "ceil and ceil_torch round the number of windows up. Plain ceil drops none, even if it "
       "starts past the input.",
       text},
      {"late-window", stated,
       "ceil_torch drops the last window, and no other, if it starts at or past the end of the "
       "input.",
       text, "MaxPool and AvgPool from 14"},
      {"valid-padding", settled, "valid ignores the given pads, and honours rounding_type.",
       runtime + "; the specification's worked example"},
      {"same-padding", settled,
       "same_upper and same_lower give ceil(input / stride) windows under any rounding, and pad by "
       "what they need, never less than 0. The odd cell goes last for same_upper and first for "
       "same_lower.",
       runtime},
      adaptive_window_rule(stated, text, "AdaptiveMaxPool, AdaptiveAvgPool"),
      {"divisor", stated,
       "With exclude-pad an average divides by its taps on the input, and without it by all its "
       "taps.",
       text},
      {"overhang-divisor",
       open,
       "Without exclude-pad, taps past the end pad may count in the divisor or not. A window of "
       "nothing else gives 0, or under the second reading has a divisor of 0.",
       text + ": silent; " + runtime,
       "AvgPool",
       {"counted if any axis has a pad", "not counted"}},
      {"integer-average", settled,
       "An average of integers is rounded to the nearest. A tie goes to even, or either way if the "
       "divisor is no power of two.",
       runtime, "AvgPool"},
      {"index", stated,
       "An index is the row-major position of a maximum of its window in the unpadded input: in "
       "the whole tensor for MaxPool, and in one plane for AdaptiveMaxPool. Its type is "
       "index_element_type.",
       text, "from 8"},
      {"index-axis", settled, "MaxPool numbers its indices over the dimensions from axis on.",
       text + "; " + runtime, "MaxPool from 8"},
      nan_index_rule(text)};
  return with_common_rules("openvino", text, with_window_rules(text, std::move(own)));
}

void read_indices(Lowerer& lowerer, Plan& plan, std::int64_t first_dimension) {
  const bool is_narrow = lowerer.choice("index_element_type", {"i64", "i32"}, kAnyCase) == "i32";
  if (!lowerer.question().indices) return;
  plan.indices = row_major_numbering(plan, first_dimension);
  plan.indices->type = is_narrow ? ElementType::i32 : ElementType::i64;
  lowerer.indices_follow("index");
}

void lower_openvino_adaptive(Lowerer& lowerer, Plan plan) {
  lowerer.require("output_shape");
  const auto sizes = lowerer.list("output_shape", plan.axes.size(), 0);
  for (std::size_t i = 0; i < sizes.size(); ++i) {
    plan.axes[i].output = sizes[i];
    // Along an empty axis, plain windows are as empty as adaptive ones.
    plan.axes[i].adaptive = plan.axes[i].input > 0;
    if (sizes[i] == 0) lowerer.allow_refusal("empty-axis");
  }
  read_indices(lowerer, plan, 2);
  follow_adaptive_rule(lowerer, plan);
  lowerer.set_principal(std::move(plan));
}

void read_openvino_windows(const Lowerer& lowerer, Plan& plan) {
  const std::size_t rank = plan.axes.size();
  lowerer.require("kernel");
  lowerer.require("strides");
  const auto kernel = lowerer.list("kernel", rank, 1);
  const auto strides = lowerer.list("strides", rank, 1);
  const auto dilations = lowerer.list("dilations", rank, 1);
  const auto begins = lowerer.list("pads_begin", rank, 0);
  const auto ends = lowerer.list("pads_end", rank, 0);
  for (std::size_t i = 0; i < rank; ++i) {
    plan.axes[i] = {plan.axes[i].input, 0, kernel[i], strides[i], dilations[i], begins[i], ends[i]};
  }
}

void count_openvino_windows(Lowerer& lowerer, Plan& plan) {
  const std::string_view auto_pad =
      lowerer.choice("auto_pad", {"explicit", "valid", "same_upper", "same_lower"}, kAnyCase);
  const std::string_view rounding =
      lowerer.choice("rounding_type", {"floor", "ceil", "ceil_torch"}, kAnyCase);
  if (rounding == "ceil_torch" && lowerer.version().since < 14) {
    throw RuleBroken("attributes", "rounding_type ceil_torch needs version 14");
  }
  const bool is_same = auto_pad.starts_with("same");
  bool drops_window = false;
  for (Axis& axis : plan.axes) {
    if (auto_pad == "valid") axis.pad_begin = axis.pad_end = 0;
    if (is_same) pad_to_same(axis, auto_pad == "same_upper" ? OddPad::end : OddPad::begin);
    if (room(axis) < 0) {
      throw RuleBroken(
          "window-fits",
          fmt::format("a window of extent {} is longer than the padded input", extent(axis)));
    }
    if (is_same) continue;
    axis.output = window_count(axis, rounding == "floor" ? Rounding::down : Rounding::up);
    if (rounding == "ceil_torch" && late_windows(axis) > 0) {
      --axis.output;
      drops_window = true;
    }
  }

  follow_window_rules(lowerer, plan);
  if (rounding != "floor") lowerer.shape_follows("ceil");
  if (drops_window) lowerer.shape_follows("late-window");
  if (auto_pad != "explicit") {
    lowerer.shape_follows(is_same ? "same-padding" : "valid-padding");
    lowerer.values_follow(is_same ? "same-padding" : "valid-padding");
  }
}

void lower_openvino_maximum(Lowerer& lowerer, Plan plan) {
  const std::int64_t rank = std::ssize(lowerer.shape());
  const std::int64_t axis = lowerer.integer("axis", 0);
  if (axis < -rank || axis >= rank) {
    throw RuleBroken("attributes", fmt::format("axis must lie between {} and {}", -rank, rank - 1));
  }
  read_indices(lowerer, plan, axis < 0 ? axis + rank : axis);
  if (axis != 0) lowerer.indices_follow("index-axis");
  lowerer.set_principal(std::move(plan));
}

void lower_openvino_average(Lowerer& lowerer, Plan plan) {
  plan.integer_rounding = IntegerRounding::half_to_even;
  if (!is_float(plan.type)) lowerer.values_follow("integer-average");
  if (lowerer.find("exclude-pad") == nullptr) lowerer.allow_refusal("mandatory-attributes");
  if (lowerer.flag("exclude-pad", true)) {
    for (const Axis& axis : plan.axes) {
      if (std::max(axis.pad_begin, axis.pad_end) >= extent(axis)) {
        throw RuleBroken("wide-pads", "with exclude-pad, each pad must be shorter than the window");
      }
    }
    return lowerer.set_principal(std::move(plan));
  }
  // The text and the runtime agree that a window with no real element gives 0 here.
  plan.divisor = {has_padding(plan) ? Divisor::Count::all_taps : Divisor::Count::padded_taps, 1,
                  true};
  lowerer.set_principal(std::move(plan));
  lowerer.overhang_follows("overhang-divisor");
  lowerer.add_readings("overhang-divisor", [](Plan& other, std::size_t /*reading*/) {
    const bool has_late_window = std::ranges::any_of(other.axes, late_windows);
    if (has_overhang(other) && (has_padding(other) || has_late_window))
      other.divisor = {Divisor::Count::padded_taps};
  });
}

void lower_openvino(Lowerer& lowerer) {
  if (lowerer.shape().size() < 3 || lowerer.shape().size() > 5) {
    throw RuleBroken("rank", "the input needs a batch, a channel and one to three spatial axes");
  }
  Plan plan = lowerer.start_plan();
  if (plan.batch == 0 || plan.channels == 0)
    throw RuleBroken("empty-input", "N and C must be at least 1");
  if (lowerer.question().input.size() == 0) lowerer.allow_refusal("empty-axis");
  const bool is_average = lowerer.version().op.ends_with("AvgPool");
  if (is_average) {
    plan.reduction = Reduction::average;
    plan.divisor.count = Divisor::Count::real_taps;
  }
  if (lowerer.version().has("output_shape"))
    return lower_openvino_adaptive(lowerer, std::move(plan));

  read_openvino_windows(lowerer, plan);
  count_openvino_windows(lowerer, plan);
  if (lowerer.find("pads_begin") == nullptr || lowerer.find("pads_end") == nullptr) {
    lowerer.allow_refusal("mandatory-attributes");
  }
  (is_average ? lower_openvino_average : lower_openvino_maximum)(lowerer, std::move(plan));
}

}  // namespace

Family openvino_family() {
  return {"openvino",    "OpenVINO IR operation sets", 17, openvino_operators(), openvino_rules(),
          lower_openvino};
}

}  // namespace poolcheck
