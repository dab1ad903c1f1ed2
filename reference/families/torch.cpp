#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "poolcheck/reference/common_rules.hpp"
#include "poolcheck/reference/families/families.hpp"
#include "poolcheck/reference/geometry.hpp"
#include "poolcheck/reference/lowerer.hpp"

namespace poolcheck {
namespace {

std::vector<OperatorVersion> torch_operators() {
  using enum ElementType;
  const std::vector floats{f64, f32, f16, bf16};
  const std::vector all(kElementTypes.begin(), kElementTypes.end());
  const std::vector<OperatorVersion> kinds{
      {"max_pool",
       0,
       all,
       {"kernel_size", "stride", "padding", "dilation", "ceil_mode", "return_indices"},
       true},
      {"avg_pool",
       0,
       {f64, f32, f16, bf16, i64},
       {"kernel_size", "stride", "padding", "ceil_mode", "count_include_pad"}},
      {"lp_pool", 0, floats, {"norm_type", "kernel_size", "stride", "ceil_mode"}},
      {"adaptive_max_pool", 0, floats, {"output_size", "return_indices"}, true},
      {"adaptive_avg_pool", 0, floats, {"output_size"}}};
  std::vector<OperatorVersion> versions;
  for (const OperatorVersion& kind : kinds) {
    for (int axes = 1; axes <= 3; ++axes) {
      OperatorVersion& version = versions.emplace_back(kind);
      version.op += fmt::format("{}d", axes);
      if (kind.op == "avg_pool" && axes > 1) version.attributes.emplace_back("divisor_override");
    }
  }
  return versions;
}

std::vector<Rule> torch_rules() {
  using enum Standing;
  const std::string text = "PyTorch 2.14 documentation, torch.nn pooling layers";
  const std::string runtime = "PyTorch 2.14, CPU";
  std::vector<Rule> own{
      {"rank", stated,
       "The input is C and the operator's spatial axes, with or without N in front.", text},
      {"empty-input", settled, "Only N may be 0.", runtime},
      {"empty-adaptive",
       open,
       "Some adaptive pools take an output size of 0, or an input without channels, and others do "
       "not.",
       text + ": silent; " + runtime,
       "all",
       {"an empty tensor", "the case is refused"}},
      {"missing-kernel",
       open,
       "The CPU build has no max_pool1d without indices for integers, and no 3-D average or Lp "
       "pool for 16-bit floats, though the operators are defined for them.",
       text + ": silent; " + runtime,
       "all",
       {"the usual rules apply", "the case is refused"}},
      {"pad-limit", settled, "Padding is at most half the kernel, whatever the dilation.", runtime},
      {"window-fits-3d", settled,
       "avg_pool3d and lp_pool3d need an input as long as the kernel on every axis.", runtime},
      {"output-size", stated,
       "An axis has floor((input + 2 * padding - extent) / stride) + 1 windows, at least 1, where "
       "extent is (kernel - 1) * dilation + 1. The stride defaults to the kernel.",
       text},
      {"dilation", stated, "The taps of a window lie a dilation apart.", text},
      {"ceil-mode", stated, "With ceil_mode, the number of windows is rounded up.", text},
      {"late-window", stated,
       "Under ceil_mode, a window that would start at or past the end of the input is dropped.",
       text},
      adaptive_window_rule(settled, runtime, "all"),
      {"nan-maximum", settled, "A NaN in a window becomes its maximum.", runtime},
      {"divisor", stated,
       "An average divides by its taps on the input and the padding, or with count_include_pad "
       "false by those on the input.",
       text},
      {"overhang-divisor", settled, "Taps past the padding never count in a divisor.", runtime},
      {"divisor-override", stated,
       "divisor_override, which is not 0, is the divisor of every window.", text},
      {"integer-average", settled, "An average of integers is rounded toward zero.", runtime},
      {"lp", stated,
       "An Lp pool gives (sum of x^p)^(1/p) over the input elements of its window, with no "
       "absolute value and no divisor. p is neither 0 nor -inf. The root of a negative sum is NaN, "
       "unless p is 1 or -1.",
       text},
      {"lp-overhang", stated,
       "An Lp window that ceil_mode has cut short sums the elements it has, and is not scaled up.",
       text},
      {"lp-infinity",
       open,
       "At p = inf an Lp pool is a maximum. Releases of PyTorch differ on what it is taken of.",
       "PyTorch 2.10 documents a maximum of the values, and computes 1; 2.14 documents a maximum "
       "of the magnitudes, and its Python functions compute that",
       "all",
       {"of the values", "of their magnitudes"}},
      {"index", settled,
       "An index is the int64 row-major position of a maximum of its window in its own unpadded "
       "plane.",
       runtime},
      nan_index_rule(text)};
  return with_common_rules("torch", text, with_window_rules(text, std::move(own)));
}

/// One entry for each axis, where a single value stands for all and absence for `minimum`.
std::vector<std::int64_t> per_axis(const Lowerer& lowerer, std::string_view name, std::size_t axes,
                                   std::int64_t minimum) {
  const Attribute* attribute = lowerer.find(name);
  if (attribute == nullptr || attribute->items.size() != 1)
    return lowerer.list(name, axes, minimum);
  std::vector<std::int64_t> values = lowerer.integers(name, minimum);
  values.resize(axes, values.front());
  return values;
}

void read_adaptive_windows(Lowerer& lowerer, Plan& plan) {
  lowerer.require("output_size");
  const Attribute& sizes = *lowerer.find("output_size");
  if (sizes.is_list && sizes.items.size() != plan.axes.size()) {
    throw RuleBroken("attributes", "output_size must be one integer, or one for each spatial axis");
  }
  for (std::size_t i = 0; i < plan.axes.size(); ++i) {
    Axis& axis = plan.axes[i];
    const Scalar& entry = sizes.items[sizes.is_list ? i : 0];
    const bool keeps_size = std::holds_alternative<std::monostate>(entry) && plan.axes.size() > 1;
    axis.adaptive = true;
    axis.output = keeps_size ? axis.input : as_integer(entry).value_or(-1);
    if (axis.output < 0)
      throw RuleBroken("attributes", "output_size must be made of integers from 0");
    if (axis.output == 0) lowerer.allow_refusal("empty-adaptive");
  }
  follow_adaptive_rule(lowerer, plan);
}

void read_torch_windows(Lowerer& lowerer, Plan& plan) {
  const std::size_t rank = plan.axes.size();
  lowerer.require("kernel_size");
  const bool has_stride =
      lowerer.find("stride") != nullptr && !lowerer.find("stride")->items.empty();
  const auto kernel = per_axis(lowerer, "kernel_size", rank, 1);
  const auto strides = has_stride ? per_axis(lowerer, "stride", rank, 1) : kernel;
  const auto dilations = per_axis(lowerer, "dilation", rank, 1);
  const auto pads = per_axis(lowerer, "padding", rank, 0);
  const bool ceil_mode = lowerer.flag("ceil_mode", false);
  const bool must_fit = rank == 3 && !lowerer.version().op.starts_with("max");
  bool drops_window = false;
  for (std::size_t i = 0; i < rank; ++i) {
    Axis& axis = plan.axes[i];
    axis = {axis.input, 0, kernel[i], strides[i], dilations[i], pads[i], pads[i]};
    if (pads[i] > kernel[i] / 2) throw RuleBroken("pad-limit", "padding exceeds half the kernel");
    if (must_fit && axis.input < axis.kernel)
      throw RuleBroken("window-fits-3d", "the input is shorter than the kernel");
    axis.output = window_count(axis, ceil_mode ? Rounding::up : Rounding::down);
    if (ceil_mode && late_windows(axis) > 0) {
      --axis.output;
      drops_window = true;
    }
    if (axis.output < 1) {
      throw RuleBroken("output-size",
                       fmt::format("a window of extent {} leaves no output", extent(axis)));
    }
  }

  follow_window_rules(lowerer, plan);
  if (ceil_mode) lowerer.shape_follows("ceil-mode");
  if (drops_window) lowerer.shape_follows("late-window");
}

void read_divisor(Lowerer& lowerer, Plan& plan) {
  plan.reduction = Reduction::average;
  const bool counts_padding = lowerer.flag("count_include_pad", true);
  if (!is_float(plan.type)) lowerer.values_follow("integer-average");
  if (lowerer.find("divisor_override") == nullptr) {
    plan.divisor.count = counts_padding ? Divisor::Count::padded_taps : Divisor::Count::real_taps;
    if (counts_padding) lowerer.overhang_follows("overhang-divisor");
    return;
  }
  plan.divisor.value = lowerer.integer("divisor_override", 0);
  if (plan.divisor.value == 0)
    throw RuleBroken("divisor-override", "divisor_override must not be 0");
  lowerer.values_follow("divisor-override");
}

void lower_lp(Lowerer& lowerer, Plan plan) {
  lowerer.require("norm_type");
  const double p = lowerer.real("norm_type", 0);
  if (p == HUGE_VAL) {
    lowerer.values_follow("lp-infinity");
    lowerer.set_principal(std::move(plan));
    return lowerer.add_readings("lp-infinity", [&](Plan& other, std::size_t /*reading*/) {
      other.reduction = Reduction::lp;
      other.p = p;
    });
  }
  if (!std::isfinite(p) || p == 0)
    throw RuleBroken("lp", "norm_type must be inf, or finite and not 0");
  plan.reduction = Reduction::lp;
  plan.p = p;
  plan.absolute = false;
  lowerer.overhang_follows("lp-overhang");
  lowerer.set_principal(std::move(plan));
}

bool lacks_cpu_kernel(const Case& question) {
  const ElementType type = question.input.type();
  if (question.op == "max_pool1d") return !is_float(type) && !question.indices;
  return (question.op == "avg_pool3d" || question.op == "lp_pool3d") && traits(type).bytes == 2;
}

void lower_torch(Lowerer& lowerer) {
  const Case& question = lowerer.question();
  const std::int64_t axes = question.op[question.op.size() - 2] - '0';
  const std::int64_t rank = question.input.rank();
  if (rank != axes + 1 && rank != axes + 2) {
    throw RuleBroken(
        "rank", fmt::format("{} takes an input of rank {} or {}", question.op, axes + 1, axes + 2));
  }
  if (lowerer.flag("return_indices", question.indices) != question.indices) {
    throw RuleBroken("outputs",
                     question.indices
                         ? R"(the case has "indices": true, but return_indices is false)"
                         : R"(return_indices is true, so the case needs "indices": true)");
  }
  Plan plan = lowerer.start_plan(Layout::planar, rank == axes + 2);
  const bool is_adaptive = question.op.starts_with("adaptive");
  if (std::ranges::count(plan.axes, 0, &Axis::input) > 0 || (plan.channels == 0 && !is_adaptive)) {
    throw RuleBroken("empty-input", "only the batch axis may have size 0");
  }
  if (plan.channels == 0) lowerer.allow_refusal("empty-adaptive");
  if (lacks_cpu_kernel(question)) lowerer.allow_refusal("missing-kernel");
  (is_adaptive ? read_adaptive_windows : read_torch_windows)(lowerer, plan);

  if (question.op.starts_with("lp")) return lower_lp(lowerer, std::move(plan));
  if (!lowerer.version().has_indices) read_divisor(lowerer, plan);
  if (question.indices) {
    plan.indices = row_major_numbering(plan, 2);
    lowerer.indices_follow("index");
  }
  lowerer.set_principal(std::move(plan));
}

}  // namespace

Family torch_family() {
  return {"torch", "torch.nn.functional", 0, torch_operators(), torch_rules(), lower_torch};
}

}  // namespace poolcheck
