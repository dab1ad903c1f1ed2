#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "poolcheck/core/element_type.hpp"

namespace poolcheck {

using Shape = std::vector<std::int64_t>;

/// The product of `shape`; nothing if a size is negative or the non-zero sizes overflow.
std::optional<std::int64_t> element_count(std::span<const std::int64_t> shape);

/// "[1, 3, 8, 8]"
std::string to_string(const Shape& shape);

/// Dense, row-major and owning.
class Tensor {
 public:
  Tensor() = default;
  /// Filled with zeros. Throws std::length_error if `shape` has no element count.
  Tensor(ElementType type, Shape shape);
  /// Also throws std::length_error unless there is one value for each element.
  Tensor(ElementType type, Shape shape, const std::vector<Number>& values);

  ElementType type() const { return type_; }
  const Shape& shape() const { return shape_; }
  std::int64_t rank() const { return std::ssize(shape_); }
  std::int64_t size() const { return size_; }

  Number at(std::int64_t index) const { return load_element(type_, &bytes_[offset(index)]); }
  void set(std::int64_t index, Number value) {
    store_element(type_, value, &bytes_[offset(index)]);
  }
  std::vector<Number> values() const;

  std::span<const std::byte> bytes() const { return bytes_; }
  std::span<std::byte> bytes() { return bytes_; }

  /// Bit for bit, so a NaN equals itself and the two zeros differ.
  bool operator==(const Tensor&) const = default;

 private:
  std::size_t offset(std::int64_t index) const {
    return static_cast<std::size_t>(index) * element_bytes_;
  }

  ElementType type_ = ElementType::f32;
  Shape shape_{0};
  std::int64_t size_ = 0;
  std::size_t element_bytes_ = sizeof(float);
  std::vector<std::byte> bytes_;
};

/// The coordinates of row-major element `index`.
Shape coordinates_of(std::int64_t index, const Shape& shape);

/// A copy in which axis `from` has become axis `to`, the others keeping their order.
Tensor move_axis(const Tensor& tensor, std::int64_t from, std::int64_t to);

}  // namespace poolcheck
