#pragma once

#include <filesystem>
#include <optional>

#include "poolcheck/core/tensor.hpp"
#include "poolcheck/formats/json.hpp"

namespace poolcheck {

/// A number that reads back as `value`, or "nan", "inf" or "-inf".
Json element_to_json(ElementType type, Number value);

Json tensor_to_json(const Tensor& tensor);

/// `default_type` stands in for an absent dtype. Floats are rounded to the type. Throws InputError.
Tensor tensor_from_json(const Json& json, std::optional<ElementType> default_type);

/// The same for a tensor of a case, whose data may also be nested arrays, or the name of a .npy
/// file relative to `folder`. Without a folder no file is opened.
Tensor stored_tensor_from_json(const Json& json, std::optional<ElementType> default_type,
                               const std::optional<std::filesystem::path>& folder);

/// Takes any letter case, and the names of NumPy and torch. Throws an InputError that suggests the
/// nearest name.
ElementType parse_element_type(const std::string& name);
/// The same, but nothing for a name that it would refuse.
std::optional<ElementType> element_type_spelt(const std::string& name);

}  // namespace poolcheck
