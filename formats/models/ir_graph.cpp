#include <fmt/format.h>

#include <algorithm>
#include <pugixml.hpp>
#include <utility>

#include "poolcheck/core/blanks.hpp"
#include "poolcheck/core/input_error.hpp"
#include "poolcheck/core/parse.hpp"
#include "poolcheck/core/spelling.hpp"
#include "poolcheck/formats/models/ir.hpp"
#include "poolcheck/formats/models/readers.hpp"

namespace poolcheck::models {
namespace {

constexpr std::int64_t kMostConstantElements = 64;

/// A layer's id and a port's.
using PortId = std::pair<std::int64_t, std::int64_t>;

[[noreturn]] void refuse_ir(const std::string& why) {
  throw InputError("the OpenVINO IR is corrupt: " + why);
}

std::optional<std::int64_t> find_number(pugi::xml_node element, const char* attribute) {
  return parse_whole<std::int64_t>(trimmed(element.attribute(attribute).value()));
}

std::int64_t number_of(pugi::xml_node element, const char* attribute) {
  if (const auto number = find_number(element, attribute)) return *number;
  refuse_ir(fmt::format("the <{}> at byte {} needs a whole number as {}", element.name(),
                        element.offset_debug(), attribute));
}

std::vector<std::int64_t> port_ids(pugi::xml_node layer, const char* side) {
  std::vector<std::int64_t> ids;
  for (const pugi::xml_node port : layer.child(side).children("port"))
    ids.push_back(number_of(port, "id"));
  return ids;
}

IrValue read_port(pugi::xml_node port) {
  IrValue value{lower_case(port.attribute("precision").value()),
                comma_separated(port.attribute("names").value())};
  if (value.element_type.starts_with("fp")) value.element_type.erase(1, 1);
  if (value.element_type == "unspecified" || value.element_type == "dynamic")
    value.element_type.clear();
  for (const pugi::xml_node dim : port.children("dim")) {
    const std::string text(trimmed(dim.child_value()));
    const auto size = parse_whole<std::int64_t>(text);
    const bool is_open = size == kOpenSize || text == "?" || text.find("..") != std::string::npos;
    if (!is_open && size.value_or(kOpenSize) < 0)
      refuse_ir(fmt::format("the <dim> at byte {} is {}", dim.offset_debug(), in_quotes(text)));
    if (!value.shape) value.shape.emplace();
    value.shape->push_back(is_open ? kOpenSize : *size);
  }
  return value;
}

void read_constant(pugi::xml_node data, std::istream& weights, IrValue& value) {
  if (!value.shape) value.shape.emplace();
  const auto type = find_element_type(value.element_type);
  const auto count = element_count(*value.shape);
  const auto offset = find_number(data, "offset");
  if (!type || !offset || !count || *count > kMostConstantElements) return;
  Tensor tensor(*type, *value.shape);
  const std::int64_t bytes = std::ssize(tensor.bytes());
  weights.clear();
  if (find_number(data, "size") == bytes &&
      weights.seekg(*offset).read(reinterpret_cast<char*>(tensor.bytes().data()), bytes))
    value.elements = tensor.values();
}

/// The positions of the layers, each after those that it reads and otherwise as in the file.
std::vector<std::size_t> running_order(const std::vector<IrLayer>& layers) {
  std::vector<std::vector<std::size_t>> readers(layers.size());
  std::vector<std::size_t> waiting_for;
  std::set<std::size_t> ready;
  for (std::size_t at = 0; at < layers.size(); ++at) {
    for (const IrEdge& input : layers[at].inputs) readers[input.layer].push_back(at);
    waiting_for.push_back(layers[at].inputs.size());
    if (layers[at].inputs.empty()) ready.insert(at);
  }
  std::vector<std::size_t> order;
  while (!ready.empty()) {
    order.push_back(ready.extract(ready.begin()).value());
    for (const std::size_t reader : readers[order.back()]) {
      if (--waiting_for[reader] == 0) ready.insert(reader);
    }
  }
  if (order.size() < layers.size()) refuse_ir("its edges form a cycle");
  return order;
}

IrGraph sorted_graph(std::vector<IrLayer> layers) {
  IrGraph graph;
  std::vector<std::size_t> new_position(layers.size());
  for (const std::size_t at : running_order(layers)) {
    new_position[at] = graph.layers.size();
    for (IrEdge& input : layers[at].inputs) input.layer = new_position[input.layer];
    graph.layers.push_back(std::move(layers[at]));
  }
  return graph;
}

std::vector<IrArgument> read_arguments(pugi::xml_node layer, const char* port_map) {
  const std::vector<std::int64_t> ports = port_ids(layer, "input");
  std::vector<IrArgument> arguments;
  for (const pugi::xml_node entry : layer.child(port_map).children("input")) {
    const auto port = std::ranges::find(ports, number_of(entry, "external_port_id"));
    if (port == ports.end()) continue;
    arguments.push_back({static_cast<std::size_t>(port - ports.begin()),
                         number_of(entry, "internal_layer_id"), find_number(entry, "axis")});
  }
  // What comes back from the last iteration may have another shape.
  for (const pugi::xml_node edge : layer.child("back_edges").children("edge")) {
    std::erase_if(arguments, [&](const IrArgument& argument) {
      return argument.parameter_id == number_of(edge, "to-layer");
    });
  }
  return arguments;
}

IrGraph read_net(pugi::xml_node net, std::istream& weights, int depth);

IrLayer read_layer(pugi::xml_node element, std::istream& weights, int depth) {
  IrLayer layer{number_of(element, "id"), element.attribute("name").value(),
                element.attribute("type").value(), element.attribute("version").value()};
  if (layer.type.empty()) refuse_ir(fmt::format("layer {} has no type", layer.id));
  if (layer.name.empty()) layer.name = fmt::format("layer {}", layer.id);
  for (const pugi::xml_attribute attribute : element.child("data").attributes())
    layer.data[attribute.name()] = trimmed(attribute.value());
  for (const pugi::xml_node port : element.child("output").children("port")) {
    IrValue& value = layer.outputs.emplace_back(read_port(port));
    if (value.element_type.empty()) value.element_type = layer.word("element_type");
    if (layer.type == "Const") read_constant(element.child("data"), weights, value);
  }
  if (layer.type == "Parameter" && layer.outputs.size() != 1)
    refuse_ir(fmt::format("the Parameter {} needs one output", in_quotes(layer.name)));
  for (const std::string prefix : {"", "then_", "else_"}) {
    const std::string name = prefix + "body";
    if (const pugi::xml_node body = element.child(name.c_str())) {
      layer.bodies.push_back({name, read_net(body, weights, depth + 1),
                              read_arguments(element, (prefix + "port_map").c_str())});
    }
  }
  return layer;
}

IrGraph read_net(pugi::xml_node net, std::istream& weights, int depth) {
  if (depth > kDeepestBody)
    throw InputError(fmt::format("its bodies are nested more than {} deep", kDeepestBody));
  if (!net.child("layers")) refuse_ir(fmt::format("a <{}> has no <layers>", net.name()));
  std::vector<IrLayer> layers;
  std::set<std::int64_t> ids;
  std::map<PortId, IrEdge> outputs;
  for (const pugi::xml_node element : net.child("layers").children("layer")) {
    const IrLayer& layer = layers.emplace_back(read_layer(element, weights, depth));
    if (!ids.insert(layer.id).second) refuse_ir(fmt::format("two layers have the id {}", layer.id));
    std::size_t output = 0;
    for (const std::int64_t port : port_ids(element, "output"))
      outputs[{layer.id, port}] = {layers.size() - 1, output++};
  }
  std::map<PortId, IrEdge> sources;
  for (const pugi::xml_node edge : net.child("edges").children("edge")) {
    const PortId from{number_of(edge, "from-layer"), number_of(edge, "from-port")};
    if (!outputs.contains(from)) {
      refuse_ir(fmt::format("an edge starts at port {} of layer {}, which is no output",
                            from.second, from.first));
    }
    sources[{number_of(edge, "to-layer"), number_of(edge, "to-port")}] = outputs.at(from);
  }
  auto layer = layers.begin();
  for (const pugi::xml_node element : net.child("layers").children("layer")) {
    for (const std::int64_t port : port_ids(element, "input")) {
      const auto source = sources.find({layer->id, port});
      if (source == sources.end())
        refuse_ir(fmt::format("no edge leads to port {} of {}", port, in_quotes(layer->name)));
      layer->inputs.push_back(source->second);
    }
    ++layer;
  }
  return sorted_graph(std::move(layers));
}

}  // namespace

std::string IrLayer::word(const std::string& attribute) const {
  const auto found = data.find(attribute);
  return found == data.end() ? "" : lower_case(found->second);
}

std::optional<Shape> IrLayer::integers(const std::string& attribute) const {
  Shape values;
  for (const std::string& item : comma_separated(word(attribute))) {
    const auto value = parse_whole<std::int32_t>(item);
    if (!value) return std::nullopt;
    values.push_back(*value);
  }
  return values;
}

std::vector<std::string> comma_separated(const std::string& text) {
  std::vector<std::string> items;
  for (std::size_t from = 0, to = 0; from < text.size(); from = to + 1) {
    to = std::min(text.find(',', from), text.size());
    items.emplace_back(trimmed(std::string_view(text).substr(from, to - from)));
  }
  return items;
}

IrGraph read_ir_graph(std::istream& xml, std::istream& weights) {
  // pugixml neither loads a DTD nor expands its entities.
  pugi::xml_document document;
  if (const pugi::xml_parse_result parsed = document.load(xml); !parsed) {
    throw InputError(fmt::format("the XML is truncated or corrupt: {} at byte {}",
                                 lower_case(parsed.description()), parsed.offset));
  }
  const pugi::xml_node net = document.document_element();
  if (lower_case(net.name()) != "net") {
    throw InputError(fmt::format("not OpenVINO IR: it is XML with the root {} in place of 'net'",
                                 in_quotes(net.name())));
  }
  if (const auto version = find_number(net, "version"); version != 10 && version != 11) {
    throw InputError(fmt::format("it is of IR version {}, and poolcheck reads 10 and 11",
                                 in_quotes(net.attribute("version").value())));
  }
  return read_net(net, weights, 0);
}

}  // namespace poolcheck::models
