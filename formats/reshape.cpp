#include "poolcheck/formats/reshape.hpp"

#include <algorithm>
#include <set>
#include <utility>

namespace poolcheck {
namespace {

/// Negative axes count from the end.
std::optional<std::set<std::int64_t>> distinct_axes(const Shape& axes, std::int64_t rank) {
  std::set<std::int64_t> found;
  for (const std::int64_t axis : axes) {
    if (axis < -rank || axis >= rank || !found.insert(axis < 0 ? axis + rank : axis).second)
      return std::nullopt;
  }
  return found;
}

std::optional<Shape> unsqueeze(const Shape& axes, Shape shape) {
  const auto added = distinct_axes(axes, std::ssize(shape) + std::ssize(axes));
  if (!added) return std::nullopt;
  for (const std::int64_t axis : *added) shape.insert(shape.begin() + axis, 1);
  return shape;
}

std::optional<Shape> squeeze(const Shape& axes, const Shape& shape) {
  const auto removed = distinct_axes(axes, std::ssize(shape));
  if (!removed) return std::nullopt;
  Shape kept;
  for (std::int64_t axis = 0; axis < std::ssize(shape); ++axis) {
    if (axes.empty() ? shape[axis] != 1 : !removed->contains(axis)) kept.push_back(shape[axis]);
  }
  return kept;
}

std::optional<Shape> flatten(std::int64_t axis, const Shape& shape) {
  if (axis < -std::ssize(shape) || axis > std::ssize(shape)) return std::nullopt;
  const auto split = static_cast<std::size_t>(axis < 0 ? axis + std::ssize(shape) : axis);
  return Shape{element_count(std::span(shape).first(split)).value(),
               element_count(std::span(shape).subspan(split)).value()};
}

/// 0 keeps a size, and one -1 takes what is left.
std::optional<Shape> reshape(Shape wanted, const Shape& shape) {
  for (std::size_t axis = 0; axis < std::min(wanted.size(), shape.size()); ++axis) {
    if (wanted[axis] == 0) wanted[axis] = shape[axis];
  }
  if (const auto rest = std::ranges::find(wanted, -1); rest != wanted.end()) {
    *rest = 1;
    const std::int64_t others = element_count(wanted).value_or(0);
    if (others == 0) return std::nullopt;
    *rest = element_count(shape).value() / others;
  }
  return wanted;
}

}  // namespace

bool is_shape_only(std::string_view op) {
  return op == "Identity" || op == "Squeeze" || op == "Unsqueeze" || op == "Flatten" ||
         op == "Reshape";
}

std::optional<Shape> reshaped(std::string_view op, const Shape& argument, const Shape& shape) {
  std::optional<Shape> result = shape;
  if (op == "Unsqueeze") result = unsqueeze(argument, shape);
  if (op == "Squeeze") result = squeeze(argument, shape);
  if (op == "Flatten") result = flatten(argument.empty() ? 1 : argument.front(), shape);
  if (op == "Reshape") result = reshape(argument, shape);
  return result && element_count(*result) == element_count(shape) ? result : std::nullopt;
}

Tensor with_shape(const Tensor& tensor, Shape shape) {
  return {tensor.type(), std::move(shape), tensor.values()};
}

}  // namespace poolcheck
