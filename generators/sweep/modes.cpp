#include "poolcheck/generators/sweep/modes.hpp"

#include <algorithm>
#include <array>
#include <initializer_list>
#include <stdexcept>
#include <utility>

namespace poolcheck::sweep {
namespace {

using namespace std::string_literals;
using Scalars = std::vector<Scalar>;

Scalars integers(std::initializer_list<std::int64_t> values) {
  return {values.begin(), values.end()};
}

Attributes only(const std::string& name, Scalar value) {
  return {{name, Attribute::scalar(std::move(value))}};
}

/// Each of `modes` with each of `values`, if the operator has the attribute.
template <class Mode>
std::vector<Mode> crossed(const std::vector<Mode>& modes, const OperatorVersion& version,
                          const std::string& name, const Scalars& values) {
  if (!version.has(name)) return modes;
  std::vector<Mode> all;
  for (const Mode& mode : modes) {
    for (const Scalar& value : values) {
      all.emplace_back(mode).attributes[name] = Attribute::scalar(value);
    }
  }
  return all;
}

/// Explicit pads, and then each kind of automatic padding.
std::vector<WindowMode> padding_modes(const OperatorVersion& version, const std::string& name,
                                      const Scalars& values) {
  std::vector<WindowMode> modes = crossed<WindowMode>({{}}, version, name, values);
  if (version.has(name)) modes.front().padding = Padding::each_side;
  return modes;
}

/// No indices, since kernels have a path of their own for that, and then each numbering.
std::vector<ResultMode> index_modes(const OperatorVersion& version, const std::string& name = {},
                                    const Scalars& numberings = {}) {
  if (!version.has_indices) return {{}};
  std::vector<ResultMode> modes =
      crossed<ResultMode>({{.indices = true}}, version, name, numberings);
  modes.emplace(modes.begin());
  return modes;
}

Attribute listed(const std::vector<Axis>& axes,
                 std::initializer_list<std::int64_t Axis::*> fields) {
  Attribute list{.is_list = true};
  list.items.reserve(axes.size() * fields.size());
  for (const auto field : fields) {
    for (const Axis& axis : axes) list.items.emplace_back(axis.*field);
  }
  return list;
}

Box::Range any_rank(const OperatorVersion& /*version*/) { return {1, 3}; }

std::vector<ResultMode> one_result(const OperatorVersion& /*version*/, std::int64_t /*rank*/) {
  return {{}};
}

Dialect onnx_dialect() {
  return {.family = "onnx",
          .kernel = "kernel_shape",
          .stride = "strides",
          .dilation = "dilations",
          .ranks = any_rank,
          .window_modes =
              [](const OperatorVersion& version) {
                const Scalars paddings{"NOTSET"s, "VALID"s, "SAME_UPPER"s, "SAME_LOWER"s};
                return crossed(padding_modes(version, "auto_pad", paddings), version, "ceil_mode",
                               integers({0, 1}));
              },
          .result_modes =
              [](const OperatorVersion& version, std::int64_t /*rank*/) {
                return crossed(index_modes(version, "storage_order", integers({0, 1})), version,
                               "count_include_pad", integers({0, 1}));
              },
          .finish =
              [](const OperatorVersion& /*version*/, Padding padding, const std::vector<Axis>& axes,
                 Attributes& attributes) {
                if (padding == Padding::none) return;
                attributes["pads"] = listed(axes, {&Axis::pad_begin, &Axis::pad_end});
              },
          .rotating = {{"p", Attribute::list({2, 1})}}};
}

std::vector<WindowMode> openvino_window_modes(const OperatorVersion& version) {
  const Scalars paddings{"explicit"s, "valid"s, "same_upper"s, "same_lower"s};
  Scalars roundings{"floor"s, "ceil"s};
  if (version.since >= 14) roundings.emplace_back("ceil_torch"s);
  // exclude-pad is here because it makes wide pads invalid.
  return crossed(
      crossed(padding_modes(version, "auto_pad", paddings), version, "rounding_type", roundings),
      version, "exclude-pad", {true, false});
}

Dialect openvino_dialect() {
  return {.family = "openvino",
          .kernel = "kernel",
          .stride = "strides",
          .dilation = "dilations",
          .output = "output_shape",
          .ranks = any_rank,
          .window_modes = openvino_window_modes,
          .result_modes =
              [](const OperatorVersion& version, std::int64_t rank) {
                Scalars axes;
                for (std::int64_t axis = 0; axis < rank + 2; ++axis) axes.emplace_back(axis);
                return index_modes(version, "axis", axes);
              },
          .finish =
              [](const OperatorVersion& version, Padding /*padding*/, const std::vector<Axis>& axes,
                 Attributes& attributes) {
                if (!version.has("pads_begin")) return;
                attributes["pads_begin"] = listed(axes, {&Axis::pad_begin});
                attributes["pads_end"] = listed(axes, {&Axis::pad_end});
              },
          .rotating = {{"index_element_type", {{"i64"s, "i32"s}, true}}}};
}

std::vector<ResultMode> torch_result_modes(const OperatorVersion& version, std::int64_t /*rank*/) {
  std::vector<ResultMode> modes =
      crossed(index_modes(version), version, "count_include_pad", {true, false});
  // A prime that no window of the default box has as its count.
  if (version.has("divisor_override")) modes.push_back({only("divisor_override", std::int64_t{7})});
  return modes;
}

Dialect torch_dialect() {
  return {.family = "torch",
          .kernel = "kernel_size",
          .stride = "stride",
          .dilation = "dilation",
          .output = "output_size",
          .ranks =
              [](const OperatorVersion& version) {
                const std::int64_t rank = version.op[version.op.size() - 2] - '0';
                return Box::Range{rank, rank};
              },
          .window_modes =
              [](const OperatorVersion& version) {
                const Padding padding = version.has("padding") ? Padding::equal : Padding::none;
                return crossed<WindowMode>({{.padding = padding}}, version, "ceil_mode",
                                           {false, true});
              },
          .result_modes = torch_result_modes,
          .finish =
              [](const OperatorVersion& version, Padding padding, const std::vector<Axis>& axes,
                 Attributes& attributes) {
                if (padding == Padding::equal)
                  attributes["padding"] = listed(axes, {&Axis::pad_begin});
                // In Python, lp_pool1d multiplies by kernel_size, so it takes no list.
                if (version.op == "lp_pool1d") attributes["kernel_size"].is_list = false;
              },
          .rotating = {{"norm_type", Attribute::list({2, 1})}}};
}

std::vector<WindowMode> mindspore_window_modes(const OperatorVersion& version) {
  std::vector<WindowMode> modes =
      crossed(crossed(padding_modes(version, "pad_mode", {"PAD"s, "VALID"s, "SAME"s}), version,
                      "round_mode", {"FLOOR"s, "CEIL"s}),
              version, "format", {"NCHW"s, "NHWC"s});
  for (WindowMode& mode : modes) {
    if (mode.attributes["format"] == Attribute::scalar("NHWC"s))
      mode.layout = Layout::channels_last;
  }
  return modes;
}

Dialect mindspore_dialect() {
  return {.family = "mindspore",
          .kernel = "kernel_size",
          .stride = "strides",
          .ranks = [](const OperatorVersion& /*version*/) { return Box::Range{2, 2}; },
          .window_modes = mindspore_window_modes,
          .result_modes = one_result,
          .finish =
              [](const OperatorVersion& /*version*/, Padding padding, const std::vector<Axis>& axes,
                 Attributes& attributes) {
                if (padding == Padding::none) return;
                attributes["pad"] = Attribute::list(
                    {axes[0].pad_begin, axes[0].pad_end, axes[1].pad_begin, axes[1].pad_end});
              }};
}

Dialect tract_dialect() {
  return {
      .family = "tract",
      .ranks = any_rank,
      .window_modes = [](const OperatorVersion& /*version*/) { return std::vector<WindowMode>(1); },
      .result_modes = one_result,
      .rotating = {{"p", Attribute::list({2, 1})}}};
}

}  // namespace

void Dialect::spell(const OperatorVersion& version, Padding padding, const std::vector<Axis>& axes,
                    Attributes& attributes) const {
  if (version.has(kernel)) attributes[kernel] = listed(axes, {&Axis::kernel});
  if (version.has(stride)) attributes[stride] = listed(axes, {&Axis::stride});
  if (version.has(dilation)) attributes[dilation] = listed(axes, {&Axis::dilation});
  if (version.has(output)) attributes[output] = listed(axes, {&Axis::output});
  if (finish != nullptr) finish(version, padding, axes, attributes);
}

const Dialect& dialect_of(std::string_view family) {
  static const std::array kDialects{onnx_dialect(), openvino_dialect(), torch_dialect(),
                                    mindspore_dialect(), tract_dialect()};
  const auto* const found = std::ranges::find(kDialects, family, &Dialect::family);
  if (found == kDialects.end()) throw std::logic_error("no sweep for " + std::string(family));
  return *found;
}

}  // namespace poolcheck::sweep
