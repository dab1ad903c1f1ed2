#include "poolcheck/optimized/kernels/kernels.hpp"
#include "poolcheck/optimized/planning/int128.hpp"

namespace poolcheck::optimized {
namespace {

/// Magnitudes, unlike signed values, cannot overflow.
Uint128 magnitude(Int128 value) {
  return value < 0 ? -static_cast<Uint128>(value) : static_cast<Uint128>(value);
}

/// The low 64 bits of the rounded quotient.
template <IntegerRounding Rounding>
std::int64_t rounded_quotient(Int128 sum, std::int64_t divisor) {
  const Uint128 above = magnitude(sum);
  const Uint128 below = magnitude(divisor);
  Uint128 result = above / below;
  if constexpr (Rounding == IntegerRounding::half_to_even) {
    const Uint128 twice_remainder = 2 * (above - (result * below));
    if (twice_remainder > below || (twice_remainder == below && result % 2 == 1)) ++result;
  }
  return static_cast<std::int64_t>((sum < 0) != (divisor < 0) ? -result : result);
}

/// Scalar, since no target divides vectors of integers.
template <IntegerRounding Rounding>
void divide_wide(const Division& division, std::int64_t planes, Cells sums) {
  auto* low = static_cast<std::int64_t*>(sums.values);
  const auto* high = static_cast<const std::int64_t*>(sums.extras);
  for (std::int64_t plane = 0; plane < planes; ++plane) {
    for (const std::int64_t row : division.rows) {
      for (std::int64_t cell = 0; cell < division.row_cells; ++cell, ++low, ++high) {
        const std::int64_t column = division.columns.empty() ? 1 : division.columns[cell];
        *low = rounded_quotient<Rounding>(join_words(*high, *low), row * column);
      }
    }
  }
}

}  // namespace

Divide wide_division(IntegerRounding rounding) {
  return rounding == IntegerRounding::half_to_even ? divide_wide<IntegerRounding::half_to_even>
                                                   : divide_wide<IntegerRounding::toward_zero>;
}

}  // namespace poolcheck::optimized
