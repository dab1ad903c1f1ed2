#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "poolcheck/core/input_error.hpp"
#include "poolcheck/core/spelling.hpp"
#include "poolcheck/formats/models/onnx.hpp"
#include "poolcheck/formats/models/readers.hpp"

namespace poolcheck::models {
namespace {

using Elements = std::optional<std::vector<Number>>;

/// What a graph says of one value.
struct OnnxValue {
  std::string element_type;
  ModelShape shape;
  const onnx::NodeProto* producer = nullptr;
  const onnx::TensorProto* initializer = nullptr;
  bool is_defined = false;
};

std::vector<const onnx::GraphProto*> subgraphs_of(const onnx::NodeProto& node) {
  std::vector<const onnx::GraphProto*> bodies;
  for (const onnx::AttributeProto& attribute : node.attribute()) {
    if (attribute.has_g()) bodies.push_back(&attribute.g());
    for (const onnx::GraphProto& body : attribute.graphs()) bodies.push_back(&body);
  }
  return bodies;
}

void add_read_values(const onnx::GraphProto& graph, std::set<std::string_view>& names) {
  for (const onnx::ValueInfoProto& output : graph.output()) names.insert(output.name());
  for (const onnx::NodeProto& node : graph.node()) {
    names.insert(node.input().begin(), node.input().end());
    for (const onnx::GraphProto* body : subgraphs_of(node)) add_read_values(*body, names);
  }
}

Elements numbers_in(const onnx::AttributeProto* attribute) {
  if (attribute == nullptr || attribute->has_sparse_tensor()) return std::nullopt;
  if (attribute->has_t()) return elements_of(attribute->t());
  std::vector<Number> numbers;
  for (const Scalar& item : attribute_from(*attribute).items)
    numbers.push_back(as_real(item).value_or(NAN));
  return numbers;
}

/// The values that the nodes of a graph can read.
class OnnxScope {
 public:
  OnnxScope(const onnx::GraphProto& graph, const OnnxScope* outer) : outer_(outer) {
    for (const auto* list : {&graph.input(), &graph.value_info(), &graph.output()}) {
      for (const onnx::ValueInfoProto& info : *list) {
        OnnxValue& value = values_[info.name()];
        if (value.element_type.empty())
          value.element_type = type_name(info.type().tensor_type().elem_type());
        if (!fixed_shape(value.shape) && shape_from(info.type()))
          value.shape = shape_from(info.type());
        value.is_defined = value.is_defined || list == &graph.input();
      }
    }
    for (const onnx::TensorProto& tensor : graph.initializer()) {
      values_[tensor.name()] = {type_name(tensor.data_type()),
                                model_shape({tensor.dims().begin(), tensor.dims().end()}), nullptr,
                                &tensor, true};
    }
    for (const onnx::NodeProto& node : graph.node()) {
      for (const std::string& name : node.output()) {
        values_[name].producer = &node;
        values_[name].is_defined = true;
      }
    }
    add_read_values(graph, read_);
  }

  const OnnxValue* find(const std::string& name) const {
    const auto found = values_.find(name);
    if (found != values_.end() && found->second.is_defined) return &found->second;
    return outer_ == nullptr ? nullptr : outer_->find(name);
  }

  bool is_read(const std::string& name) const { return !name.empty() && read_.contains(name); }

  /// The value that `name` is a copy of, perhaps in another type.
  const OnnxValue* source_of(const std::string& name) const {
    constexpr int kLongestChain = 16;
    const OnnxValue* value = find(name);
    for (int step = 0; step < kLongestChain && value != nullptr; ++step) {
      const onnx::NodeProto* node = value->producer;
      if (node == nullptr || node->input_size() == 0 ||
          (node->op_type() != "Identity" && !node->op_type().starts_with("Cast")))
        break;
      value = find(node->input(0));
    }
    return value;
  }

  Elements constant(const std::string& name) const {
    const OnnxValue* value = source_of(name);
    if (value == nullptr) return std::nullopt;
    if (value->initializer != nullptr) return elements_of(*value->initializer);
    const onnx::NodeProto* node = value->producer;
    if (node == nullptr || node->op_type() != "Constant" || node->attribute_size() != 1)
      return std::nullopt;
    return numbers_in(&node->attribute(0));
  }

 private:
  const OnnxScope* outer_;
  std::map<std::string_view, OnnxValue> values_;
  std::set<std::string_view> read_;
};

/// An attribute before Pad-11, and an input from then on.
Elements pad_argument(const onnx::NodeProto& pad, const OnnxScope& scope, const char* attribute,
                      int input, const Elements& otherwise) {
  if (input < pad.input_size() && !pad.input(input).empty())
    return scope.constant(pad.input(input));
  const onnx::AttributeProto* given = find_attribute(pad, attribute);
  return given == nullptr ? otherwise : numbers_in(given);
}

void read_amounts(const onnx::NodeProto& node, const OnnxScope& scope, const ModelShape& padded,
                  FeedingPad& pad) {
  const auto amounts = whole_numbers(
      pad_argument(node, scope, "pads", 1, numbers_in(find_attribute(node, "paddings"))));
  auto axes = whole_numbers(pad_argument(node, scope, "axes", 3, std::vector<Number>()));
  if (!amounts || !axes || (!axes->empty() && !padded)) return;
  const std::int64_t count = std::ssize(*amounts) / 2;
  const std::int64_t rank = axes->empty() ? count : std::ssize(*padded);
  if (axes->empty()) {
    for (std::int64_t axis = 0; axis < rank; ++axis) axes->push_back(axis);
  }
  const auto is_axis = [&](std::int64_t axis) { return axis >= -rank && axis < rank; };
  if (std::ssize(*axes) != count || !std::ranges::all_of(*axes, is_axis)) return;
  pad.begins = pad.ends = Shape(rank);
  for (std::int64_t at = 0; at < count; ++at) {
    const std::int64_t axis = ((*axes)[at] + rank) % rank;
    pad.begins[axis] = (*amounts)[at];
    pad.ends[axis] = (*amounts)[count + at];
  }
}

std::optional<FeedingPad> onnx_pad(const OnnxValue* input, const OnnxScope& scope) {
  const onnx::NodeProto* node = input == nullptr ? nullptr : input->producer;
  if (node == nullptr || node->op_type() != "Pad" || !is_standard(*node)) return std::nullopt;
  const onnx::AttributeProto* mode = find_attribute(*node, "mode");
  FeedingPad pad{node->name(), mode == nullptr ? "constant" : mode->s()};
  const Elements value = pad_argument(*node, scope, "value", 2, std::vector<Number>{0});
  if (pad.mode == "constant" && value && value->size() == 1)
    pad.value = static_cast<double>(value->front());
  read_amounts(*node, scope, input->shape, pad);
  return pad;
}

PoolNode onnx_pool(const onnx::NodeProto& node, const NodeOrigin& origin, const OnnxScope& scope) {
  const auto refuse = [&](const std::string& why) {
    return InputError(fmt::format("the ONNX model is corrupt: its {} node {} {}", node.op_type(),
                                  in_quotes(node.name()), why));
  };
  if (origin.opset_version == 0) throw refuse("is of an opset that the model does not import");
  if (node.input_size() != 1) throw refuse(fmt::format("has {} inputs", node.input_size()));
  if (node.output_size() == 0) throw refuse("has no output");
  const OnnxValue* input = scope.find(node.input(0));
  if (input == nullptr) throw refuse("reads " + in_quotes(node.input(0)) + ", which nothing makes");

  const OnnxValue* output = scope.find(node.output(0));
  PoolNode pool{.name = node.name(),
                .scope = origin.scope,
                .opset = {"onnx", origin.opset_version},
                .op = node.op_type(),
                .indices = node.output_size() > 1 && scope.is_read(node.output(1)),
                .element_type = input->element_type,
                .input = input->shape,
                .output = output->shape,
                .pad = onnx_pad(scope.source_of(node.input(0)), scope)};
  for (const onnx::AttributeProto& attribute : node.attribute()) {
    // ONNX leaves these names to tools.
    if (!attribute.name().starts_with("__"))
      pool.attributes[attribute.name()] = attribute_from(attribute);
  }
  return pool;
}

void add_onnx_pools(const onnx::GraphProto& graph, const OnnxScope* outer, const Inlining& inlining,
                    ModelPools& found, OtherPools& others) {
  const OnnxScope scope(graph, outer);
  for (const onnx::NodeProto& node : graph.node()) {
    if (is_standard_pool(node)) {
      found.pools.push_back(onnx_pool(node, inlining.origin_of(node), scope));
    } else if (is_standard(node) || node.domain().starts_with("ai.onnx.")) {
      others.consider(node.op_type());
    } else {
      others.add(node.domain() + "." + node.op_type());
    }
    for (const onnx::GraphProto* body : subgraphs_of(node))
      add_onnx_pools(*body, &scope, inlining, found, others);
  }
}

}  // namespace

ModelPools read_onnx(std::istream& file, std::int64_t bytes, const ModelRequest& request) {
  onnx::ModelProto model = read_without_weights(file, bytes);
  const Inlining inlining = inline_functions(model);
  set_input_shapes(*model.mutable_graph(), request.input_shapes);
  fold_pad_amounts(model);
  ModelPools found;
  if (!inlining.origins.empty()) {
    if (const auto failure = infer_shapes(model, request.onnx_shapes_program)) {
      found.notes.push_back(
          "ONNX's shape inference stopped early, so some shapes may be missing: " + *failure);
    }
  }
  OtherPools others;
  add_onnx_pools(model.graph(), nullptr, inlining, found, others);
  others.add_note(found.notes);
  for (const std::string& function : inlining.uncalled_with_pools) {
    found.notes.push_back(
        fmt::format("Nothing calls the function {}, so its pools never run.", in_quotes(function)));
  }
  return found;
}

}  // namespace poolcheck::models
