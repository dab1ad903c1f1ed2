#pragma once

#include <optional>
#include <string_view>

#include "poolcheck/core/tensor.hpp"

namespace poolcheck {

/// Whether an ONNX operator changes a tensor's shape and leaves its data as it is.
bool is_shape_only(std::string_view op);

/// The shape after such an operator, or nothing if it cannot take `shape`. `argument` is the axes
/// of Squeeze and Unsqueeze, the axis of Flatten, or the new shape of Reshape; empty if not given.
std::optional<Shape> reshaped(std::string_view op, const Shape& argument, const Shape& shape);

/// The same elements under another shape of as many.
Tensor with_shape(const Tensor& tensor, Shape shape);

}  // namespace poolcheck
