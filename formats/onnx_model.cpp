#include "poolcheck/formats/onnx_model.hpp"

#include <fmt/format.h>
#include <onnx/onnx_pb.h>

#include <algorithm>
#include <array>

#include "poolcheck/core/input_error.hpp"
#include "poolcheck/core/spelling.hpp"

namespace poolcheck {
namespace {

/// ONNX has no flags, only integers.
std::optional<std::int64_t> as_onnx_integer(const Scalar& value) {
  if (const auto* flag = std::get_if<bool>(&value)) return *flag ? 1 : 0;
  return as_integer(value);
}

/// JSON does not tell 2 from 2.0, so the one attribute that is a float has to be known.
bool is_float_attribute(const Case& question, const std::string& name) {
  return name == "p" && question.opset.version == 1;
}

void write_onnx_attribute(const Attribute& attribute, bool is_float, onnx::AttributeProto& proto) {
  using Proto = onnx::AttributeProto;
  const auto all = [&](auto holds) {
    return std::ranges::all_of(attribute.items,
                               [&](const Scalar& item) { return static_cast<bool>(holds(item)); });
  };
  const bool is_list = attribute.is_list;
  if (!is_float && all(as_onnx_integer)) {
    proto.set_type(is_list ? Proto::INTS : Proto::INT);
    for (const Scalar& item : attribute.items)
      is_list ? proto.add_ints(*as_onnx_integer(item)) : proto.set_i(*as_onnx_integer(item));
  } else if (all(as_real)) {
    proto.set_type(is_list ? Proto::FLOATS : Proto::FLOAT);
    for (const Scalar& item : attribute.items) {
      const auto value = static_cast<float>(round_to(ElementType::f32, *as_real(item)));
      is_list ? proto.add_floats(value) : proto.set_f(value);
    }
  } else if (all([](const Scalar& item) { return std::holds_alternative<std::string>(item); })) {
    proto.set_type(is_list ? Proto::STRINGS : Proto::STRING);
    for (const Scalar& item : attribute.items)
      *(is_list ? proto.add_strings() : proto.mutable_s()) = std::get<std::string>(item);
  } else {
    throw InputError(
        fmt::format("no ONNX attribute can hold the value of {}", in_quotes(proto.name())));
  }
}

/// Its sizes are all unknown.
onnx::TensorShapeProto& declare_onnx_value(onnx::ValueInfoProto& value, const std::string& name,
                                           ElementType type, std::int64_t rank) {
  value.set_name(name);
  onnx::TypeProto::Tensor& tensor = *value.mutable_type()->mutable_tensor_type();
  tensor.set_elem_type(onnx_type_code(type));
  for (std::int64_t axis = 0; axis < rank; ++axis) tensor.mutable_shape()->add_dim();
  return *tensor.mutable_shape();
}

}  // namespace

std::string onnx_model(const Case& question, ModelShapes shapes) {
  if (question.opset.family != "onnx")
    throw InputError("an ONNX model cannot hold a case of " + to_string(question.opset));
  onnx::ModelProto model;
  model.set_ir_version(onnx_ir_version(question.opset.version));
  model.set_producer_name(kOnnxProducer);
  model.add_opset_import()->set_version(question.opset.version);
  model.mutable_opset_import(0)->set_domain("");
  onnx::GraphProto& graph = *model.mutable_graph();
  graph.set_name("case");

  onnx::NodeProto& node = *graph.add_node();
  node.set_name("pool");
  node.set_op_type(question.op);
  for (const auto& [name, attribute] : question.attributes) {
    if (attribute == Attribute::scalar({})) continue;
    onnx::AttributeProto& proto = *node.add_attribute();
    proto.set_name(name);
    write_onnx_attribute(attribute, is_float_attribute(question, name), proto);
  }

  const Tensor& input = question.input;
  node.add_input("x");
  auto& sizes = declare_onnx_value(*graph.add_input(), "x", input.type(), input.rank());
  for (int axis = 0; axis < sizes.dim_size(); ++axis) {
    if (is_left_open(shapes, axis)) {
      sizes.mutable_dim(axis)->set_dim_param(fmt::format("size{}", axis));
    } else {
      sizes.mutable_dim(axis)->set_dim_value(input.shape()[axis]);
    }
  }
  node.add_output("y");
  declare_onnx_value(*graph.add_output(), "y", input.type(), input.rank());
  if (question.indices) {
    node.add_output("indices");
    declare_onnx_value(*graph.add_output(), "indices", ElementType::i64, input.rank());
  }
  return model.SerializeAsString();
}

std::string onnx_tensor(const Tensor& tensor, const std::string& name) {
  onnx::TensorProto proto;
  proto.set_name(name);
  proto.set_data_type(onnx_type_code(tensor.type()));
  for (const std::int64_t size : tensor.shape()) proto.add_dims(size);
  proto.mutable_raw_data()->assign(reinterpret_cast<const char*>(tensor.bytes().data()),
                                   tensor.bytes().size());
  return proto.SerializeAsString();
}

std::int64_t onnx_ir_version(int opset) {
  constexpr int kFirstIrVersion = 3;
  constexpr std::array kOpsetsWithNewIr{9, 10, 11, 12, 15, 19, 21, 23, 24, 25, 28};
  return kFirstIrVersion +
         std::ranges::count_if(kOpsetsWithNewIr, [&](int first) { return first <= opset; });
}

int onnx_type_code(ElementType type) {
  switch (type) {
    case ElementType::f64: return onnx::TensorProto::DOUBLE;
    case ElementType::f32: return onnx::TensorProto::FLOAT;
    case ElementType::f16: return onnx::TensorProto::FLOAT16;
    case ElementType::bf16: return onnx::TensorProto::BFLOAT16;
    case ElementType::i8: return onnx::TensorProto::INT8;
    case ElementType::u8: return onnx::TensorProto::UINT8;
    case ElementType::i32: return onnx::TensorProto::INT32;
    case ElementType::i64: return onnx::TensorProto::INT64;
  }
  return onnx::TensorProto::UNDEFINED;
}

std::optional<ElementType> from_onnx_type_code(int code) {
  const auto* found = std::ranges::find(kElementTypes, code, onnx_type_code);
  return found == kElementTypes.end() ? std::nullopt : std::optional(*found);
}

}  // namespace poolcheck
