#include "poolcheck/suites/diagnosis/rewriting.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <initializer_list>
#include <span>
#include <utility>

#include "poolcheck/core/spelling.hpp"
#include "poolcheck/reference/opsets.hpp"

namespace poolcheck {
namespace {

void set_list(Case& question, std::initializer_list<const char*> names, const Shape& values) {
  for (const char* name : names) {
    if (takes(question, name)) question.attributes[name] = Attribute::list(values);
  }
}

Shape field_of(const std::vector<Axis>& axes, std::int64_t Axis::* field) {
  Shape values;
  for (const Axis& axis : axes) values.push_back(axis.*field);
  return values;
}

}  // namespace

std::string word_of(const Case& question, std::string_view attribute) {
  const auto found = question.attributes.find(attribute);
  if (found == question.attributes.end() || found->second.is_list) return {};
  const auto* text = std::get_if<std::string>(&found->second.items.front());
  return text == nullptr ? "" : lower_case(*text);
}

Modes modes_of(const Case& question) {
  return modes_of(question.attributes, operator_of(question.opset, question.op));
}

bool takes(const Case& question, std::string_view attribute) {
  return operator_of(question.opset, question.op).has(attribute);
}

void set_scalar(Case& question, const std::string& attribute, const Scalar& value) {
  if (takes(question, attribute)) question.attributes[attribute] = Attribute::scalar(value);
}

void set_ceil(Case& question, bool rounds_up) {
  if (modes_of(question).rounds_up == rounds_up) return;
  set_scalar(question, "ceil_mode", std::int64_t{rounds_up ? 1 : 0});
  set_scalar(question, "rounding_type", rounds_up ? "ceil" : "floor");
  set_scalar(question, "round_mode", rounds_up ? "CEIL" : "FLOOR");
}

void set_padding(Case& question, PaddingMode padding) {
  using enum PaddingMode;
  if (modes_of(question).padding == padding) return;
  if (padding == given) {
    question.attributes.erase("auto_pad");
    return set_scalar(question, "pad_mode", "PAD");
  }
  question.attributes.erase("pads");
  const std::string mode = padding == valid        ? "VALID"
                           : padding == same_upper ? "SAME_UPPER"
                                                   : "SAME_LOWER";
  set_scalar(question, "auto_pad", question.opset.family == "onnx" ? mode : lower_case(mode));
  set_scalar(question, "pad_mode", padding == valid ? "VALID" : "SAME");
}

void set_field(Case& question, std::int64_t Axis::* field, const std::vector<Axis>& axes) {
  const Shape values = field_of(axes, field);
  if (field == &Axis::kernel) set_list(question, {"kernel_shape", "kernel", "kernel_size"}, values);
  if (field == &Axis::stride) set_list(question, {"strides", "stride"}, values);
  if (field == &Axis::dilation) set_list(question, {"dilations", "dilation"}, values);
}

void set_pads(Case& question, const std::vector<Axis>& axes) {
  set_padding(question, PaddingMode::given);
  const Shape begins = field_of(axes, &Axis::pad_begin);
  const Shape ends = field_of(axes, &Axis::pad_end);
  Shape by_end = begins;
  Shape by_axis;
  for (const Axis& axis : axes) {
    by_end.push_back(axis.pad_end);
    by_axis.insert(by_axis.end(), {axis.pad_begin, axis.pad_end});
  }
  set_list(question, {"pads_begin", "padding"}, begins);
  set_list(question, {"pads_end"}, ends);
  set_list(question, {"pads"}, by_end);
  set_list(question, {"pad"}, by_axis);
}

Number fitted_to(ElementType type, Number value) {
  if (is_float(type)) return value;
  if (std::isnan(value)) return 0;
  return std::clamp(std::trunc(value), traits(type).lowest, traits(type).highest);
}

void set_input(Case& question, const Plan& plan, ElementType type) {
  const Tensor& old = question.input;
  Tensor input(type, input_shape(plan));
  if (type == old.type()) {
    const std::span<const std::byte> from = old.bytes();
    for (std::span<std::byte> rest = input.bytes(); !rest.empty() && !from.empty();) {
      const std::size_t count = std::min(rest.size(), from.size());
      std::ranges::copy(from.first(count), rest.begin());
      rest = rest.subspan(count);
    }
  } else {
    for (std::int64_t element = 0; element < input.size() && old.size() > 0; ++element)
      input.set(element, fitted_to(type, old.at(element % old.size())));
  }
  question.input = std::move(input);
}

}  // namespace poolcheck
