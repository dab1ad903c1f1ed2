#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <sstream>

#include "poolcheck/core/input_error.hpp"
#include "poolcheck/core/parse.hpp"
#include "poolcheck/core/spelling.hpp"
#include "poolcheck/formats/case_json.hpp"
#include "poolcheck/formats/json_stream.hpp"
#include "poolcheck/formats/tensor_json.hpp"
#include "poolcheck/generators/capabilities.hpp"
#include "poolcheck/generators/selection.hpp"
#include "poolcheck/reference/opsets.hpp"

namespace poolcheck {
namespace {

/// "onnx", "onnx:19" or "onnx:7-22".
OpsetRange parse_opset_range(const std::string& text) {
  const std::size_t dash = text.find('-', text.find(':'));
  const Opset first = parse_opset(text.substr(0, dash));
  family_of(first);
  if (first.version == 0) return {first.family};
  const auto last =
      dash == std::string::npos ? first.version : parse_whole<int>(text.substr(dash + 1));
  if (!last || *last < first.version)
    throw InputError(in_quotes(text) + " is not a range of versions such as onnx:7-22");
  return {first.family, first.version, *last};
}

Sizes read_sizes(const Json& support, const char* key) {
  Sizes sizes;
  const Json* json = find_member(support, key);
  if (json == nullptr) return sizes;
  if (json->is_object()) {
    at_place(key, [&] {
      expect_object(*json, key, {"min", "max"});
      if (const Json* least = find_member(*json, "min"))
        sizes.least = expect_integer(*least, "min");
      if (const Json* most = find_member(*json, "max")) sizes.most = expect_integer(*most, "max");
    });
  } else {
    for (const Json& value : json->is_array() ? *json : Json::array({*json}))
      sizes.values.push_back(expect_integer(value, key));
    if (sizes.values.empty()) throw InputError(fmt::format("{} allows no size", key));
    std::ranges::sort(sizes.values);
    sizes.least = sizes.values.front();
    sizes.most = sizes.values.back();
  }
  if (sizes.least < 0) throw InputError(fmt::format("{} cannot be negative", key));
  if (sizes.least > sizes.most) throw InputError(fmt::format("{} allows no size", key));
  return sizes;
}

/// A misspelt name would otherwise set no condition, or one that nothing meets.
void check_names(const Support& support) {
  Selection selection{.ops = support.ops};
  for (const OpsetRange& range : support.opsets) selection.opsets.push_back({range.family});
  std::vector<std::string> known;
  for (const Subject& subject : selection.subjects()) {
    for (const std::string& name : subject.version->attributes) {
      if (std::ranges::count(known, name) == 0) known.push_back(name);
    }
  }
  for (const auto& [name, allowed] : support.attributes) {
    if (std::ranges::count(known, name) == 0)
      throw InputError(unknown_name("attribute", name, known));
    if (allowed.items.empty()) throw InputError(in_quotes(name) + " allows no value");
  }
}

Support read_support(const Json& json) {
  expect_object(json, "each of supports",
                {"opsets", "ops", "dtypes", "indices", "attributes", "without", "spatial_rank",
                 "batch", "channels", "input", "output", "kernel", "stride", "dilation", "pad"});
  Support support{.ops = optional_names(json, "ops")};
  for (const auto& [key, sizes] : kSizesOfSupport) support.*sizes = read_sizes(json, key);
  for (const std::string& name : optional_names(json, "opsets"))
    support.opsets.push_back(parse_opset_range(name));
  for (const std::string& name : optional_names(json, "dtypes"))
    support.types.push_back(parse_element_type(name));
  for (const std::string& name : optional_names(json, "without"))
    support.without.push_back(&situation_named(name));
  if (const Json* indices = find_member(json, "indices"))
    support.indices = expect_flag(*indices, "indices");
  if (const Json* attributes = find_member(json, "attributes"))
    support.attributes = attributes_from_json(*attributes);
  check_names(support);
  return support;
}

Layout parse_layout(const std::string& text) {
  std::vector<std::string> known;
  for (const Layout layout : {Layout::planar, Layout::channels_last}) {
    if (known.emplace_back(name(layout)) == lower_case(text)) return layout;
  }
  throw InputError(unknown_name("layout", text, known));
}

Capabilities read_capabilities(const Json& json) {
  expect_object(json, "a declaration", {"supports", "layouts", "invalid_cases", "gate_cases"});
  Capabilities capabilities{.text = to_text(json)};
  if (find_member(json, "supports") != nullptr) {
    capabilities.is_declared = true;
    capabilities.supports.clear();
    for (const Json& support : expect_array(json, "supports")) {
      capabilities.supports.push_back(
          at_place(fmt::format("supports[{}]", capabilities.supports.size()),
                   [&] { return read_support(support); }));
    }
    if (capabilities.supports.empty()) throw InputError("supports is empty");
  }
  for (const std::string& name : optional_names(json, "layouts")) {
    const Layout layout = parse_layout(name);
    if (std::ranges::count(capabilities.layouts, layout) == 0)
      capabilities.layouts.push_back(layout);
  }
  if (const Json* takes = find_member(json, "invalid_cases"))
    capabilities.takes_invalid_cases = expect_flag(*takes, "invalid_cases");
  if (const Json* cases = find_member(json, "gate_cases")) {
    capabilities.gate_cases = expect_integer(*cases, "gate_cases");
    if (*capabilities.gate_cases < 1) throw InputError("gate_cases must be at least 1");
  }
  return capabilities;
}

}  // namespace

Capabilities parse_capabilities(const std::string& text, const std::string& source) {
  if (text.empty()) return {};
  std::istringstream stream(text);
  const Json json = JsonStream(stream, source).only_value();
  return at_place(source, [&] { return read_capabilities(json); });
}

}  // namespace poolcheck
