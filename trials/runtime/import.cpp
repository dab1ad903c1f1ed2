#include <algorithm>
#include <cmath>
#include <string>
#include <utility>
#include <vector>

#include "poolcheck/core/spelling.hpp"
#include "poolcheck/trials/runtime/layer.hpp"

namespace poolcheck::trials {
namespace {

class Importer {
 public:
  Importer(const Case& question, Plan plan, const Slips& slips)
      : question_(question), slips_(slips), layer_{std::move(plan)} {}

  Layer read() && {
    const std::string& family = question_.opset.family;
    layer_.slides =
        !question_.op.starts_with("Global") && !lower_case(question_.op).starts_with("adaptive");
    if (family == "onnx") read_onnx();
    if (family == "torch") read_torch();
    if (family == "openvino") read_openvino();
    if (family == "mindspore") read_mindspore();
    if (family == "tract") read_tract();
    return std::move(layer_);
  }

 private:
  using Count = Divisor::Count;

  void read_onnx() {
    if (plan_.reduction == Reduction::lp) {
      if (slips_.has("p-always-two")) plan_.p = 2;
      if (slips_.has("p-truncated")) plan_.p = std::max(std::trunc(plan_.p), 1.0);
      plan_.absolute = !slips_.has("lp-signed");
    }
    if (!layer_.slides) return;
    read_onnx_windows();

    const std::string auto_pad = word("auto_pad", "notset");
    read_same(auto_pad);
    if (slips_.has("same-lower-as-upper") && auto_pad == "same_lower") read_same("same_upper");
    layer_.rounds_up = flag("ceil_mode", false) && !slips_.has("ceil-mode-ignored");
    if (auto_pad == "valid" && !slips_.has("valid-rounds-up")) layer_.rounds_up = false;
    if (!slips_.has("late-window-kept")) layer_.late_windows = Layer::LateWindows::drop_all;

    layer_.column_major = flag("storage_order", false) && !slips_.has("storage-order-ignored");
    if (slips_.has("index-per-plane")) layer_.first_indexed_dimension = 2;
    if (slips_.has("index-without-batch")) layer_.first_indexed_dimension = 1;

    bool counts_padding = flag("count_include_pad", slips_.has("include-pad-by-default"));
    if (slips_.has("include-pad-ignored")) counts_padding = false;
    if (slips_.has("divisor-omits-same-padding") && auto_pad != "notset") counts_padding = false;
    divide_by(counts_padding ? Count::padded_taps : Count::real_taps);
  }

  void read_onnx_windows() {
    const std::vector<std::int64_t> pads = integers("pads", 2 * rank_, 0);
    std::vector<std::int64_t> strides = integers("strides", rank_, 1);
    if (slips_.has("strides-reversed")) std::ranges::reverse(strides);
    for (std::size_t i = 0; i < rank_; ++i) {
      Axis& axis = plan_.axes[i];
      axis.stride = strides[i];
      if (slips_.has("strides-default-to-kernel") && !given("strides")) axis.stride = axis.kernel;
      if (slips_.has("dilations-ignored")) axis.dilation = 1;
      pad(i, pads[i], pads[rank_ + i]);
      if (slips_.has("pads-interleaved")) pad(i, pads[2 * i], pads[(2 * i) + 1]);
      if (slips_.has("end-pads-copy-begin")) axis.pad_end = axis.pad_begin;
    }
  }

  void read_torch() {
    layer_.first_indexed_dimension = slips_.has("index-whole-tensor") ? 0 : 2;
    if (!layer_.slides) return;
    for (Axis& axis : plan_.axes) {
      if (slips_.has("stride-defaults-to-one") && !given("stride")) axis.stride = 1;
    }
    layer_.rounds_up = flag("ceil_mode", false);
    layer_.late_windows = Layer::LateWindows::drop_last;
    if (slips_.has("lp-absolute")) plan_.absolute = true;

    if (given("divisor_override") && !slips_.has("override-ignored")) {
      if (slips_.has("override-unsigned")) plan_.divisor.value = std::abs(plan_.divisor.value);
      return;
    }
    const bool counts_padding = flag("count_include_pad", !slips_.has("exclude-pad-by-default"));
    divide_by(counts_padding ? Count::padded_taps : Count::real_taps);
  }

  void read_openvino() {
    if (plan_.indices && slips_.has("index-type-ignored")) plan_.indices->type = ElementType::i64;
    if (!layer_.slides) {
      layer_.first_indexed_dimension = slips_.has("adaptive-index-whole-tensor") ? 0 : 2;
      return;
    }
    std::int64_t axis = slips_.has("axis-ignored") ? 0 : integers("axis", 1, 0).front();
    if (axis < 0) axis += question_.input.rank() - (slips_.has("negative-axis-off-by-one") ? 1 : 0);
    layer_.first_indexed_dimension = axis;

    const std::string auto_pad = word("auto_pad", "explicit");
    read_same(auto_pad);
    const std::vector<std::int64_t> begins = integers("pads_begin", rank_, 0);
    const std::vector<std::int64_t> ends = integers("pads_end", rank_, 0);
    const bool uses_pads = auto_pad != "valid" || slips_.has("valid-keeps-pads");
    for (std::size_t i = 0; i < rank_; ++i)
      pad(i, uses_pads ? begins[i] : 0, uses_pads ? ends[i] : 0);

    const std::string rounding = word("rounding_type", "floor");
    layer_.rounds_up = rounding != "floor";
    if (slips_.has("valid-rounds-down") && auto_pad == "valid") layer_.rounds_up = false;
    if (rounding == "ceil_torch" || slips_.has("ceil-drops-like-torch"))
      layer_.late_windows = Layer::LateWindows::drop_last;
    if (rounding == "ceil_torch" && slips_.has("ceil-torch-drops-all"))
      layer_.late_windows = Layer::LateWindows::drop_all;
    if (slips_.has("exclude-pad-ignored") && flag("exclude-pad", true))
      divide_by(Count::padded_taps);
  }

  void read_mindspore() {
    const std::string pad_mode = word("pad_mode", "valid");
    if (pad_mode == "same")
      read_same(slips_.has("same-odd-cell-first") ? "same_lower" : "same_upper");
    if (pad_mode == "pad") {
      std::vector<std::int64_t> pads = integers("pad", 4, 0);
      if (slips_.has("pad-in-onnx-order")) std::swap(pads[1], pads[2]);
      pad(0, pads[0], pads[1]);
      pad(1, pads[2], pads[3]);
      layer_.fewest_windows = slips_.has("size-not-raised-to-one") ? 0 : 1;
    }
    layer_.rounds_up = word("round_mode", "floor") == "ceil" &&
                       (pad_mode == "pad" || slips_.has("round-mode-under-valid"));
    const std::vector<std::int64_t> kernel = integers("kernel_size", 2, 1);
    if (slips_.has("nhwc-kernel-entries") && kernel.size() == 4 && word("format", "") == "nhwc") {
      plan_.axes[0].kernel = kernel[1];
      plan_.axes[1].kernel = kernel[2];
    }
    divide_by(slips_.has("divisor-whole-kernel") ? Count::all_taps : Count::real_taps);
  }

  void read_tract() {
    if (slips_.has("global-last-two-axes") && rank_ > 2) {
      plan_.divisor.value = 1;
      for (std::size_t i = 0; i < rank_; ++i) {
        Axis& axis = plan_.axes[i];
        if (i + 2 < rank_) axis = {.input = axis.input, .output = axis.input};
        plan_.divisor.value *= axis.kernel;
      }
    }
    if (slips_.has("lp-undivided") && plan_.reduction == Reduction::lp) plan_.divisor.value = 1;
  }

  void read_same(std::string_view mode) {
    if (mode == "same_upper") layer_.padding = Layer::Padding::same_upper;
    if (mode == "same_lower") layer_.padding = Layer::Padding::same_lower;
  }

  void pad(std::size_t axis, std::int64_t begin, std::int64_t end) {
    plan_.axes[axis].pad_begin = begin;
    plan_.axes[axis].pad_end = end;
  }

  void divide_by(Count count) {
    if (plan_.reduction == Reduction::average) plan_.divisor = {count};
  }

  bool given(std::string_view name) const {
    const auto found = question_.attributes.find(name);
    return found != question_.attributes.end() && !found->second.items.empty() &&
           !std::holds_alternative<std::monostate>(found->second.items.front());
  }

  const std::vector<Scalar>& items(std::string_view name) const {
    return question_.attributes.find(name)->second.items;
  }

  bool flag(std::string_view name, bool fallback) const {
    return given(name) ? as_flag(items(name).front()).value() : fallback;
  }

  std::string word(std::string_view name, const char* fallback) const {
    return given(name) ? lower_case(std::get<std::string>(items(name).front())) : fallback;
  }

  /// Where the attribute is absent, `count` times `fallback`.
  std::vector<std::int64_t> integers(std::string_view name, std::size_t count,
                                     std::int64_t fallback) const {
    std::vector<std::int64_t> values(given(name) ? items(name).size() : count, fallback);
    for (std::size_t i = 0; given(name) && i < values.size(); ++i)
      values[i] = as_integer(items(name)[i]).value();
    return values;
  }

  const Case& question_;
  const Slips& slips_;
  Layer layer_;
  Plan& plan_ = layer_.plan;
  std::size_t rank_ = plan_.axes.size();
};

}  // namespace

Layer import_layer(const Case& question, Plan plan, const Slips& slips) {
  return Importer(question, std::move(plan), slips).read();
}

}  // namespace poolcheck::trials
