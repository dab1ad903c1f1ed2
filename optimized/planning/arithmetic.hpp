#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "poolcheck/core/plan.hpp"
#include "poolcheck/optimized/planning/windows.hpp"

namespace poolcheck::optimized {

/// From this many adjacent cells with one window, a vector's lanes are best filled with them.
inline constexpr std::int64_t kWideEnough = 8;

/// What the lanes of the vectors hold, and how two taps are combined.
struct Arithmetic {
  enum class Operation {
    quick_maximum,  ///< Right unless it meets a NaN, which raises InvalidFlag.
    maximum,
    indexed_maximum,  ///< Its extra is the index within the tile.
    sum,
    wide_sum  ///< Its extra is the high word of 128 bits.
  };

  struct Norm {
    double p;
    bool absolute;
  };

  /// `width` is the number of adjacent elements at each position.
  Arithmetic(const Plan& plan, std::span<const Dimension> dimensions, std::int64_t width);

  bool has_extras() const {
    return operation == Operation::indexed_maximum || operation == Operation::wide_sum;
  }
  /// The input already is what the lanes hold.
  bool is_native() const { return lane == element && !norm; }
  bool sums_squares() const { return norm && norm->p == 2 && element == ElementType::f32; }
  /// The columns kernel can read the input, converting or squaring in registers if need be.
  bool reads_elements() const {
    return is_native() || sums_squares() || (lane == ElementType::f32 && !norm && !has_extras());
  }

  ElementType element;
  ElementType lane;
  Operation operation = Operation::sum;
  IntegerRounding rounding;
  std::optional<Norm> norm;
  /// The order of the axes cannot decide between zeros, NaNs or indices.
  bool is_order_free = true;
  bool divides = false;
  std::int64_t fixed_divisor = 1;
};

}  // namespace poolcheck::optimized
