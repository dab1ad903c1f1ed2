#include <set>
#include <string_view>

#include "poolcheck/formats/models/onnx.hpp"

namespace poolcheck::models {
namespace {

void write_shape(const ModelShape& shape, onnx::ValueInfoProto& value) {
  if (!shape) return;
  onnx::TensorShapeProto& written = *value.mutable_type()->mutable_tensor_type()->mutable_shape();
  written.clear_dim();
  for (const ModelSize& size : *shape) {
    auto& dim = *written.add_dim();
    if (size.value) dim.set_dim_value(*size.value);
    if (!size.symbol.empty()) dim.set_dim_param(size.symbol);
  }
}

/// People open the sizes of an input and leave those of the other values as they were. Only what
/// follows from a custom operator cannot be inferred again.
void forget_fixed_shapes(onnx::GraphProto& graph) {
  std::set<std::string_view> inferable;
  for (const onnx::NodeProto& node : graph.node()) {
    if (is_standard(node)) inferable.insert(node.output().begin(), node.output().end());
  }
  for (auto* values : {graph.mutable_value_info(), graph.mutable_output()}) {
    for (onnx::ValueInfoProto& value : *values) {
      if (inferable.contains(value.name()) && fixed_shape(shape_from(value.type())))
        value.mutable_type()->mutable_tensor_type()->clear_shape();
    }
  }
}

}  // namespace

void set_input_shapes(onnx::GraphProto& graph, const std::vector<InputShape>& given) {
  // Some exporters spell an open size -1, which shape inference would take for a number.
  for (auto* values : {graph.mutable_input(), graph.mutable_value_info(), graph.mutable_output()}) {
    for (onnx::ValueInfoProto& value : *values) write_shape(shape_from(value.type()), value);
  }
  // Older models list their weights as inputs too.
  std::set<std::string_view> weights;
  for (const onnx::TensorProto& tensor : graph.initializer()) weights.insert(tensor.name());
  std::vector<ModelInput> inputs;
  std::vector<onnx::ValueInfoProto*> values;
  for (onnx::ValueInfoProto& input : *graph.mutable_input()) {
    if (weights.contains(input.name()) || !input.type().has_tensor_type()) continue;
    inputs.push_back({{input.name()}, shape_from(input.type())});
    values.push_back(&input);
  }
  fix_input_shapes(given, inputs);
  bool has_changed = false;
  for (std::size_t number = 0; number < inputs.size(); ++number) {
    has_changed = has_changed || inputs[number].shape != shape_from(values[number]->type());
    write_shape(inputs[number].shape, *values[number]);
  }
  if (has_changed) forget_fixed_shapes(graph);
}

}  // namespace poolcheck::models
