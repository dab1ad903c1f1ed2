#include "poolcheck/formats/tensor_json.hpp"

#include <fmt/format.h>

#include <array>
#include <charconv>
#include <cmath>
#include <nlohmann/json.hpp>

#include "poolcheck/core/attribute.hpp"
#include "poolcheck/core/input_error.hpp"
#include "poolcheck/core/spelling.hpp"

namespace poolcheck {
namespace {

/// The double that prints as the shortest decimal of `value`, if that still rounds to `value`.
double short_form(float value) {
  std::array<char, 32> digits{};
  const char* end = std::to_chars(digits.begin(), digits.end(), value).ptr;
  double decimal = value;
  std::from_chars(digits.data(), end, decimal);
  return static_cast<float>(decimal) == value ? decimal : value;
}

Number number_from_json(const Json& json) {
  if (json.is_number_unsigned()) return json.get<std::uint64_t>();
  if (json.is_number_integer()) return json.get<std::int64_t>();
  if (json.is_number_float()) return json.get<double>();
  if (json.is_string()) {
    if (const auto special = as_real(json.get<std::string>())) return *special;
  }
  throw InputError(describe(json) + R"( is not a number, "nan", "inf" or "-inf")" +
                   (json.is_array() ? "; data is flat and row-major" : ""));
}

Number element_from_json(const Json& json, ElementType type) {
  const Number value = number_from_json(json);
  const ElementTraits& limits = traits(type);
  // An integer that arrives as a real beyond 2^53 has already lost its last digits.
  const bool is_exact = !json.is_number_float() || std::abs(value) <= 0x1p53L;
  const bool fits = limits.is_float ? !std::isfinite(value) || std::isfinite(round_to(type, value))
                                    : is_exact && value >= limits.lowest &&
                                          value <= limits.highest && std::trunc(value) == value;
  if (!fits) throw InputError(fmt::format("{} is not a value of {}", describe(json), limits.name));
  return value;
}

}  // namespace

Json element_to_json(ElementType type, Number value) {
  if (std::isnan(value)) return "nan";
  if (std::isinf(value)) return value > 0 ? "inf" : "-inf";
  const bool is_negative_zero = value == 0 && std::signbit(value);
  const bool is_small_integer = std::abs(value) < 1e9L && std::trunc(value) == value;
  if (!is_float(type) || (is_small_integer && !is_negative_zero)) {
    return static_cast<std::int64_t>(value);
  }
  // 16-bit floats get the digits of f32, so that a reader that never rounds to them stays close.
  return type == ElementType::f64 ? static_cast<double>(value)
                                  : short_form(static_cast<float>(value));
}

Json tensor_to_json(const Tensor& tensor) {
  Json data = Json::array();
  for (std::int64_t index = 0; index < tensor.size(); ++index) {
    data.push_back(element_to_json(tensor.type(), tensor.at(index)));
  }
  Json json = Json::object();
  json["dtype"] = name(tensor.type());
  json["shape"] = tensor.shape();
  json["data"] = std::move(data);
  return json;
}

Tensor tensor_from_json(const Json& json, std::optional<ElementType> default_type) {
  expect_object(json, "a tensor", {"dtype", "shape", "data"});
  const ElementType type =
      default_type && find_member(json, "dtype") == nullptr
          ? *default_type
          : parse_element_type(expect_string(expect_member(json, "dtype"), "dtype"));
  Shape shape;
  for (const Json& size : expect_array(json, "shape")) {
    shape.push_back(expect_integer(size, "a size in shape"));
  }
  const auto count = element_count(shape);
  if (!count) throw InputError("shape " + to_string(shape) + " is negative or overflows 64 bits");
  const Json& data = expect_array(json, "data");
  if (std::cmp_not_equal(data.size(), *count)) {
    throw InputError(fmt::format("shape {} has {} elements, but data, which is flat, has {}",
                                 to_string(shape), *count, data.size()));
  }
  Tensor tensor(type, std::move(shape));
  std::int64_t index = 0;
  try {
    for (; index < *count; ++index) tensor.set(index, element_from_json(data[index], type));
  } catch (const InputError& error) {
    throw InputError(fmt::format("data[{}]: {}", index, error.what()));
  }
  return tensor;
}

ElementType parse_element_type(const std::string& name) {
  if (const auto type = find_element_type(name)) return *type;
  std::vector<std::string> known;
  known.reserve(kElementTypes.size());
  for (const ElementType type : kElementTypes) known.emplace_back(traits(type).name);
  throw InputError(unknown_name("dtype", name, known));
}

}  // namespace poolcheck
