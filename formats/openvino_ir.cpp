#include "poolcheck/formats/openvino_ir.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>
#include <pugixml.hpp>
#include <sstream>

#include "poolcheck/core/input_error.hpp"
#include "poolcheck/core/spelling.hpp"

namespace poolcheck {
namespace {

constexpr std::int64_t kUnknownIrSize = -1;

[[noreturn]] void cannot_write_ir(const std::string& attribute) {
  throw InputError(fmt::format("OpenVINO IR cannot hold the attribute {}", in_quotes(attribute)));
}

/// pugixml escapes values, but writes names as they come.
bool is_plain_xml_name(const std::string& name) {
  const auto is_letter = [](unsigned char letter) {
    return std::isalpha(letter) != 0 || letter == '_';
  };
  return !name.empty() && is_letter(name.front()) &&
         std::ranges::all_of(name, [&](unsigned char letter) {
           return is_letter(letter) || std::isdigit(letter) != 0 || letter == '-';
         });
}

std::string ir_attribute_text(const std::string& name, const Attribute& attribute) {
  if (!is_plain_xml_name(name)) cannot_write_ir(name);
  std::vector<std::string> items;
  for (const Scalar& item : attribute.items) {
    const auto* text = std::get_if<std::string>(&item);
    if (const auto integer = as_integer(item)) {
      items.push_back(fmt::to_string(*integer));
    } else if (const auto* real = std::get_if<double>(&item)) {
      items.push_back(fmt::to_string(*real));
    } else if (const auto* flag = std::get_if<bool>(&item)) {
      items.emplace_back(*flag ? "true" : "false");
    } else if (text != nullptr && printable(*text) == *text) {
      items.push_back(*text);
    } else {
      cannot_write_ir(name);
    }
  }
  return fmt::to_string(fmt::join(items, ","));
}

/// "FP32", "BF16", "I8"
std::string ir_precision(ElementType type) {
  std::string text(name(type));
  for (char& letter : text) letter = static_cast<char>(std::toupper(letter));
  return text.starts_with('F') ? "FP" + text.substr(1) : text;
}

struct IrPort {
  int layer;
  int id;
  ElementType type;
  Shape shape;
};

class IrWriter {
 public:
  IrWriter() {
    pugi::xml_node net = document_.append_child("net");
    net.append_attribute("name") = "case";
    net.append_attribute("version") = 11;
    layers_ = net.append_child("layers");
    edges_ = net.append_child("edges");
  }

  /// The calls that follow add to this layer, its inputs before its outputs.
  void begin_layer(const std::string& name, const std::string& type, int opset = 1) {
    layer_ = layers_.append_child("layer");
    layer_.append_attribute("id") = ++layer_id_;
    layer_.append_attribute("name") = name.c_str();
    layer_.append_attribute("type") = type.c_str();
    layer_.append_attribute("version") = fmt::format("opset{}", opset).c_str();
    next_port_ = 0;
  }

  void set(const std::string& attribute, const std::string& text) {
    part("data").append_attribute(attribute.c_str()) = text.c_str();
  }

  void add_input(const IrPort& from) {
    pugi::xml_node edge = edges_.append_child("edge");
    edge.append_attribute("from-layer") = from.layer;
    edge.append_attribute("from-port") = from.id;
    edge.append_attribute("to-layer") = layer_id_;
    edge.append_attribute("to-port") = next_port_;
    add_port("input", from.type, from.shape);
  }

  IrPort add_output(const char* name, ElementType type, const Shape& shape) {
    IrPort port{layer_id_, next_port_, type, shape};
    add_port("output", type, shape).append_attribute("names") = name;
    return port;
  }

  /// A layer with one output and no input.
  IrPort add_source(const char* layer_name, const char* kind, ElementType type,
                    const Shape& shape) {
    begin_layer(layer_name, kind);
    set("element_type", std::string(name(type)));
    set("shape", fmt::to_string(fmt::join(shape, ",")));
    return add_output(layer_name, type, shape);
  }

  void add_result(const std::string& name, const IrPort& from) {
    begin_layer(name + "/result", "Result");
    add_input(from);
  }

  std::string text() const {
    std::ostringstream stream;
    document_.save(stream, "  ");
    return stream.str();
  }

 private:
  pugi::xml_node part(const char* name) {
    return layer_.child(name).empty() ? layer_.append_child(name) : layer_.child(name);
  }

  pugi::xml_node add_port(const char* side, ElementType type, const Shape& shape) {
    pugi::xml_node port = part(side).append_child("port");
    port.append_attribute("id") = next_port_++;
    port.append_attribute("precision") = ir_precision(type).c_str();
    for (const std::int64_t size : shape) port.append_child("dim").text() = size;
    return port;
  }

  pugi::xml_document document_;
  pugi::xml_node layers_;
  pugi::xml_node edges_;
  pugi::xml_node layer_;
  int layer_id_ = -1;
  int next_port_ = 0;
};

/// An adaptive pool takes its output_shape as a second input.
IrPort add_output_shape(IrWriter& writer, const Attribute& attribute, std::string& weights) {
  for (const Scalar& item : attribute.items) {
    const auto size = as_integer(item);
    if (!size) cannot_write_ir("output_shape");
    weights.append(reinterpret_cast<const char*>(&*size), sizeof *size);
  }
  IrPort port = writer.add_source("output_shape", "Const", ElementType::i64,
                                  attribute.is_list ? Shape{std::ssize(attribute.items)} : Shape{});
  writer.set("offset", "0");
  writer.set("size", fmt::to_string(weights.size()));
  return port;
}

ElementType ir_index_type(const Attributes& attributes) {
  const auto given = attributes.find("index_element_type");
  const bool is_narrow = given != attributes.end() &&
                         lower_case(ir_attribute_text(given->first, given->second)) == "i32";
  return is_narrow ? ElementType::i32 : ElementType::i64;
}

}  // namespace

OpenVinoIr openvino_ir(const Case& question, ModelShapes shapes) {
  if (question.opset.family != "openvino")
    throw InputError("OpenVINO IR cannot hold a case of " + to_string(question.opset));
  Attributes attributes = question.attributes;
  std::erase_if(attributes, [](const auto& one) { return one.second == Attribute::scalar({}); });
  const ElementType type = question.input.type();
  Shape shape = question.input.shape();
  for (std::size_t axis = 0; axis < shape.size(); ++axis) {
    if (is_left_open(shapes, axis)) shape[axis] = kUnknownIrSize;
  }

  OpenVinoIr ir;
  IrWriter writer;
  std::vector inputs{writer.add_source("x", "Parameter", type, shape)};
  if (question.op.starts_with("Adaptive") && attributes.contains("output_shape")) {
    inputs.push_back(add_output_shape(writer, attributes.at("output_shape"), ir.weights));
    attributes.erase("output_shape");
  }

  writer.begin_layer("pool", question.op, question.opset.version);
  for (const auto& [name, attribute] : attributes)
    writer.set(name, ir_attribute_text(name, attribute));
  for (const IrPort& input : inputs) writer.add_input(input);
  const Shape unknown(shape.size(), kUnknownIrSize);
  const IrPort output = writer.add_output("y", type, unknown);
  // A layer lists all its outputs, whether or not anything reads them.
  std::optional<IrPort> indices;
  if (question.indices || (question.op.ends_with("MaxPool") && question.opset.version >= 8))
    indices = writer.add_output("indices", ir_index_type(attributes), unknown);

  writer.add_result("y", output);
  if (question.indices) writer.add_result("indices", *indices);
  ir.xml = writer.text();
  return ir;
}

}  // namespace poolcheck
