#include "poolcheck/formats/case_json.hpp"

#include <fmt/format.h>

#include <cmath>
#include <nlohmann/json.hpp>
#include <sstream>

#include "poolcheck/core/input_error.hpp"
#include "poolcheck/core/spelling.hpp"
#include "poolcheck/formats/clean_form.hpp"
#include "poolcheck/formats/json_stream.hpp"
#include "poolcheck/formats/tensor_json.hpp"

namespace poolcheck {
namespace {

Json scalar_to_json(const Scalar& value) {
  if (const auto* flag = std::get_if<bool>(&value)) return *flag;
  if (const auto* integer = std::get_if<std::int64_t>(&value)) return *integer;
  if (const auto* text = std::get_if<std::string>(&value)) return *text;
  if (const auto* real = std::get_if<double>(&value)) {
    // A real stays a real, "2.0", since some runtimes tell the two apart.
    return std::isfinite(*real) ? Json(*real) : element_to_json(ElementType::f64, *real);
  }
  return nullptr;
}

Scalar scalar_from_json(const Json& json) {
  if (json.is_null()) return {};
  if (json.is_boolean()) return json.get<bool>();
  if (json.is_string()) {
    const auto& text = json.get_ref<const std::string&>();
    return std::string(non_finite_name(text).value_or(text));
  }
  if (json.is_structured()) {
    throw InputError("a value is a number, string, boolean or null, or a flat array of those");
  }
  const bool is_huge = json.is_number_unsigned() && json.get<std::uint64_t>() > INT64_MAX;
  if (json.is_number_float() || is_huge) return json.get<double>();
  return json.get<std::int64_t>();
}

/// Nothing where no file may be opened.
using DataFolder = std::optional<std::filesystem::path>;

Answer read_answer(const Json& json, ElementType input_type, const DataFolder& folder) {
  expect_object(json, "an answer", {"output", "indices", "invalid", "unsupported", "open"});
  if (std::optional<Answer> refusal = refusal_in(json)) return std::move(*refusal);
  Outputs outputs{at_place(
      "output", [&] { return stored_tensor_from_json(json.at("output"), input_type, folder); })};
  if (const Json* indices = find_member(json, "indices")) {
    outputs.indices = at_place(
        "indices", [&] { return stored_tensor_from_json(*indices, ElementType::i64, folder); });
    outputs.index_type_stated = find_member(*indices, "dtype") != nullptr;
  }
  return outputs;
}

Case read_case(const Json& json, const DataFolder& folder) {
  expect_format(json, "case", kCaseFormat);
  expect_object(json, "a case",
                {"format", "name", "opset", "op", "attributes", "indices", "input", "expected"});
  Case value;
  if (const Json* name = find_member(json, "name")) value.name = expect_string(*name, "name");
  value.opset = parse_opset(expect_string(expect_member(json, "opset"), "opset"));
  value.op = expect_string(expect_member(json, "op"), "op");
  if (const Json* attributes = find_member(json, "attributes")) {
    value.attributes = attributes_from_json(*attributes);
  }
  if (const Json* indices = find_member(json, "indices"))
    value.indices = expect_flag(*indices, "indices");
  const Json& input = expect_member(json, "input");
  value.input =
      at_place("input", [&] { return stored_tensor_from_json(input, std::nullopt, folder); });
  if (const Json* expected = find_member(json, "expected")) {
    value.expected =
        at_place("expected", [&] { return read_answer(*expected, value.input.type(), folder); });
  }
  return value;
}

}  // namespace

Attributes attributes_from_json(const Json& json) {
  if (!json.is_object()) throw InputError("attributes must be an object, not " + describe(json));
  Attributes attributes;
  for (const auto& member : json.items()) {
    attributes[member.key()] = at_place("attribute " + in_quotes(member.key()), [&] {
      if (!member.value().is_array()) return Attribute::scalar(scalar_from_json(member.value()));
      Attribute list{{}, true};
      for (const Json& item : member.value()) list.items.push_back(scalar_from_json(item));
      return list;
    });
  }
  return attributes;
}

Json to_json(const Attribute& value) {
  if (!value.is_list) return scalar_to_json(value.items.front());
  Json list = Json::array();
  for (const Scalar& item : value.items) list.push_back(scalar_to_json(item));
  return list;
}

Json to_json(const Case& value) {
  Json json = Json::object();
  if (!value.name.empty()) json["name"] = value.name;
  json["opset"] = to_string(value.opset);
  json["op"] = value.op;
  json["attributes"] = Json::object();
  for (const auto& [key, attribute] : value.attributes)
    json["attributes"][key] = to_json(attribute);
  if (value.indices) json["indices"] = true;
  json["input"] = tensor_to_json(value.input);
  if (value.expected) json["expected"] = to_json(*value.expected);
  return json;
}

Json to_json(const Answer& value) {
  Json json = Json::object();
  if (const auto* invalid = std::get_if<Invalid>(&value)) {
    json["invalid"] = invalid->why;
  } else if (const auto* unsupported = std::get_if<Unsupported>(&value)) {
    json["unsupported"] = unsupported->why;
  } else {
    const auto& outputs = std::get<Outputs>(value);
    json["output"] = tensor_to_json(outputs.output);
    if (outputs.indices) {
      json["indices"] = tensor_to_json(*outputs.indices);
      if (!outputs.index_type_stated) json["indices"].erase("dtype");
    }
  }
  return json;
}

std::string to_text(const Case& value) { return to_text(to_json(value)); }
std::string to_text(const Answer& value) { return to_text(to_json(value)); }

std::string element_text(ElementType type, Number value) {
  const Json json = element_to_json(type, value);
  return json.is_string() ? json.get<std::string>() : to_text(json);
}

Case case_from_json(const Json& json) { return read_case(json, std::nullopt); }

Case case_from_file_json(const Json& json, const std::filesystem::path& folder) {
  Case value = read_case(json, folder);
  respell_attributes(value);
  return value;
}

std::optional<Answer> refusal_in(const Json& answer) {
  const Json* output = find_member(answer, "output");
  const Json* invalid = find_member(answer, "invalid");
  const Json* unsupported = find_member(answer, "unsupported");
  if ((output != nullptr) + (invalid != nullptr) + (unsupported != nullptr) != 1)
    throw InputError("an answer has exactly one of the keys 'output', 'invalid' and 'unsupported'");
  if (invalid != nullptr) return Invalid{expect_string(*invalid, "invalid")};
  if (unsupported != nullptr) return Unsupported{expect_string(*unsupported, "unsupported")};
  return std::nullopt;
}

Answer answer_from_json(const Json& json, ElementType input_type) {
  return read_answer(json, input_type, std::nullopt);
}

Case parse_case(const std::string& text) {
  std::istringstream stream(text);
  JsonStream values(stream, "case");
  return case_from_json(values.only_value());
}

}  // namespace poolcheck
