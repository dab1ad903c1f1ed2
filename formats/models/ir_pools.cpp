#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <fstream>

#include "poolcheck/core/input_error.hpp"
#include "poolcheck/core/parse.hpp"
#include "poolcheck/core/spelling.hpp"
#include "poolcheck/formats/models/ir.hpp"
#include "poolcheck/formats/models/readers.hpp"

namespace poolcheck::models {
namespace {

ModelShape shape_of(const IrValue& value) {
  if (!value.shape) return std::nullopt;
  std::vector<ModelSize> sizes;
  for (const std::int64_t size : *value.shape)
    sizes.push_back(size == kOpenSize ? ModelSize() : ModelSize{size});
  return sizes;
}

Scalar ir_scalar(const std::string& text) {
  if (const auto number = parse_whole<std::int64_t>(text)) return *number;
  const std::string word = lower_case(text);
  return word == "true" || word == "false" ? Scalar(word == "true") : Scalar(text);
}

/// IR spells a list of one item as it spells a number, so the name has to tell.
Attributes ir_attributes(const IrLayer& layer) {
  Attributes attributes;
  for (const auto& [name, text] : layer.data) {
    const bool is_optional_list = name == "dilations" || name.starts_with("pads_");
    if (is_optional_list && text.empty()) continue;
    if (is_optional_list || name == "kernel" || name == "strides") {
      attributes[name].is_list = true;
      for (const std::string& item : comma_separated(text))
        attributes[name].items.push_back(ir_scalar(item));
    } else {
      attributes[name] = Attribute::scalar(ir_scalar(text));
    }
  }
  return attributes;
}

/// It is the second input. Without the .bin, the last sizes of the output still tell it.
void read_output_shape(const IrGraph& graph, const IrLayer& layer, PoolNode& pool) {
  auto sizes = whole_numbers(graph.at(layer.inputs[1]).elements);
  const std::optional<Shape>& output = layer.outputs.front().shape;
  if (!sizes && output && output->size() > 2) sizes.emplace(output->begin() + 2, output->end());
  if (sizes && std::ranges::count(*sizes, kOpenSize) == 0) {
    pool.attributes["output_shape"] = Attribute::list(*sizes);
  } else if (graph.layers[layer.inputs[1].layer].type == "Const") {
    pool.gap = "its output_shape is in the .bin, which is missing or too short";
  } else {
    pool.gap = "its output_shape is computed when the model runs";
  }
}

std::optional<FeedingPad> ir_pad(const IrGraph& graph, const IrLayer& layer) {
  if (layer.type != "Pad" || layer.inputs.size() < 3) return std::nullopt;
  FeedingPad pad{layer.name, layer.word("pad_mode")};
  const auto value =
      layer.inputs.size() > 3 ? graph.at(layer.inputs[3]).elements : std::vector<Number>{0};
  if (pad.mode == "constant" && value && value->size() == 1)
    pad.value = static_cast<double>(value->front());
  const auto begins = whole_numbers(graph.at(layer.inputs[1]).elements);
  const auto ends = whole_numbers(graph.at(layer.inputs[2]).elements);
  if (begins && ends) {
    pad.begins = *begins;
    pad.ends = *ends;
  }
  return pad;
}

/// 0 unless the layer is a pool of one of OpenVINO's numbered opsets.
int pool_opset(const IrLayer& layer) {
  constexpr std::string_view kPrefix = "opset";
  const bool is_pool = layer.type == "MaxPool" || layer.type == "AvgPool" ||
                       layer.type == "AdaptiveMaxPool" || layer.type == "AdaptiveAvgPool";
  if (!is_pool || !layer.version.starts_with(kPrefix)) return 0;
  return std::max(0, parse_whole<int>(layer.version.substr(kPrefix.size())).value_or(0));
}

PoolNode ir_pool(const IrGraph& graph, std::size_t position, const std::string& scope) {
  const IrLayer& layer = graph.layers[position];
  const bool is_adaptive = layer.type.starts_with("Adaptive");
  if (layer.inputs.size() != (is_adaptive ? 2 : 1) || layer.outputs.empty()) {
    throw InputError(
        fmt::format("the OpenVINO IR is corrupt: the {} {} has {} inputs and {} outputs",
                    layer.type, in_quotes(layer.name), layer.inputs.size(), layer.outputs.size()));
  }
  const auto reads_indices = [&](const IrLayer& other) {
    return std::ranges::count(other.inputs, IrEdge{position, 1}) > 0;
  };
  const IrValue& input = graph.at(layer.inputs.front());
  PoolNode pool{.name = layer.name,
                .scope = scope,
                .opset = {"openvino", pool_opset(layer)},
                .op = layer.type,
                .attributes = ir_attributes(layer),
                .indices = std::ranges::any_of(graph.layers, reads_indices),
                .element_type = input.element_type,
                .input = shape_of(input),
                .output = shape_of(layer.outputs.front()),
                .pad = ir_pad(graph, graph.layers[layer.inputs.front().layer])};
  if (is_adaptive) read_output_shape(graph, layer, pool);
  return pool;
}

void add_ir_pools(const IrGraph& graph, const std::string& scope, ModelPools& found,
                  OtherPools& others) {
  for (std::size_t position = 0; position < graph.layers.size(); ++position) {
    const IrLayer& layer = graph.layers[position];
    if (pool_opset(layer) > 0) {
      found.pools.push_back(ir_pool(graph, position, scope));
    } else {
      others.consider(layer.version.empty() ? layer.type : layer.version + "." + layer.type);
    }
    for (const IrBody& body : layer.bodies)
      add_ir_pools(body.graph, within(scope, within(layer.name, body.name)), found, others);
  }
}

void set_ir_inputs(IrGraph& graph, const std::vector<InputShape>& given) {
  std::vector<ModelInput> inputs;
  std::vector<IrValue*> values;
  for (IrLayer& layer : graph.layers) {
    if (layer.type != "Parameter") continue;
    IrValue& value = layer.outputs.front();
    values.push_back(&value);
    inputs.push_back({value.names, shape_of(value)});
    inputs.back().names.push_back(layer.name);
  }
  fix_input_shapes(given, inputs);
  for (std::size_t number = 0; number < inputs.size(); ++number) {
    if (!inputs[number].shape) continue;
    Shape& shape = values[number]->shape.emplace();
    for (const ModelSize& size : *inputs[number].shape)
      shape.push_back(size.value.value_or(kOpenSize));
  }
}

}  // namespace

ModelPools read_ir(std::istream& file, const ModelRequest& request) {
  const auto weights_path = std::filesystem::path(request.path).replace_extension(".bin");
  std::ifstream weights;
  if (std::error_code ignored; std::filesystem::is_regular_file(weights_path, ignored))
    weights.open(weights_path, std::ios::binary);
  IrGraph graph = read_ir_graph(file, weights);
  set_ir_inputs(graph, request.input_shapes);
  const std::set<std::string> obstacles = propagate_shapes(graph);

  ModelPools found;
  OtherPools others;
  add_ir_pools(graph, "", found, others);
  others.add_note(found.notes);
  const auto is_open = [](const PoolNode& pool) { return !fixed_shape(pool.input); };
  if (!obstacles.empty() && std::ranges::any_of(found.pools, is_open)) {
    found.notes.push_back(fmt::format(
        "Sizes could not be followed through {}{}. IR converted at a fixed shape has them all.",
        fmt::join(obstacles, ", "), weights.is_open() ? "" : " without the .bin"));
  }
  return found;
}

}  // namespace poolcheck::models
