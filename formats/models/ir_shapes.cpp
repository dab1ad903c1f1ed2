#include <algorithm>

#include "poolcheck/formats/models/ir.hpp"
#include "poolcheck/formats/models/ir_rules.hpp"

namespace poolcheck::models {
namespace {

constexpr std::size_t kLongestComputedList = 64;

bool is_fixed(const IrValue& value) {
  return value.shape && std::ranges::count(*value.shape, kOpenSize) == 0;
}

/// With sizes from which no rule's arithmetic overflows.
std::optional<Shape> tamed(std::optional<Shape> shape) {
  if (!shape || shape->size() > kLongestComputedList) return std::nullopt;
  std::ranges::replace_if(
      *shape, [](std::int64_t size) { return size < 0 || size > INT32_MAX; }, kOpenSize);
  return shape;
}

/// What the file states stands.
void fill_in(IrValue& value, const std::optional<Shape>& derived) {
  if (!value.shape) value.shape = derived;
  if (!derived || derived->size() != value.shape->size()) return;
  for (std::size_t axis = 0; axis < derived->size(); ++axis) {
    if ((*value.shape)[axis] == kOpenSize) (*value.shape)[axis] = (*derived)[axis];
  }
}

void pass_arguments(const std::vector<IrValue>& inputs, IrBody& body) {
  for (const IrArgument& argument : body.arguments) {
    const auto parameter =
        std::ranges::find(body.graph.layers, argument.parameter_id, &IrLayer::id);
    if (parameter == body.graph.layers.end() || parameter->type != "Parameter") continue;
    IrValue given = inputs[argument.input];
    if (argument.sliced_axis) {
      const std::int64_t axis = *argument.sliced_axis;
      if (!given.shape || axis < 0 || axis >= std::ssize(*given.shape)) continue;
      (*given.shape)[axis] = kOpenSize;
      given.elements.reset();
    }
    fill_in(parameter->outputs.front(), given.shape);
    parameter->outputs.front().elements = given.elements;
  }
}

/// Of an If whose branches have one result each, and agree on its shape.
std::optional<Shape> branch_shape(const IrLayer& layer) {
  std::vector<std::optional<Shape>> shapes;
  for (const IrBody& body : layer.bodies) {
    for (const IrLayer& inner : body.graph.layers) {
      if (inner.type == "Result" && !inner.inputs.empty())
        shapes.push_back(body.graph.at(inner.inputs.front()).shape);
    }
  }
  return shapes.size() == 2 && shapes[0] == shapes[1] ? shapes[0] : std::nullopt;
}

}  // namespace

std::set<std::string> propagate_shapes(IrGraph& graph) {
  std::set<std::string> obstacles;
  for (IrLayer& layer : graph.layers) {
    if (layer.inputs.empty()) continue;
    std::vector<IrValue> inputs;
    inputs.reserve(layer.inputs.size());
    for (const IrEdge& edge : layer.inputs)
      inputs.push_back({.shape = tamed(graph.at(edge).shape), .elements = graph.at(edge).elements});
    for (IrBody& body : layer.bodies) {
      pass_arguments(inputs, body);
      obstacles.merge(propagate_shapes(body.graph));
    }
    if (layer.outputs.empty()) continue;
    const auto shape =
        tamed(layer.type == "If" ? branch_shape(layer) : ir_output_shape(layer, inputs));
    for (IrValue& output : layer.outputs) fill_in(output, shape);
    IrValue& first = layer.outputs.front();
    first.elements = ir_output_elements(layer, inputs);
    if (first.elements && first.elements->size() > kLongestComputedList) first.elements.reset();
    if (first.shape && !is_fixed(first) && std::ranges::all_of(inputs, is_fixed))
      obstacles.insert(layer.type);
  }
  return obstacles;
}

}  // namespace poolcheck::models
