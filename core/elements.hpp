#pragma once

// Elements as bytes, inline for loops over whole tensors. A Number that is passed to a function
// goes through memory, which on x86 costs more than the rest of such a loop.

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <type_traits>
#include <vector>

#include "poolcheck/core/tensor.hpp"

namespace poolcheck {
namespace element_bytes {

/// A 16-bit IEEE-style float: a sign, an exponent and `FractionBits` of fraction.
template <int FractionBits>
struct Float16 {
  static constexpr int kBias = (1 << (14 - FractionBits)) - 1;
  static constexpr int kSign = 0x8000;
  static constexpr int kImplicitOne = 1 << FractionBits;
  static constexpr int kInfinityBits = kSign - kImplicitOne;

  static double power_of_two(int exponent) {
    return std::bit_cast<double>(static_cast<std::uint64_t>(exponent + 1023) << 52U);
  }

  static double decode(std::uint16_t bits) {
    const int magnitude_bits = bits % kSign;
    double magnitude = magnitude_bits == kInfinityBits ? HUGE_VAL : NAN;
    if (magnitude_bits < kInfinityBits) {
      const int exponent = std::max(magnitude_bits / kImplicitOne, 1);
      const int significand = magnitude_bits - ((exponent - 1) * kImplicitOne);
      magnitude = significand * power_of_two(exponent - kBias - FractionBits);
    }
    return bits >= kSign ? -magnitude : magnitude;
  }

  static std::uint16_t encode(double value) {
    const int sign = std::signbit(value) ? kSign : 0;
    if (std::isnan(value))
      return static_cast<std::uint16_t>(sign + kInfinityBits + (kImplicitOne / 2));
    const double magnitude = std::min(std::abs(value), power_of_two(kBias + 1));
    const int unbiased = static_cast<int>(std::bit_cast<std::uint64_t>(magnitude) >> 52U) - 1023;
    const int exponent = std::max(unbiased + kBias, 1);
    // A significand that rounds up to the next power of two carries into the exponent by itself.
    // Adding 2^52 rounds it to a whole number, ties to even, without a call to lrint.
    const auto significand = static_cast<int>(
        (magnitude * power_of_two(kBias + FractionBits - exponent)) + 0x1p52 - 0x1p52);
    return static_cast<std::uint16_t>(sign + ((exponent - 1) * kImplicitOne) + significand);
  }
};

using Half = Float16<10>;
using Brain = Float16<7>;

template <class T>
T load(const std::byte* elements, std::int64_t index) {
  T value;
  std::memcpy(&value, elements + (index * sizeof value), sizeof value);
  return value;
}

template <class T>
void store(std::byte* elements, std::int64_t index, T value) {
  std::memcpy(elements + (index * sizeof value), &value, sizeof value);
}

/// By way of double where that is exact, since the x87 unit changes its rounding mode to truncate.
template <class Integer, class Value>
Integer to_integer(Value value) {
  if constexpr (std::is_same_v<Value, Number>) {
    if (const auto near = static_cast<double>(value); std::abs(near) < 0x1p53)
      return static_cast<Integer>(near);
  }
  return static_cast<Integer>(value);
}

}  // namespace element_bytes

/// Like load_element. `Value` is Number, or double for any type but i64.
template <class Value>
[[gnu::always_inline]] inline Value read_element(ElementType type, const std::byte* elements,
                                                 std::int64_t index) {
  using namespace element_bytes;
  switch (type) {
    case ElementType::f64: return load<double>(elements, index);
    case ElementType::f32: return load<float>(elements, index);
    case ElementType::f16: return Half::decode(load<std::uint16_t>(elements, index));
    case ElementType::bf16: return Brain::decode(load<std::uint16_t>(elements, index));
    case ElementType::i8: return load<std::int8_t>(elements, index);
    case ElementType::u8: return load<std::uint8_t>(elements, index);
    case ElementType::i32: return load<std::int32_t>(elements, index);
    case ElementType::i64: break;
  }
  return static_cast<Value>(load<std::int64_t>(elements, index));
}

/// Like store_element. `Value` is Number, double, or an integer for an integer type.
template <class Value>
[[gnu::always_inline]] inline void write_element(ElementType type, std::byte* elements,
                                                 std::int64_t index, Value value) {
  using namespace element_bytes;
  switch (type) {
    case ElementType::f64: return store(elements, index, static_cast<double>(value));
    case ElementType::f32: return store(elements, index, static_cast<float>(value));
    case ElementType::f16: return store(elements, index, Half::encode(static_cast<double>(value)));
    case ElementType::bf16:
      return store(elements, index, Brain::encode(static_cast<double>(value)));
    case ElementType::i8: return store(elements, index, to_integer<std::int8_t>(value));
    case ElementType::u8: return store(elements, index, to_integer<std::uint8_t>(value));
    case ElementType::i32: return store(elements, index, to_integer<std::int32_t>(value));
    case ElementType::i64: return store(elements, index, to_integer<std::int64_t>(value));
  }
}

/// Like round_to.
[[gnu::always_inline]] inline Number nearest_element(ElementType type, Number value) {
  std::array<std::byte, sizeof(std::int64_t)> element{};
  write_element(type, element.data(), 0, value);
  return read_element<Number>(type, element.data(), 0);
}

/// Like Tensor::at.
template <class Value = Number>
[[gnu::always_inline]] inline Value element_of(const Tensor& tensor, std::int64_t index) {
  return read_element<Value>(tensor.type(), tensor.bytes().data(), index);
}

/// Like Tensor::set.
template <class Value>
[[gnu::always_inline]] inline void set_element(Tensor& tensor, std::int64_t index, Value value) {
  write_element(tensor.type(), tensor.bytes().data(), index, value);
}

/// Like Tensor::values.
template <class Value>
std::vector<Value> elements_of(const Tensor& tensor) {
  std::vector<Value> all(tensor.size());
  for (std::int64_t index = 0; index < tensor.size(); ++index)
    all[index] = element_of<Value>(tensor, index);
  return all;
}

}  // namespace poolcheck
