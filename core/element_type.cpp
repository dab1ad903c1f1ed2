#include "poolcheck/core/element_type.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <cstring>

namespace poolcheck {
namespace {

template <class T>
constexpr ElementTraits native_traits(std::string_view name) {
  using Limits = std::numeric_limits<T>;
  return {name,
          sizeof(T),
          !Limits::is_integer,
          static_cast<Number>(Limits::lowest()),
          static_cast<Number>(Limits::max()),
          static_cast<Number>(Limits::epsilon()) / 2,
          Limits::is_integer ? 0 : static_cast<Number>(Limits::min()),
          static_cast<Number>(Limits::denorm_min())};
}

constexpr std::array<ElementTraits, kElementTypes.size()> kTraits{
    native_traits<double>("f64"),
    native_traits<float>("f32"),
    ElementTraits{"f16", 2, true, -65504, 65504, 0x1p-11L, 0x1p-14L, 0x1p-24L},
    ElementTraits{"bf16", 2, true, -0x1.fep127L, 0x1.fep127L, 0x1p-8L, 0x1p-126L, 0x1p-133L},
    native_traits<std::int8_t>("i8"),
    native_traits<std::uint8_t>("u8"),
    native_traits<std::int32_t>("i32"),
    native_traits<std::int64_t>("i64")};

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
T load(const std::byte* from) {
  T value;
  std::memcpy(&value, from, sizeof value);
  return value;
}

template <class T>
void store(T value, std::byte* to) {
  std::memcpy(to, &value, sizeof value);
}

/// By way of double where that is exact, since the x87 unit changes its rounding mode to truncate.
template <class Integer>
Integer to_integer(Number value) {
  const auto near = static_cast<double>(value);
  return std::abs(near) < 0x1p53 ? static_cast<Integer>(near) : static_cast<Integer>(value);
}

}  // namespace

const ElementTraits& traits(ElementType type) { return kTraits[static_cast<std::size_t>(type)]; }

std::optional<ElementType> find_element_type(std::string_view name) {
  for (const ElementType type : kElementTypes) {
    if (traits(type).name == name) return type;
  }
  return std::nullopt;
}

Number load_element(ElementType type, const std::byte* from) {
  switch (type) {
    case ElementType::f64: return load<double>(from);
    case ElementType::f32: return load<float>(from);
    case ElementType::f16: return Half::decode(load<std::uint16_t>(from));
    case ElementType::bf16: return Brain::decode(load<std::uint16_t>(from));
    case ElementType::i8: return load<std::int8_t>(from);
    case ElementType::u8: return load<std::uint8_t>(from);
    case ElementType::i32: return load<std::int32_t>(from);
    case ElementType::i64: return load<std::int64_t>(from);
  }
  return kNaN;
}

void store_element(ElementType type, Number value, std::byte* to) {
  switch (type) {
    case ElementType::f64: return store(static_cast<double>(value), to);
    case ElementType::f32: return store(static_cast<float>(value), to);
    case ElementType::f16: return store(Half::encode(static_cast<double>(value)), to);
    case ElementType::bf16: return store(Brain::encode(static_cast<double>(value)), to);
    case ElementType::i8: return store(to_integer<std::int8_t>(value), to);
    case ElementType::u8: return store(to_integer<std::uint8_t>(value), to);
    case ElementType::i32: return store(to_integer<std::int32_t>(value), to);
    case ElementType::i64: return store(to_integer<std::int64_t>(value), to);
  }
}

Number round_to(ElementType type, Number value) {
  if (type == ElementType::f64) return static_cast<double>(value);
  if (type == ElementType::f32) return static_cast<float>(value);
  std::array<std::byte, sizeof(std::int64_t)> element{};
  store_element(type, value, element.data());
  return load_element(type, element.data());
}

}  // namespace poolcheck
