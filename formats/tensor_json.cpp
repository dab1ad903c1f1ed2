#include "poolcheck/formats/tensor_json.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <nlohmann/json.hpp>
#include <utility>

#include "poolcheck/core/attribute.hpp"
#include "poolcheck/core/input_error.hpp"
#include "poolcheck/core/spelling.hpp"
#include "poolcheck/formats/limits.hpp"
#include "poolcheck/formats/npy.hpp"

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
    if (const auto special = non_finite_name(json.get_ref<const std::string&>()))
      return as_real(std::string(*special)).value();
  }
  throw InputError(describe(json) + R"( is not a number, "nan", "inf" or "-inf")" +
                   (json.is_array() ? "; data is flat and row-major" : ""));
}

/// A float may be rounded, but not to infinity.
bool can_hold(ElementType type, Number value) {
  const ElementTraits& limits = traits(type);
  if (limits.is_float) return !std::isfinite(value) || std::isfinite(round_to(type, value));
  return value >= limits.lowest && value <= limits.highest && std::trunc(value) == value;
}

Number element_from_json(const Json& json, ElementType type) {
  const Number value = number_from_json(json);
  // An integer that arrives as a real beyond 2^53 has already lost its last digits.
  const bool is_exact = !json.is_number_float() || std::abs(value) <= 0x1p53L;
  if (!can_hold(type, value) || (!is_exact && !is_float(type)))
    throw InputError(fmt::format("{} is not a value of {}", describe(json), name(type)));
  return value;
}

std::optional<ElementType> stated_type(const Json& tensor) {
  const Json* dtype = find_member(tensor, "dtype");
  if (dtype == nullptr) return std::nullopt;
  return parse_element_type(expect_string(*dtype, "dtype"));
}

ElementType required_type(const Json& tensor, std::optional<ElementType> default_type) {
  if (!default_type) expect_member(tensor, "dtype");
  const std::optional<ElementType> stated = stated_type(tensor);
  return stated ? *stated : *default_type;
}

Shape stated_shape(const Json& tensor) {
  const Json& sizes = expect_array(tensor, "shape");
  check_rank(sizes.size());
  Shape shape;
  for (const Json& size : sizes) shape.push_back(expect_integer(size, "a size in shape"));
  return shape;
}

/// The shape of a tensor whose data has the shape `own`. A stated shape may add or drop sizes of 1,
/// or fold flat data; any other could mean a transposition as well as a reshape.
Shape agreed_shape(const Json& tensor, const Shape& own) {
  if (find_member(tensor, "shape") == nullptr) return own;
  const Shape stated = stated_shape(tensor);
  const auto without_ones = [](Shape shape) {
    std::erase(shape, 1);
    return shape;
  };
  const std::int64_t count = checked_element_count(stated);
  if (count != element_count(own) ||
      (count > 0 && own.size() > 1 && without_ones(stated) != without_ones(own))) {
    throw InputError(
        fmt::format("shape is {}, but data has the shape {}", to_string(stated), to_string(own)));
  }
  return stated;
}

std::string data_place(const Shape& coordinates) {
  return fmt::format("data[{}]", fmt::join(coordinates, "]["));
}

/// Calls `take` for each element under `part`, which is at `place` in arrays of this shape.
template <class Take>
void for_each_nested(const Json& part, const Shape& shape, Shape& place, const Take& take) {
  if (place.size() == shape.size()) {
    if (part.is_array()) throw InputError("an array, where the first of its kind is a number");
    return take(part);
  }
  if (const std::int64_t size = shape[place.size()];
      !part.is_array() || std::cmp_not_equal(part.size(), size)) {
    throw InputError(fmt::format(
        "{}, where the first of its kind is an array of {}",
        part.is_array() ? fmt::format("an array of {}", part.size()) : describe(part), size));
  }
  place.push_back(0);
  for (const Json& inner : part) {
    for_each_nested(inner, shape, place, take);
    ++place.back();
  }
  place.pop_back();
}

Tensor nested_tensor(const Json& json, const Json& data, ElementType type) {
  Shape own;
  for (const Json* part = &data; part != nullptr && part->is_array();) {
    own.push_back(static_cast<std::int64_t>(part->size()));
    part = part->empty() ? nullptr : &part->front();
  }
  const auto for_each_element = [&](const auto& take) {
    Shape place;
    try {
      for_each_nested(data, own, place, take);
    } catch (const InputError& error) {
      throw InputError(data_place(place) + ": " + error.what());
    }
  };
  // Ragged arrays would ask for far more elements than they hold.
  for_each_element([](const Json& /*element*/) {});
  checked_element_count(own);
  Tensor tensor(type, agreed_shape(json, own));
  std::int64_t index = 0;
  for_each_element([&](const Json& one) { tensor.set(index++, element_from_json(one, type)); });
  return tensor;
}

ElementType type_for(const NpyFile& file, std::optional<ElementType> wanted) {
  const std::string holds = "it holds " + in_quotes(file.descr());
  if (file.is_untyped() && wanted != ElementType::bf16)
    throw InputError(holds + ", which is read only as the bits of the dtype bf16");
  if (!wanted && !file.type())
    throw InputError(holds + ", which is not a type of poolcheck's; give a dtype to convert it to");
  if (file.has_16_bit_integers() && traits(*wanted).bytes == 2) {
    throw InputError(
        fmt::format("{}, which could be the values or the bits of {}; save it as floats", holds,
                    name(*wanted)));
  }
  return wanted ? *wanted : *file.type();
}

Tensor npy_tensor(const Json& json, const std::string& file_name,
                  std::optional<ElementType> default_type,
                  const std::optional<std::filesystem::path>& folder) {
  if (!lower_case(file_name).ends_with(".npy") || file_name.find('\0') != std::string::npos) {
    throw InputError("data must be an array or the name of a .npy file, not the string " +
                     in_quotes(file_name));
  }
  if (!folder) throw InputError("only a case file may name a .npy file");
  const std::optional<ElementType> stated = stated_type(json);
  const std::filesystem::path path = *folder / file_name;
  NpyFile file(path);
  return at_place(printable(path.string()), [&] {
    Tensor tensor(type_for(file, stated ? stated : default_type), agreed_shape(json, file.shape()));
    file.read([&](std::int64_t index, Number value) {
      if (!can_hold(tensor.type(), value)) {
        throw InputError(fmt::format("{}: {} is not a value of {}",
                                     data_place(coordinates_of(index, file.shape())),
                                     static_cast<double>(value), name(tensor.type())));
      }
      // Text cannot tell one NaN from another, and a case must read back as it was.
      tensor.set(index, std::isnan(value) ? kNaN : value);
    });
    return tensor;
  });
}

/// "float32" for "torch.Float32".
std::string without_module(const std::string& type_name) {
  std::string word = lower_case(type_name);
  for (const std::string_view module : {"torch.", "numpy.", "np."}) {
    if (word.starts_with(module)) word.erase(0, module.size());
  }
  return word;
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
  const ElementType type = required_type(json, default_type);
  Shape shape = stated_shape(json);
  const std::int64_t count = checked_element_count(shape);
  const Json& data = expect_array(json, "data");
  if (std::cmp_not_equal(data.size(), count)) {
    throw InputError(fmt::format("shape {} has {} elements, but data, which is flat, has {}",
                                 to_string(shape), count, data.size()));
  }
  Tensor tensor(type, std::move(shape));
  std::int64_t index = 0;
  try {
    for (; index < count; ++index) tensor.set(index, element_from_json(data[index], type));
  } catch (const InputError& error) {
    throw InputError(fmt::format("data[{}]: {}", index, error.what()));
  }
  return tensor;
}

Tensor stored_tensor_from_json(const Json& json, std::optional<ElementType> default_type,
                               const std::optional<std::filesystem::path>& folder) {
  if (json.is_string()) return npy_tensor(Json(), json.get<std::string>(), default_type, folder);
  expect_object(json, "a tensor", {"dtype", "shape", "data"});
  const Json& data = expect_member(json, "data");
  if (data.is_string()) return npy_tensor(json, data.get<std::string>(), default_type, folder);
  if (data.is_array() && !data.empty() && data.front().is_array())
    return nested_tensor(json, data, required_type(json, default_type));
  return tensor_from_json(json, default_type);
}

std::optional<ElementType> element_type_spelt(const std::string& name) {
  using enum ElementType;
  static constexpr auto kOtherNames =
      std::to_array<std::pair<std::string_view, ElementType>>({{"float64", f64},
                                                               {"fp64", f64},
                                                               {"double", f64},
                                                               {"float32", f32},
                                                               {"fp32", f32},
                                                               {"float16", f16},
                                                               {"fp16", f16},
                                                               {"half", f16},
                                                               {"bfloat16", bf16},
                                                               {"int8", i8},
                                                               {"uint8", u8},
                                                               {"int32", i32},
                                                               {"int64", i64}});
  if (const auto type = find_element_type(name)) return type;
  const std::string word = without_module(name);
  if (const auto type = find_element_type(word)) return type;
  for (const auto& [other, type] : kOtherNames) {
    if (word == other) return type;
  }
  return std::nullopt;
}

ElementType parse_element_type(const std::string& name) {
  if (const auto type = element_type_spelt(name)) return *type;
  const std::string word = without_module(name);
  if (word == "float" || word == "int") {
    throw InputError(
        fmt::format("the dtype {0} has 32 bits in torch and 64 in NumPy; write {1}32 "
                    "or {1}64",
                    in_quotes(name), word.front()));
  }
  std::vector<std::string> known;
  known.reserve(kElementTypes.size());
  for (const ElementType type : kElementTypes) known.emplace_back(traits(type).name);
  throw InputError(unknown_name("dtype", name, known));
}

}  // namespace poolcheck
