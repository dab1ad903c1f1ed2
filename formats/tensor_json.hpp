#pragma once

#include <optional>

#include "poolcheck/core/tensor.hpp"
#include "poolcheck/formats/json.hpp"

namespace poolcheck {

/// A number that reads back as `value`, or "nan", "inf" or "-inf".
Json element_to_json(ElementType type, Number value);

Json tensor_to_json(const Tensor& tensor);

/// `default_type` stands in for an absent dtype. Floats are rounded to the type. Throws InputError.
Tensor tensor_from_json(const Json& json, std::optional<ElementType> default_type);

/// Throws an InputError that suggests the nearest name.
ElementType parse_element_type(const std::string& name);

}  // namespace poolcheck
