#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "poolcheck/reference/common_rules.hpp"
#include "poolcheck/reference/families/families.hpp"
#include "poolcheck/reference/geometry.hpp"
#include "poolcheck/reference/lowerer.hpp"

namespace poolcheck {
namespace {

std::vector<OperatorVersion> onnx_operators() {
  using enum ElementType;
  const std::vector floats{f64, f32, f16};
  const std::vector all_floats{f64, f32, f16, bf16};
  const auto window = [](std::vector<std::string> more) {
    more.insert(more.begin(), {"kernel_shape", "strides", "pads", "auto_pad"});
    return more;
  };
  const auto max_10 = window({"storage_order", "ceil_mode", "dilations"});
  const auto average_10 = window({"count_include_pad", "ceil_mode"});
  const auto average_19 = window({"count_include_pad", "ceil_mode", "dilations"});
  const auto lp_18 = window({"p", "ceil_mode", "dilations"});
  return {{"MaxPool", 1, floats, window({})},
          {"MaxPool", 8, floats, window({"storage_order"}), true},
          {"MaxPool", 10, floats, max_10, true},
          {"MaxPool", 11, floats, max_10, true},
          {"MaxPool", 12, {f64, f32, f16, i8, u8}, max_10, true},
          {"MaxPool", 22, {f64, f32, f16, bf16, i8, u8}, max_10, true},
          {"AveragePool", 1, floats, window({})},
          {"AveragePool", 7, floats, window({"count_include_pad"})},
          {"AveragePool", 10, floats, average_10},
          {"AveragePool", 11, floats, average_10},
          {"AveragePool", 19, floats, average_19},
          {"AveragePool", 22, all_floats, average_19},
          {"LpPool", 1, floats, window({"p"})},
          {"LpPool", 2, floats, window({"p"})},
          {"LpPool", 11, floats, window({"p"})},
          {"LpPool", 18, floats, lp_18},
          {"LpPool", 22, all_floats, lp_18},
          {"GlobalMaxPool", 1, floats},
          {"GlobalMaxPool", 22, all_floats},
          {"GlobalAveragePool", 1, floats},
          {"GlobalAveragePool", 22, all_floats},
          {"GlobalLpPool", 1, floats, {"p"}},
          {"GlobalLpPool", 2, floats, {"p"}},
          {"GlobalLpPool", 22, all_floats, {"p"}}};
}

std::vector<Rule> onnx_rules() {
  using enum Standing;
  const std::string text = "ONNX operator specification";
  std::vector<Rule> own{
      {"rank", stated, "The input is N, C and at least one spatial axis.", text},
      {"pads-with-auto-pad", stated, "pads may not accompany an auto_pad other than NOTSET.", text},
      {"output-size", stated,
       "An axis has floor((input + pads - extent) / stride) + 1 windows, where extent is "
       "(kernel - 1) * dilation + 1. A negative number makes the case invalid.",
       text},
      {"global", stated, "A global pool has one window over each whole plane, and keeps the rank.",
       text},
      {"dilation", stated,
       "The taps of a window lie a dilation apart, and the gaps count for nothing.", text,
       "MaxPool from 10, LpPool from 18, AveragePool from 19"},
      {"ceil-mode", stated,
       "With ceil_mode and explicit pads, the number of windows is rounded up.", text,
       "MaxPool and AveragePool from 10, LpPool from 18"},
      {"valid-padding", stated,
       "VALID pads nothing and gives floor((input - extent) / stride) + 1 windows, whatever "
       "ceil_mode says.",
       text + ", apart from a misprint in AveragePool-11"},
      {"same-padding", stated,
       "SAME gives ceil(input / stride) windows, whatever ceil_mode says, and pads by what they "
       "need, dilation included. The odd cell goes last for SAME_UPPER and first for SAME_LOWER.",
       text + ", apart from a misprint in AveragePool-11"},
      {"negative-same-padding",
       open,
       "Where SAME's windows leave input over, its padding is negative, and the text neither "
       "clamps nor halves it.",
       text + ": silent",
       "all",
       {"clamped to 0", "windows shift inwards, the smaller half rounded down",
        "windows shift inwards, the smaller half rounded toward zero",
        "windows shift inwards, the first pad rounded toward zero"}},
      {"late-window", stated,
       "Under ceil_mode, a window that would start at or past the end of the input is dropped.",
       text, "MaxPool-22, AveragePool-22"},
      {"several-late-windows",
       open,
       "Where a wide end pad holds several late windows, the text drops them all and ONNX's shape "
       "inference only one.",
       text + " and shape inference",
       "MaxPool-22, AveragePool-22",
       {"all are dropped", "only the last is dropped"}},
      {"unstated-late-window",
       open,
       "Under ceil_mode, the formula keeps a window that starts at or past the end of the input, "
       "though it holds no element and runtimes drop it.",
       text + ": contradicts ONNX's own code",
       "MaxPool and AveragePool 10 to 21, LpPool from 18",
       {"all are dropped", "only the last is dropped", "they are kept"}},
      {"empty-output",
       open,
       "The size formula can give exactly 0 windows.",
       text + ": silent",
       "all",
       {"an empty tensor", "the case is refused"}},
      {"empty-input",
       open,
       "An input can have an axis of size 0.",
       text + ": silent",
       "all",
       {"the usual rules apply", "the case is refused"}},
      {"divisor", stated,
       "An average divides by its taps on the input. With count_include_pad, taps on padding count "
       "too, whether pads or SAME put it there.",
       text},
      {"overhang-divisor", settled,
       "Taps past the end pad never count in a divisor, even with count_include_pad.",
       "ONNX backend test averagepool_3d_dilations_large_count_include_pad_is_1_ceil_mode_is_True, "
       "as stored in ONNX 1.18 to 1.22",
       "AveragePool-22"},
      {"unstated-overhang-divisor",
       open,
       "With count_include_pad, taps past the end pad may count in the divisor or not.",
       text + ": silent",
       "AveragePool 10 to 21",
       {"not counted", "counted"}},
      {"lp", stated,
       "An Lp pool gives (sum of |x|^p)^(1/p), divided by nothing. p is a positive float in "
       "version 1, and a positive integer afterwards.",
       text},
      {"index", stated,
       "An index is the int64 position of a maximum of its window in the whole unpadded input, "
       "batch and channel included.",
       text, "MaxPool from 8"},
      {"storage-order", stated,
       "With storage_order 1, positions within a plane are numbered column-major.", text,
       "MaxPool from 8"},
      {"column-major-planes",
       open,
       "Column-major order may or may not reverse N and C as well.",
       text + ": silent",
       "MaxPool from 8",
       {"the plane's offset plus the position in the plane", "the whole tensor reversed"}},
      nan_index_rule(text)};
  return with_common_rules("onnx", text, with_window_rules(text, std::move(own)));
}

double read_p(const Lowerer& lowerer) {
  // Version 1 holds p in a 32-bit float attribute.
  const double p = lowerer.version().since == 1
                       ? static_cast<double>(round_to(ElementType::f32, lowerer.real("p", 2)))
                       : static_cast<double>(lowerer.integer("p", 2));
  if (!std::isfinite(p) || p <= 0) throw RuleBroken("lp", "p must be positive and finite");
  return p;
}

void read_reduction(const Lowerer& lowerer, Plan& plan) {
  const std::string& op = lowerer.version().op;
  if (op.ends_with("AveragePool")) {
    plan.reduction = Reduction::average;
    plan.divisor.count = lowerer.flag("count_include_pad", false) ? Divisor::Count::padded_taps
                                                                  : Divisor::Count::real_taps;
  } else if (op.ends_with("LpPool")) {
    plan.reduction = Reduction::lp;
    plan.p = read_p(lowerer);
  }
}

void read_windows(const Lowerer& lowerer, Plan& plan) {
  const std::size_t rank = plan.axes.size();
  lowerer.require("kernel_shape");
  const auto kernel = lowerer.list("kernel_shape", rank, 1);
  const auto strides = lowerer.list("strides", rank, 1);
  const auto dilations = lowerer.list("dilations", rank, 1);
  const auto pads = lowerer.list("pads", 2 * rank, 0);
  for (std::size_t i = 0; i < rank; ++i) {
    plan.axes[i] = {plan.axes[i].input, 0,       kernel[i],     strides[i],
                    dilations[i],       pads[i], pads[rank + i]};
  }
}

void count_windows(Plan& plan, Rounding rounding) {
  for (Axis& axis : plan.axes) {
    axis.output = window_count(axis, rounding);
    if (axis.output < 0) {
      throw RuleBroken(
          "output-size",
          fmt::format("a window of extent {} gives a negative output size", extent(axis)));
    }
  }
}

/// Column-major within a plane. The planes keep their row-major offsets unless `whole_tensor`.
IndexNumbering column_major_numbering(const Plan& plan, bool whole_tensor) {
  IndexNumbering numbering = row_major_numbering(plan, 0);
  std::int64_t step = 1;
  if (whole_tensor) {
    numbering.batch_step = 1;
    numbering.channel_step = plan.batch;
    step = plan.batch * plan.channels;
  }
  for (std::size_t i = 0; i < plan.axes.size(); ++i) {
    numbering.axis_steps[i] = step;
    step *= plan.axes[i].input;
  }
  return numbering;
}

void lower_same(Lowerer& lowerer, Plan plan, OddPad odd_pad) {
  for (Axis& axis : plan.axes) pad_to_same(axis, odd_pad);
  lowerer.shape_follows("same-padding");
  lowerer.values_follow("same-padding");
  lowerer.set_principal(std::move(plan));
  lowerer.add_readings("negative-same-padding", [&](Plan& other, std::size_t reading) {
    for (Axis& axis : other.axes) {
      const std::int64_t total = same_padding(axis);
      if (total >= 0 || axis.output == 0) continue;
      const std::int64_t half = reading == 1 ? divide(total, 2, Rounding::down) : total / 2;
      const std::int64_t other_half = reading == 3 ? (total + 1) / 2 : total - half;
      axis.pad_begin = odd_pad == OddPad::end ? half : other_half;
    }
  });
}

void lower_ceil(Lowerer& lowerer, Plan plan) {
  const bool is_stated = lowerer.version().since >= 22 && plan.reduction != Reduction::lp;
  count_windows(plan, Rounding::up);
  const std::vector<Axis> kept = plan.axes;
  for (Axis& axis : plan.axes) axis.output -= late_windows(axis);
  lowerer.shape_follows("ceil-mode");
  if (plan.axes != kept) lowerer.shape_follows(is_stated ? "late-window" : "unstated-late-window");
  lowerer.set_principal(std::move(plan));
  lowerer.add_readings(is_stated ? "several-late-windows" : "unstated-late-window",
                       [&](Plan& other, std::size_t reading) {
                         other.axes = kept;
                         for (Axis& axis : other.axes) {
                           if (reading == 1 && late_windows(axis) > 0) --axis.output;
                         }
                       });
}

void add_overhang_readings(Lowerer& lowerer) {
  if (lowerer.version().since >= 22) return lowerer.overhang_follows("overhang-divisor");
  lowerer.overhang_follows("unstated-overhang-divisor");
  lowerer.add_readings("unstated-overhang-divisor", [](Plan& other, std::size_t /*reading*/) {
    if (has_overhang(other)) other.divisor.count = Divisor::Count::all_taps;
  });
}

void lower_windows(Lowerer& lowerer, Plan plan) {
  read_windows(lowerer, plan);
  const bool ceil_mode = lowerer.flag("ceil_mode", false);
  const bool column_major = lowerer.flag("storage_order", false) && lowerer.question().indices;
  const bool counts_padding = plan.divisor.count == Divisor::Count::padded_taps;
  const std::string_view auto_pad = lowerer.choice(
      "auto_pad", {"NOTSET", "VALID", "SAME_UPPER", "SAME_LOWER"}, Lowerer::Letters::exact);
  if (auto_pad != "NOTSET" && lowerer.find("pads") != nullptr) {
    throw RuleBroken("pads-with-auto-pad",
                     fmt::format("pads may not accompany auto_pad {}", auto_pad));
  }
  if (lowerer.question().indices) {
    plan.indices =
        column_major ? column_major_numbering(plan, false) : row_major_numbering(plan, 0);
    lowerer.indices_follow("index");
  }
  follow_window_rules(lowerer, plan);

  if (auto_pad.starts_with("SAME")) {
    lower_same(lowerer, std::move(plan), auto_pad == "SAME_UPPER" ? OddPad::end : OddPad::begin);
  } else if (auto_pad == "NOTSET" && ceil_mode) {
    lower_ceil(lowerer, std::move(plan));
    if (counts_padding) add_overhang_readings(lowerer);
  } else {
    count_windows(plan, Rounding::down);
    if (auto_pad == "VALID") lowerer.shape_follows("valid-padding");
    lowerer.set_principal(std::move(plan));
  }

  if (column_major) {
    lowerer.indices_follow("storage-order");
    lowerer.add_readings("column-major-planes", [](Plan& other, std::size_t /*reading*/) {
      if (other.batch * other.channels > 1) other.indices = column_major_numbering(other, true);
    });
  }
}

void lower_onnx(Lowerer& lowerer) {
  if (lowerer.shape().size() < 3) {
    throw RuleBroken("rank", "the input needs a batch, a channel and at least one spatial axis");
  }
  Plan plan = lowerer.start_plan();
  read_reduction(lowerer, plan);
  if (lowerer.version().op.starts_with("Global")) {
    make_global(plan);
    lowerer.shape_follows("global");
    lowerer.set_principal(std::move(plan));
  } else {
    lower_windows(lowerer, std::move(plan));
  }
  if (lowerer.question().input.size() == 0) {
    lowerer.allow_refusal("empty-input");
  } else if (output_count(lowerer.principal()) == 0) {
    lowerer.allow_refusal("empty-output");
  }
}

}  // namespace

Family onnx_family() {
  return {"onnx", "ONNX, default domain", 29, onnx_operators(), onnx_rules(), lower_onnx};
}

}  // namespace poolcheck
