#pragma once

#include <array>
#include <cstddef>
#include <limits>
#include <optional>
#include <string_view>

namespace poolcheck {

/// Holds every value of every element type exactly, and is wider than f64 in precision and range.
using Number = long double;
static_assert(std::numeric_limits<Number>::digits >= 64,
              "long double must hold any 64-bit integer");

inline constexpr Number kInfinity = std::numeric_limits<Number>::infinity();
inline constexpr Number kNaN = std::numeric_limits<Number>::quiet_NaN();

enum class ElementType { f64, f32, f16, bf16, i8, u8, i32, i64 };

inline constexpr std::array kElementTypes{ElementType::f64,  ElementType::f32, ElementType::f16,
                                          ElementType::bf16, ElementType::i8,  ElementType::u8,
                                          ElementType::i32,  ElementType::i64};

struct ElementTraits {
  std::string_view name;
  std::size_t bytes;
  bool is_float;
  Number lowest;   ///< Finite.
  Number highest;  ///< Finite.
  // The rest is zero for integers.
  Number unit_roundoff = 0;
  Number smallest_normal = 0;
  Number smallest_subnormal = 0;
};

const ElementTraits& traits(ElementType type);
inline std::string_view name(ElementType type) { return traits(type).name; }
inline bool is_float(ElementType type) { return traits(type).is_float; }
std::optional<ElementType> find_element_type(std::string_view name);

Number load_element(ElementType type, const std::byte* from);

/// Floats round to nearest, ties to even. For an integer type `value` must be one of its values.
void store_element(ElementType type, Number value, std::byte* to);

/// `value` as store_element would keep it.
Number round_to(ElementType type, Number value);

}  // namespace poolcheck
