#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "poolcheck/core/spelling.hpp"
#include "poolcheck/reference/opsets.hpp"
#include "poolcheck/suites/scan/assessment.hpp"

namespace poolcheck::scan {
namespace {

/// OpenVINO passes over an attribute that it does not know, and old converters wrote some. One
/// that looks meant to count stays, and makes the layer invalid.
void drop_idle_attributes(const OperatorVersion& version, Header& header,
                          std::vector<Remark>& remarks) {
  std::vector<std::string> dropped;
  std::erase_if(header.attributes, [&](const auto& entry) {
    const auto& [name, value] = entry;
    const auto is_one = [](const Scalar& item) { return as_integer(item) == 1; };
    const bool is_meant = name == "dilations"
                              ? !std::ranges::all_of(value.items, is_one)
                              : likely_misspelling_of(name, version.attributes).has_value();
    if (version.has(name) || is_meant) return false;
    dropped.push_back(name);
    return true;
  });
  if (dropped.empty()) return;
  remarks.push_back({.text = fmt::format("{} has no {}, so OpenVINO ignores that.", version.title(),
                                         fmt::join(dropped, " or "))});
}

Shape sizes_for(const PoolNode& node, std::vector<Remark>& remarks) {
  Shape shape;
  if (node.input) {
    for (const ModelSize& size : *node.input)
      shape.push_back(size.value.value_or(translation::kDynamic));
    return shape;
  }
  std::size_t spatial_axes = 2;
  for (const char* name : {"kernel_shape", "kernel", "output_shape"}) {
    if (const auto list = node.attributes.find(name); list != node.attributes.end())
      spatial_axes = list->second.items.size();
  }
  remarks.push_back({.text = fmt::format("The input's shape is unknown, so it is checked for every "
                                         "shape of rank {}.",
                                         spatial_axes + 2)});
  shape.assign(spatial_axes + 2, translation::kDynamic);
  return shape;
}

}  // namespace

std::optional<Header> header_for(const PoolNode& node, std::vector<Remark>& remarks) {
  const auto give_up = [&](Remark::Kind kind, const std::string& why) {
    remarks.push_back({kind, why + "."});
    return std::nullopt;
  };
  const Opset any_version{node.opset.family};
  const Family& family = family_of(any_version);
  if (node.opset.version > family.newest_version) {
    return give_up(Remark::Kind::unchecked,
                   fmt::format("The rules of {} are not known; the newest are those of {}:{}",
                               to_string(node.opset), family.name, family.newest_version));
  }
  const OperatorVersion* version = family.find_operator(node.op, node.opset.version);
  if (version == nullptr)
    return give_up(Remark::Kind::invalid, to_string(node.opset) + " has no " + node.op);
  if (!node.gap.empty()) return give_up(Remark::Kind::unchecked, "Not checked, as " + node.gap);

  const std::optional<ElementType> type = find_element_type(node.element_type);
  if (!type && !node.element_type.empty()) {
    // poolcheck has every type that a pool of ONNX takes, but not every one of OpenVINO's.
    if (family.name == "onnx")
      return give_up(Remark::Kind::invalid,
                     version->title() + " does not take " + node.element_type);
    remarks.push_back({.text = "poolcheck has no " + node.element_type + ", so it takes f32."});
  }
  Header header{node.opset,
                node.op,
                node.attributes,
                node.indices,
                type.value_or(ElementType::f32),
                sizes_for(node, remarks)};
  if (family.name == "openvino") drop_idle_attributes(*version, header, remarks);
  return header;
}

Remark pad_remark(const PoolNode& node) {
  const FeedingPad& pad = node.pad.value();
  std::string fill = "in the mode " + pad.mode;
  if (pad.mode == "constant")
    fill = pad.value ? fmt::format("with {:g}", *pad.value) : "with a value that is not known";
  const std::string amounts =
      pad.begins.empty()
          ? "by amounts that are not known"
          : fmt::format("by {} in front and {} behind", to_string(pad.begins), to_string(pad.ends));
  std::string text =
      fmt::format("The Pad {} feeds it, padding {} {}.", in_quotes(pad.name), fill, amounts);

  const auto is_zero = [](std::int64_t amount) { return amount == 0; };
  const bool adds_nothing = !pad.begins.empty() && std::ranges::all_of(pad.begins, is_zero) &&
                            std::ranges::all_of(pad.ends, is_zero);
  if (adds_nothing || !pad.value) return {.text = text};
  if (node.op.ends_with("MaxPool") && std::isfinite(*pad.value)) {
    text += " Unlike the pool's own padding, that can win a maximum.";
  } else if (node.op.ends_with("AveragePool") || node.op.ends_with("AvgPool")) {
    text += " Those cells count in the divisor, whatever the pool says of its own padding.";
  }
  return {.text = text};
}

std::optional<Remark> stated_output_remark(const PoolNode& node, const Header& layer) {
  const std::optional<Shape> stated = fixed_shape(node.output);
  if (!stated || layer.is_dynamic()) return std::nullopt;
  const Lowering lowering = lower(layer);
  const auto gives_it = [&](const Interpretation& one) { return output_shape(one.plan) == stated; };
  if (lowering.violation || output_shape(lowering.plan()) == stated) return std::nullopt;
  if (std::ranges::any_of(lowering.interpretations, gives_it)) {
    return Remark{.text =
                      fmt::format("The model takes the output for {}, not for the {} of the "
                                  "first reading, and later layers are checked with that.",
                                  to_string(*stated), to_string(output_shape(lowering.plan())))};
  }
  return Remark{.text = fmt::format("The model takes the output for {}, but the rules give {}.",
                                    to_string(*stated), to_string(output_shape(lowering.plan()))),
                .rules = {lowering.shape_rules.back()->id}};
}

}  // namespace poolcheck::scan
