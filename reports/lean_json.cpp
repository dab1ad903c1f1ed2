#include "poolcheck/reports/lean_json.hpp"

#include <algorithm>
#include <cstring>
#include <nlohmann/json.hpp>

#include "poolcheck/formats/case_json.hpp"
#include "poolcheck/formats/tensor_json.hpp"

namespace poolcheck::reports {
namespace {

constexpr std::int64_t kChunkElements = 1 << 12;

/// Without the brackets.
std::string chunk_text(const Tensor& tensor, std::int64_t first, std::int64_t count) {
  Json elements = Json::array();
  for (std::int64_t index = first; index < first + count; ++index)
    elements.push_back(element_to_json(tensor.type(), tensor.at(index)));
  const std::string text = to_text(elements);
  return text.substr(1, text.size() - 2);
}

/// A shrunk tensor is mostly zeros, so a chunk that repeats is printed once.
Json data_as_text(const Tensor& tensor) {
  const std::int64_t width = std::ssize(tensor.bytes()) / tensor.size();
  Json::binary_t::container_type text;
  std::string chunk;
  for (std::int64_t first = 0; first < tensor.size(); first += kChunkElements) {
    const std::int64_t count = std::min(kChunkElements, tensor.size() - first);
    const std::byte* bytes = &tensor.bytes()[first * width];
    const bool repeats = first > 0 && count == kChunkElements &&
                         std::memcmp(bytes, bytes - (count * width), count * width) == 0;
    if (!repeats) chunk = chunk_text(tensor, first, count);
    text.push_back(first == 0 ? '[' : ',');
    text.resize(text.size() + chunk.size());
    std::memcpy(&text[text.size() - chunk.size()], chunk.data(), chunk.size());
  }
  text.push_back(']');
  return Json::binary(std::move(text));
}

Json lean_tensor(const Tensor& tensor) {
  if (!is_long(tensor)) return tensor_to_json(tensor);
  Json json = tensor_to_json(Tensor(tensor.type(), {0}));
  json["shape"] = tensor.shape();
  json["data"] = data_as_text(tensor);
  return json;
}

}  // namespace

bool is_long(const Tensor& tensor) { return tensor.size() > 16 * kChunkElements; }

Json lean_json(const Case& value) {
  Case outline{value.opset, value.op, value.attributes, value.indices};
  outline.name = value.name;
  Json json = to_json(outline);
  json["input"] = lean_tensor(value.input);
  if (value.expected) json["expected"] = lean_json(*value.expected);
  return json;
}

Json lean_json(const Answer& value) {
  const auto* outputs = std::get_if<Outputs>(&value);
  if (outputs == nullptr || !is_long(outputs->output)) return to_json(value);
  Json json = Json::object();
  json["output"] = lean_tensor(outputs->output);
  if (outputs->indices) {
    json["indices"] = lean_tensor(*outputs->indices);
    if (!outputs->index_type_stated) json["indices"].erase("dtype");
  }
  return json;
}

void append_json(std::string& text, const Json& json, int levels, const std::string& indent) {
  if (json.is_binary()) {
    const Json::binary_t& bytes = json.get_binary();
    text.resize(text.size() + bytes.size());
    std::memcpy(&text[text.size() - bytes.size()], bytes.data(), bytes.size());
    return;
  }
  const bool has_lines = levels > 0;
  const bool is_flat = !json.is_structured() || json.empty() ||
                       (!has_lines && json.is_array() && json.front().is_number());
  if (is_flat) {
    text += to_text(json);
    return;
  }
  const std::string inner = indent + "  ";
  text += json.is_object() ? '{' : '[';
  for (auto member = json.begin(); member != json.end(); ++member) {
    if (member != json.begin()) text += ',';
    if (has_lines) text.append("\n").append(inner);
    if (json.is_object()) text.append(to_text(Json(member.key()))).append(has_lines ? ": " : ":");
    append_json(text, *member, levels - 1, inner);
  }
  if (has_lines) text.append("\n").append(indent);
  text += json.is_object() ? '}' : ']';
}

}  // namespace poolcheck::reports
