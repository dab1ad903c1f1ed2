#include <algorithm>
#include <map>

#include "poolcheck/formats/models/onnx.hpp"
#include "poolcheck/formats/models/readers.hpp"

namespace poolcheck::models {
namespace {

constexpr std::int64_t kMostFolded = 64;

/// A short list of integers, seen as a matrix with rows of `width`.
struct Folded {
  Shape items;
  std::int64_t width = 1;

  std::int64_t rows() const { return std::ssize(items) / width; }
};

/// Clamps to 32 bits, as the ends of a slice are often near the limits of int64.
std::optional<Folded> folded_tensor(const onnx::TensorProto& tensor) {
  if (tensor.data_type() != onnx::TensorProto::INT64 || tensor.dims_size() != 1)
    return std::nullopt;
  auto elements = elements_of(tensor);
  if (!elements || std::ssize(*elements) > kMostFolded) return std::nullopt;
  for (Number& element : *elements) element = std::clamp<Number>(element, -INT32_MAX, INT32_MAX);
  return Folded{whole_numbers(elements).value_or(Shape())};
}

std::optional<Folded> filled(const onnx::NodeProto& node, const Shape& shape) {
  const onnx::AttributeProto* value = find_attribute(node, "value");
  const auto fill = value == nullptr ? std::nullopt : folded_tensor(value->t());
  if (!fill || fill->items.size() != 1 || shape.size() != 1 || shape[0] < 0 ||
      shape[0] > kMostFolded)
    return std::nullopt;
  return Folded{Shape(shape[0], fill->items[0])};
}

std::optional<Folded> transposed_matrix(const onnx::NodeProto& node, const Folded& matrix) {
  const onnx::AttributeProto* order = find_attribute(node, "perm");
  if (matrix.items.empty() ||
      (order != nullptr && attribute_from(*order) != Attribute::list({1, 0})))
    return std::nullopt;
  Folded result{{}, matrix.rows()};
  for (std::int64_t column = 0; column < matrix.width; ++column) {
    for (std::int64_t row = 0; row < matrix.rows(); ++row)
      result.items.push_back(matrix.items[(row * matrix.width) + column]);
  }
  return result;
}

/// Only the slice that reverses the rows.
std::optional<Folded> reversed_rows(const std::vector<Folded>& inputs) {
  const Folded& matrix = inputs.front();
  if (inputs.size() != 5 || inputs[1].items != Shape{-1} || inputs[2].items != Shape{-INT32_MAX} ||
      inputs[3].items != Shape{0} || inputs[4].items != Shape{-1})
    return std::nullopt;
  Folded result{{}, matrix.width};
  for (auto row = matrix.items.end(); row != matrix.items.begin(); row -= matrix.width)
    result.items.insert(result.items.end(), row - matrix.width, row);
  return result;
}

std::optional<Folded> fold(const onnx::NodeProto& node, const std::vector<Folded>& inputs) {
  const std::string& op = node.op_type();
  if (const auto* value = find_attribute(node, "value"); op == "Constant" && value != nullptr)
    return folded_tensor(value->t());
  if (inputs.empty()) return std::nullopt;
  const Folded& first = inputs.front();
  if (op == "Cast" || op == "Identity") return first;
  if (op == "ConstantOfShape") return filled(node, first.items);
  if (op == "Transpose") return transposed_matrix(node, first);
  if (op == "Slice") return reversed_rows(inputs);
  if (op == "Reshape") {
    const Shape& shape = inputs.back().items;
    if (shape == Shape{-1}) return Folded{first.items};
    if (shape == Shape{-1, 2} && first.items.size() % 2 == 0) return Folded{first.items, 2};
  }
  if (op != "Concat") return std::nullopt;
  Folded joined;
  for (const Folded& input : inputs) {
    joined.items.insert(joined.items.end(), input.items.begin(), input.items.end());
    if (input.width != 1 || std::ssize(joined.items) > kMostFolded) return std::nullopt;
  }
  return joined;
}

/// What the graphs around a body have defined is in `known` already.
void fold_pads_in(onnx::GraphProto& graph, std::map<std::string, Folded>& known) {
  const auto define = [&](const std::string& name, const std::optional<Folded>& value) {
    known.erase(name);
    if (value) known.emplace(name, *value);
  };
  for (const onnx::ValueInfoProto& input : graph.input()) define(input.name(), std::nullopt);
  for (const onnx::TensorProto& tensor : graph.initializer())
    define(tensor.name(), folded_tensor(tensor));
  for (onnx::NodeProto& node : *graph.mutable_node()) {
    for (onnx::AttributeProto& attribute : *node.mutable_attribute()) {
      if (attribute.has_g()) fold_pads_in(*attribute.mutable_g(), known);
    }
    std::vector<Folded> inputs;
    for (const std::string& name : node.input()) {
      if (known.contains(name)) inputs.push_back(known.at(name));
    }
    const bool can_fold = is_standard(node) && std::ssize(inputs) == node.input_size();
    for (const std::string& name : node.output())
      define(name, can_fold ? fold(node, inputs) : std::nullopt);

    if (node.op_type() != "Pad" || node.input_size() < 2 || !known.contains(node.input(1)))
      continue;
    const Shape& amounts = known.at(node.input(1)).items;
    onnx::TensorProto& tensor = *graph.add_initializer();
    tensor.set_name(node.input(1) + "@folded" + std::to_string(graph.initializer_size()));
    tensor.set_data_type(onnx::TensorProto::INT64);
    tensor.add_dims(std::ssize(amounts));
    for (const std::int64_t amount : amounts) tensor.add_int64_data(amount);
    node.set_input(1, tensor.name());
  }
}

}  // namespace

void fold_pad_amounts(onnx::ModelProto& model) {
  // Before IR version 4 an initializer has to be an input too, and Pad has no such input.
  if (model.ir_version() < 4) return;
  std::map<std::string, Folded> known;
  fold_pads_in(*model.mutable_graph(), known);
}

}  // namespace poolcheck::models
