#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "poolcheck/formats/case_json.hpp"
#include "poolcheck/generators/capabilities.hpp"
#include "poolcheck/reference/opsets.hpp"

// Each `narrow` keeps of its first argument what the second allows too, and says if any is left.
namespace poolcheck {
namespace {

template <class Item>
bool narrow(std::vector<Item>& list, const std::vector<Item>& other) {
  if (other.empty()) return true;
  if (list.empty()) list = other;
  std::erase_if(list, [&](const Item& item) { return std::ranges::count(other, item) == 0; });
  return !list.empty();
}

bool narrow(std::vector<OpsetRange>& ranges, const std::vector<OpsetRange>& others) {
  if (ranges.empty() || others.empty()) return narrow<OpsetRange>(ranges, others);
  std::vector<OpsetRange> common;
  for (const OpsetRange& range : ranges) {
    for (const OpsetRange& other : others) {
      OpsetRange both{range.family, std::max(range.first, other.first),
                      std::min(range.last, other.last)};
      if (range.family == other.family && both.first <= both.last)
        common.push_back(std::move(both));
    }
  }
  ranges = std::move(common);
  return !ranges.empty();
}

bool narrow(Sizes& sizes, const Sizes& other) {
  sizes.least = std::max(sizes.least, other.least);
  sizes.most = std::min(sizes.most, other.most);
  if (!narrow(sizes.values, other.values)) return false;
  if (sizes.values.empty()) return sizes.least <= sizes.most;
  std::erase_if(sizes.values,
                [&](std::int64_t size) { return size < sizes.least || size > sizes.most; });
  return !sizes.values.empty();
}

bool narrow(Attributes& attributes, const Attributes& others) {
  for (const auto& other : others) {
    std::vector<Scalar>& allowed = attributes.insert(other).first->second.items;
    std::erase_if(allowed, [&](const Scalar& value) {
      return std::ranges::none_of(other.second.items,
                                  [&](const Scalar& one) { return is_same_setting(value, one); });
    });
  }
  return std::ranges::none_of(attributes, [](const auto& one) { return one.second.items.empty(); });
}

/// One side may name an operator or an attribute that the other's opsets or operators lack.
bool drop_foreign_names(Support& support) {
  std::vector<std::string> ops;
  std::vector<std::string> attributes;
  for (const Family& family : families()) {
    if (!support.opsets.empty() &&
        std::ranges::count(support.opsets, family.name, &OpsetRange::family) == 0)
      continue;
    for (const OperatorVersion& version : family.operators) {
      if (!support.ops.empty() && std::ranges::count(support.ops, version.op) == 0) continue;
      ops.push_back(version.op);
      attributes.insert(attributes.end(), version.attributes.begin(), version.attributes.end());
    }
  }
  std::erase_if(support.ops, [&](const auto& op) { return std::ranges::count(ops, op) == 0; });
  std::erase_if(support.attributes,
                [&](const auto& one) { return std::ranges::count(attributes, one.first) == 0; });
  return !ops.empty();
}

bool narrow(Support& support, const Support& other) {
  if (support.indices && other.indices && support.indices != other.indices) return false;
  if (other.indices) support.indices = other.indices;
  for (const Situation* situation : other.without) {
    if (std::ranges::count(support.without, situation) == 0) support.without.push_back(situation);
  }
  for (const auto& [key, sizes] : kSizesOfSupport) {
    if (!narrow(support.*sizes, other.*sizes)) return false;
  }
  return narrow(support.opsets, other.opsets) && narrow(support.ops, other.ops) &&
         narrow(support.types, other.types) && drop_foreign_names(support) &&
         narrow(support.attributes, other.attributes) && drop_foreign_names(support);
}

Json sizes_json(const Sizes& sizes) {
  if (!sizes.values.empty()) return sizes.values;
  Json json = Json::object();
  if (sizes.least != Sizes().least) json["min"] = sizes.least;
  if (sizes.most != Sizes().most) json["max"] = sizes.most;
  return json;
}

Json support_json(const Support& support) {
  Json json = Json::object();
  for (const auto& [family, first, last] : support.opsets) {
    json["opsets"].push_back(first == 0      ? family
                             : first == last ? fmt::format("{}:{}", family, first)
                                             : fmt::format("{}:{}-{}", family, first, last));
  }
  if (!support.ops.empty()) json["ops"] = support.ops;
  for (const ElementType type : support.types) json["dtypes"].push_back(name(type));
  if (support.indices) json["indices"] = *support.indices;
  for (const auto& [key, allowed] : support.attributes) json["attributes"][key] = to_json(allowed);
  for (const Situation* situation : support.without) json["without"].push_back(situation->name);
  for (const auto& [key, sizes] : kSizesOfSupport) {
    if (support.*sizes != Sizes()) json[key] = sizes_json(support.*sizes);
  }
  return json;
}

}  // namespace

std::optional<Capabilities> narrowed(const Capabilities& own, const Capabilities& wanted) {
  Json supports = Json::array();
  for (const Support& wish : wanted.supports) {
    for (const Support& bound : own.supports) {
      Support both = wish;
      if (!narrow(both, bound)) continue;
      Json entry = support_json(both);
      if (std::ranges::count(supports, entry) == 0) supports.push_back(std::move(entry));
    }
  }
  if (supports.empty()) return std::nullopt;

  // Through JSON, since results keep a declaration as its text.
  Json json = Json::object();
  if (own.is_declared || wanted.is_declared) json["supports"] = std::move(supports);
  std::vector layouts{Layout::planar};
  if (wanted.layouts != layouts || !narrow(layouts, own.layouts)) layouts = own.layouts;
  for (const Layout layout : layouts) json["layouts"].push_back(name(layout));
  if (!own.takes_invalid_cases || !wanted.takes_invalid_cases) json["invalid_cases"] = false;
  if (const auto cases = wanted.gate_cases ? wanted.gate_cases : own.gate_cases)
    json["gate_cases"] = *cases;
  return parse_capabilities(to_text(json), "the common capabilities");
}

}  // namespace poolcheck
