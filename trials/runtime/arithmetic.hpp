#pragma once

#include <cstdint>

#include "poolcheck/core/plan.hpp"

namespace poolcheck::trials {

__extension__ using WideInteger = __int128;

/// `divisor` is positive.
constexpr std::int64_t floor_div(std::int64_t dividend, std::int64_t divisor) {
  return (dividend / divisor) - (dividend % divisor < 0 ? 1 : 0);
}

constexpr std::int64_t ceil_div(std::int64_t dividend, std::int64_t divisor) {
  return -floor_div(-dividend, divisor);
}

/// From a window's first tap to its last, both included.
constexpr std::int64_t reach(const Axis& axis) { return ((axis.kernel - 1) * axis.dilation) + 1; }

/// `sum` over `divisor`, wrapped to 64 bits.
constexpr std::int64_t rounded_quotient(WideInteger sum, WideInteger divisor,
                                        IntegerRounding rounding) {
  const bool is_negative = (sum < 0) != (divisor < 0);
  if (sum < 0) sum = -sum;
  if (divisor < 0) divisor = -divisor;
  WideInteger quotient = sum / divisor;
  if (rounding == IntegerRounding::half_to_even && (2 * (sum % divisor)) + (quotient % 2) > divisor)
    ++quotient;
  return static_cast<std::int64_t>(is_negative ? -quotient : quotient);
}

}  // namespace poolcheck::trials
