#include <algorithm>
#include <array>
#include <span>
#include <utility>

#include "poolcheck/core/spelling.hpp"
#include "poolcheck/formats/models/onnx.hpp"

namespace poolcheck::models {
namespace {

constexpr std::array<std::pair<std::int32_t, ElementType>, 8> kOnnxTypes{{
    {onnx::TensorProto::DOUBLE, ElementType::f64},
    {onnx::TensorProto::FLOAT, ElementType::f32},
    {onnx::TensorProto::FLOAT16, ElementType::f16},
    {onnx::TensorProto::BFLOAT16, ElementType::bf16},
    {onnx::TensorProto::INT8, ElementType::i8},
    {onnx::TensorProto::UINT8, ElementType::u8},
    {onnx::TensorProto::INT32, ElementType::i32},
    {onnx::TensorProto::INT64, ElementType::i64},
}};

}  // namespace

bool is_standard(const onnx::NodeProto& node) {
  return node.domain().empty() || node.domain() == "ai.onnx";
}

bool is_standard_pool(const onnx::NodeProto& node) {
  constexpr std::array kPools{"MaxPool",       "AveragePool",       "LpPool",
                              "GlobalMaxPool", "GlobalAveragePool", "GlobalLpPool"};
  return is_standard(node) &&
         std::ranges::any_of(kPools, [&](const char* op) { return node.op_type() == op; });
}

const onnx::AttributeProto* find_attribute(const onnx::NodeProto& node, const std::string& name) {
  for (const onnx::AttributeProto& attribute : node.attribute()) {
    if (attribute.name() == name) return &attribute;
  }
  return nullptr;
}

Attribute attribute_from(const onnx::AttributeProto& proto) {
  using Proto = onnx::AttributeProto;
  // The oldest models state no type, and writers on proto3 no value that is 0.
  if (proto.type() == Proto::INT || proto.has_i())
    return Attribute::scalar(std::int64_t{proto.i()});
  if (proto.type() == Proto::FLOAT || proto.has_f()) return Attribute::scalar(double{proto.f()});
  if (proto.type() == Proto::STRING || proto.has_s()) return Attribute::scalar(proto.s());
  Attribute list = Attribute::list({proto.ints().begin(), proto.ints().end()});
  for (const float item : proto.floats()) list.items.emplace_back(double{item});
  for (const std::string& item : proto.strings()) list.items.emplace_back(item);
  return list;
}

ModelShape shape_from(const onnx::TypeProto& type) {
  if (!type.tensor_type().has_shape()) return std::nullopt;
  std::vector<ModelSize> sizes;
  for (const auto& dim : type.tensor_type().shape().dim()) {
    ModelSize& size = sizes.emplace_back();
    if (dim.has_dim_value() && dim.dim_value() >= 0) size.value = dim.dim_value();
    // Shape inference makes up such a name for every size that it does not know.
    if (!dim.dim_param().starts_with("unk__")) size.symbol = dim.dim_param();
  }
  return sizes;
}

std::string type_name(std::int32_t onnx_type) {
  for (const auto& [number, type] : kOnnxTypes) {
    if (number == onnx_type) return std::string(name(type));
  }
  if (onnx_type == onnx::TensorProto::UNDEFINED) return "";
  if (!onnx::TensorProto::DataType_IsValid(onnx_type)) return "type " + std::to_string(onnx_type);
  return lower_case(
      onnx::TensorProto::DataType_Name(static_cast<onnx::TensorProto::DataType>(onnx_type)));
}

std::optional<std::vector<Number>> elements_of(const onnx::TensorProto& tensor) {
  const auto type = find_element_type(type_name(tensor.data_type()));
  if (!type || tensor.data_location() == onnx::TensorProto::EXTERNAL) return std::nullopt;
  std::vector<Number> elements(tensor.int64_data().begin(), tensor.int64_data().end());
  elements.insert(elements.end(), tensor.float_data().begin(), tensor.float_data().end());
  elements.insert(elements.end(), tensor.double_data().begin(), tensor.double_data().end());
  const std::size_t width = traits(*type).bytes;
  for (const std::int64_t bits : tensor.int32_data())
    elements.push_back(load_element(*type, std::as_bytes(std::span(&bits, 1)).data()));
  const auto raw = std::as_bytes(std::span(tensor.raw_data()));
  for (std::size_t at = 0; at + width <= raw.size(); at += width)
    elements.push_back(load_element(*type, &raw[at]));
  return elements;
}

}  // namespace poolcheck::models
