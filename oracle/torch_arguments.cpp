#include <array>
#include <utility>

#include "poolcheck/oracle/refusal.hpp"
#include "poolcheck/oracle/torch_call.hpp"

namespace poolcheck::oracle {
namespace {

using Function = TorchCall::Function;

constexpr std::array<std::pair<std::string_view, Function>, 5> kFunctions{
    {{"max_pool", Function::max_pool},
     {"avg_pool", Function::avg_pool},
     {"lp_pool", Function::lp_pool},
     {"adaptive_max_pool", Function::adaptive_max_pool},
     {"adaptive_avg_pool", Function::adaptive_avg_pool}}};

TorchCall call_named(std::string_view op) {
  for (const auto& [stem, function] : kFunctions) {
    if (!op.starts_with(stem)) continue;
    const std::string_view suffix = op.substr(stem.size());
    if (suffix == "1d" || suffix == "2d" || suffix == "3d") {
      return {.function = function, .dimensions = static_cast<std::size_t>(suffix[0] - '0')};
    }
  }
  throw Refusal("torch has no such operator");
}

/// As in Python, a null entry in 2d or 3d stands for the size of the input.
Integers read_output_size(AttributeReader& reader, std::size_t dimensions, const Shape& shape) {
  const Attribute* attribute = reader.find("output_size");
  if (attribute == nullptr || !attribute->is_list || dimensions == 1) {
    return required(reader.list_or_integer("output_size", dimensions), "output_size");
  }
  Integers sizes;
  for (const Scalar& item : attribute->items) {
    const std::size_t from_end = attribute->items.size() - sizes.size();
    if (std::holds_alternative<std::monostate>(item) && from_end <= shape.size()) {
      sizes.push_back(shape[shape.size() - from_end]);
    } else if (const auto size = as_integer(item)) {
      sizes.push_back(*size);
    } else {
      refuse_attribute("output_size", "must hold integers, or null for an axis of the input");
    }
  }
  return sizes;
}

void read_window(AttributeReader& reader, TorchCall& call) {
  const auto sizes = [&](std::string_view name) {
    return reader.list_or_integer(name, call.dimensions);
  };
  call.kernel_size = required(sizes("kernel_size"), "kernel_size");
  if (!reader.is_none("stride")) call.stride = *sizes("stride");
  call.ceil_mode = reader.flag("ceil_mode").value_or(false);
  if (call.function == Function::lp_pool) {
    call.norm_type = required(reader.real("norm_type"), "norm_type");
    return;
  }
  call.padding = sizes("padding").value_or(Integers(call.dimensions, 0));
  if (call.function == Function::max_pool) {
    call.dilation = sizes("dilation").value_or(Integers(call.dimensions, 1));
    return;
  }
  call.count_include_pad = reader.flag("count_include_pad").value_or(true);
  if (call.dimensions > 1 && !reader.is_none("divisor_override")) {
    call.divisor_override = reader.integer("divisor_override");
  }
}

}  // namespace

TorchCall read_torch_call(const Case& question) {
  TorchCall call = call_named(question.op);
  call.indices = question.indices;
  AttributeReader reader(question.attributes);
  if (question.op.starts_with("adaptive")) {
    call.output_size = read_output_size(reader, call.dimensions, question.input.shape());
  } else {
    read_window(reader, call);
  }
  if (call.function == Function::max_pool || call.function == Function::adaptive_max_pool) {
    require(reader.flag("return_indices").value_or(call.indices) == call.indices,
            "'return_indices' disagrees with 'indices'");
  } else {
    require(!call.indices, "only a maximum has indices");
  }
  reader.refuse_unread();
  return call;
}

}  // namespace poolcheck::oracle
