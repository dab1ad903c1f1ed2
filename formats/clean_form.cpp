#include "poolcheck/formats/clean_form.hpp"

#include <algorithm>
#include <string_view>
#include <utility>
#include <vector>

#include "poolcheck/core/input_error.hpp"
#include "poolcheck/core/spelling.hpp"
#include "poolcheck/formats/tensor_json.hpp"

namespace poolcheck {
namespace {

using Words = std::vector<std::string_view>;

struct FamilySpelling {
  std::string_view family;
  Words enum_values;
  Words integer_flags;  ///< Attributes that are 0 or 1.
  Words boolean_flags;
  Words reals;  ///< Attributes in which 2.0 is not the same as 2.
};

const FamilySpelling& spelling_of(const Opset& opset) {
  static const std::vector<FamilySpelling> kSpellings{
      {.family = "onnx",
       .enum_values = {"NOTSET", "VALID", "SAME_UPPER", "SAME_LOWER"},
       .integer_flags = {"ceil_mode", "count_include_pad", "storage_order"},
       .reals = {"p"}},
      {.family = "openvino",
       .enum_values = {"explicit", "valid", "same_upper", "same_lower", "floor", "ceil",
                       "ceil_torch"},
       .boolean_flags = {"exclude-pad"}},
      {.family = "torch",
       .boolean_flags = {"ceil_mode", "count_include_pad", "return_indices"},
       .reals = {"norm_type"}},
      {.family = "mindspore",
       .enum_values = {"VALID", "SAME", "PAD", "FLOOR", "CEIL", "NCHW", "NHWC"}}};
  static const FamilySpelling kPlain;
  const auto found = std::ranges::find(kSpellings, opset.family, &FamilySpelling::family);
  return found == kSpellings.end() ? kPlain : *found;
}

void respell(const FamilySpelling& spelling, std::string_view name, Scalar& value) {
  const auto is_among = [&](const Words& names) { return std::ranges::count(names, name) > 0; };
  const std::optional<bool> flag = as_flag(value);
  if (auto* text = std::get_if<std::string>(&value)) {
    const auto known = std::ranges::find(spelling.enum_values, lower_case(*text), lower_case);
    if (known != spelling.enum_values.end()) *text = *known;
  } else if (flag && is_among(spelling.boolean_flags)) {
    value = *flag;
  } else if (flag && is_among(spelling.integer_flags)) {
    value = std::int64_t{*flag};
  } else if (const auto whole = as_integer(value); whole && !is_among(spelling.reals)) {
    value = *whole;
  }
}

/// OpenVINO's API has the underscore, and its specification and IR the hyphen.
void respell_exclude_pad(Attributes& attributes) {
  auto attribute = attributes.extract("exclude_pad");
  if (attribute.empty()) return;
  attribute.key() = "exclude-pad";
  if (!attributes.insert(std::move(attribute)).inserted)
    throw InputError("'exclude_pad' and 'exclude-pad' are one attribute, and both are given");
}

/// It takes the names that a tensor's dtype takes.
void respell_index_type(Attributes& attributes) {
  const auto attribute = attributes.find("index_element_type");
  if (attribute == attributes.end() || attribute->second.is_list) return;
  auto* text = std::get_if<std::string>(&attribute->second.items.front());
  if (text == nullptr) return;
  if (const auto type = element_type_spelt(*text)) *text = name(*type);
}

}  // namespace

void respell_attributes(Case& question) {
  if (question.expected && std::holds_alternative<Invalid>(*question.expected)) return;
  if (question.opset.family == "openvino") {
    respell_exclude_pad(question.attributes);
    respell_index_type(question.attributes);
  }
  const FamilySpelling& spelling = spelling_of(question.opset);
  for (auto& [name, attribute] : question.attributes) {
    for (Scalar& item : attribute.items) respell(spelling, name, item);
  }
}

}  // namespace poolcheck
