#include "poolcheck/reports/scan/layers_json.hpp"

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "poolcheck/core/input_error.hpp"
#include "poolcheck/core/spelling.hpp"
#include "poolcheck/formats/case_json.hpp"

namespace poolcheck::reports {
namespace {

Json model_shape_json(const ModelShape& shape) {
  if (!shape) return nullptr;
  Json sizes = Json::array();
  for (const ModelSize& size : *shape) {
    if (size.value) {
      sizes.push_back(*size.value);
    } else {
      sizes.push_back(size.symbol.empty() ? Json() : Json(size.symbol));
    }
  }
  return sizes;
}

Json pad_json(const FeedingPad& pad) {
  Json json;
  json["name"] = pad.name;
  json["mode"] = pad.mode;
  json["value"] = pad.value ? Json(*pad.value) : Json();
  if (pad.value && !std::isfinite(*pad.value))
    json["value"] = element_text(ElementType::f64, *pad.value);
  json["begins"] = pad.begins;
  json["ends"] = pad.ends;
  return json;
}

std::string text_at(const Json& json, const char* key) {
  return expect_string(expect_member(json, key), key);
}

Shape integers_at(const Json& json, const char* key) {
  Shape values;
  for (const Json& item : expect_array(json, key)) values.push_back(expect_integer(item, key));
  return values;
}

ModelShape model_shape_at(const Json& json, const char* key) {
  if (find_member(json, key) == nullptr) return std::nullopt;
  std::vector<ModelSize> sizes;
  for (const Json& item : expect_array(json, key)) {
    ModelSize& size = sizes.emplace_back();
    if (item.is_string()) {
      size.symbol = expect_string(item, key);
    } else if (!item.is_null()) {
      size.value = expect_integer(item, key);
    }
  }
  return sizes;
}

FeedingPad pad_from_json(const Json& json) {
  FeedingPad pad{text_at(json, "name"), text_at(json, "mode"), std::nullopt,
                 integers_at(json, "begins"), integers_at(json, "ends")};
  if (const Json* value = find_member(json, "value")) {
    pad.value = value->is_number() ? value->get<double>() : as_real(expect_string(*value, "value"));
    if (!pad.value) throw InputError("value is not a number");
  }
  return pad;
}

Remark remark_from_json(const Json& json) {
  const std::string kind = text_at(json, "kind");
  const auto* known = std::ranges::find(Remark::kKindNames, kind);
  if (known == Remark::kKindNames.end()) throw InputError("unknown kind " + in_quotes(kind));
  Remark remark{.kind = static_cast<Remark::Kind>(known - Remark::kKindNames.begin()),
                .text = text_at(json, "text"),
                .condition = text_at(json, "condition"),
                .advice = text_at(json, "advice")};
  for (const Json& rule : expect_array(json, "rules"))
    remark.rules.push_back(expect_string(rule, "rules"));
  return remark;
}

}  // namespace

Json layer_json(const Layer& layer) {
  const PoolNode& node = layer.node;
  Json json;
  json["model"] = layer.model;
  json["name"] = node.name;
  json["scope"] = node.scope;
  json["status"] = std::string(layer.status());
  json["hazard"] = layer.is_hazard();
  json["opset"] = to_string(node.opset);
  json["op"] = node.op;
  json["version"] = layer.version;
  json["attributes"] = Json::object();
  for (const auto& [name, value] : node.attributes) json["attributes"][name] = to_json(value);
  json["gap"] = node.gap;
  json["indices"] = node.indices;
  json["dtype"] = node.element_type;
  json["input_shape"] = model_shape_json(node.input);
  json["output_shape"] = model_shape_json(node.output);
  json["pad"] = node.pad ? pad_json(*node.pad) : Json();
  json["counterpart"] = layer.counterpart;
  json["remarks"] = Json::array();
  for (const Remark& remark : layer.remarks) {
    Json& item = json["remarks"].emplace_back();
    item["kind"] = std::string(name(remark.kind));
    item["text"] = remark.text;
    item["condition"] = remark.condition;
    item["rules"] = remark.rules;
    item["advice"] = remark.advice;
  }
  return json;
}

Layer layer_from_json(const Json& json) {
  Layer layer{.model = text_at(json, "model"),
              .node = {.name = text_at(json, "name"),
                       .scope = text_at(json, "scope"),
                       .opset = parse_opset(text_at(json, "opset")),
                       .op = text_at(json, "op"),
                       .attributes = attributes_from_json(expect_member(json, "attributes")),
                       .gap = text_at(json, "gap"),
                       .indices = expect_flag(expect_member(json, "indices"), "indices"),
                       .element_type = text_at(json, "dtype"),
                       .input = model_shape_at(json, "input_shape"),
                       .output = model_shape_at(json, "output_shape")},
              .version = text_at(json, "version"),
              .counterpart = text_at(json, "counterpart")};
  if (const Json* pad = find_member(json, "pad"))
    layer.node.pad = at_place("pad", [&] { return pad_from_json(*pad); });
  for (const Json& remark : expect_array(json, "remarks"))
    layer.remarks.push_back(remark_from_json(remark));
  std::ranges::stable_sort(layer.remarks, {}, &Remark::kind);
  return layer;
}

}  // namespace poolcheck::reports
