#pragma once

#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>

namespace poolcheck::optimized {

/// 1 / divisor as the sum of two numbers. For an integer below 2^18, `fma(x, high, x * low)` is
/// then the correctly rounded quotient, unless `x * low` underflows (Brisebarre, Muller and Raina,
/// 2004).
template <class Float>
struct Reciprocal {
  explicit Reciprocal(Float divisor)
      : high(1 / divisor * (1 - (2 * std::numeric_limits<Float>::epsilon()))),
        low(std::fma(-high, divisor, Float{1}) / divisor) {}

  /// A little too near to 0, so that `low` has its sign, and an infinity stays one.
  Float high;
  Float low;
};

/// Writes a divisor and the two parts of its reciprocal into a table, `spacing` words apart.
template <class Word>
void put_divisor(float divisor, Word* table, std::int64_t spacing) {
  const Reciprocal reciprocal(divisor);
  table[0] = std::bit_cast<Word>(divisor);
  table[spacing] = std::bit_cast<Word>(reciprocal.high);
  table[2 * spacing] = std::bit_cast<Word>(reciprocal.low);
}

}  // namespace poolcheck::optimized
