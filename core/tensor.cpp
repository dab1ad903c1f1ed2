#include "poolcheck/core/tensor.hpp"

#include <algorithm>
#include <cstring>
#include <stdexcept>
#include <utility>

#include "poolcheck/core/elements.hpp"

namespace poolcheck {
namespace {

/// Transposes each of `count` matrices whose cells are `cell` bytes wide.
template <class CellBytes>
void transpose(const std::byte* from, std::byte* to, std::size_t count, std::size_t rows,
               std::size_t columns, CellBytes cell) {
  for (std::size_t matrix = 0; matrix < count; ++matrix) {
    for (std::size_t row = 0; row < rows; ++row) {
      std::byte* place = to + (row * cell);
      for (std::size_t column = 0; column < columns; ++column, from += cell, place += rows * cell) {
        std::memcpy(place, from, cell);
      }
    }
    to += rows * columns * cell;
  }
}

template <std::size_t Bytes>
constexpr std::integral_constant<std::size_t, Bytes> kFixedWidth{};

}  // namespace

std::optional<std::int64_t> element_count(std::span<const std::int64_t> shape) {
  std::int64_t product = 1;
  bool is_empty = false;
  for (const std::int64_t size : shape) {
    is_empty = is_empty || size == 0;
    if (size < 0 || __builtin_mul_overflow(product, std::max<std::int64_t>(size, 1), &product)) {
      return std::nullopt;
    }
  }
  return is_empty ? 0 : product;
}

std::string to_string(const Shape& shape) {
  std::string text = "[";
  for (const std::int64_t size : shape) {
    if (text.size() > 1) text += ", ";
    text += std::to_string(size);
  }
  return text + "]";
}

Tensor::Tensor(ElementType type, Shape shape)
    : type_(type), shape_(std::move(shape)), element_bytes_(traits(type).bytes) {
  const auto count = element_count(shape_);
  std::size_t byte_count = 0;
  if (!count || __builtin_mul_overflow(*count, element_bytes_, &byte_count)) {
    throw std::length_error("no tensor has the shape " + to_string(shape_));
  }
  size_ = *count;
  bytes_.resize(byte_count);
}

Tensor::Tensor(ElementType type, Shape shape, const std::vector<Number>& values)
    : Tensor(type, std::move(shape)) {
  if (std::ssize(values) != size_) {
    throw std::length_error(std::to_string(values.size()) + " values for the shape " +
                            to_string(shape_));
  }
  for (std::int64_t index = 0; index < size_; ++index) set(index, values[index]);
}

std::vector<Number> Tensor::values() const { return elements_of<Number>(*this); }

Shape coordinates_of(std::int64_t index, const Shape& shape) {
  Shape coordinates(shape.size());
  for (std::size_t axis = shape.size(); axis-- > 0;) {
    coordinates[axis] = index % shape[axis];
    index /= shape[axis];
  }
  return coordinates;
}

Tensor move_axis(const Tensor& tensor, std::int64_t from, std::int64_t to) {
  // The move swaps two adjacent groups of axes, [first, middle) and [middle, last).
  const std::int64_t first = std::min(from, to);
  const std::int64_t last = std::max(from, to) + 1;
  const std::int64_t middle = from < to ? from + 1 : from;
  Shape shape = tensor.shape();
  std::rotate(shape.begin() + first, shape.begin() + middle, shape.begin() + last);
  Tensor moved(tensor.type(), std::move(shape));
  if (moved.size() == 0) return moved;

  const auto product = [&](std::int64_t begin, std::int64_t end) {
    std::size_t elements = 1;
    for (std::int64_t axis = begin; axis < end; ++axis) elements *= tensor.shape()[axis];
    return elements;
  };
  const auto copy = [&](auto cell) {
    transpose(tensor.bytes().data(), moved.bytes().data(), product(0, first),
              product(first, middle), product(middle, last), cell);
  };
  // A width known at compile time turns memcpy into one move.
  switch (const std::size_t cell = product(last, tensor.rank()) * traits(tensor.type()).bytes) {
    case 1: copy(kFixedWidth<1>); break;
    case 2: copy(kFixedWidth<2>); break;
    case 4: copy(kFixedWidth<4>); break;
    case 8: copy(kFixedWidth<8>); break;
    default: copy(cell);
  }
  return moved;
}

}  // namespace poolcheck
