#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "poolcheck/core/plan.hpp"
#include "poolcheck/trials/runtime/window_table.hpp"

namespace poolcheck::trials {

/// One window's real elements in row-major order, and its taps along each axis.
struct Gathered {
  std::vector<Number> values;
  std::vector<TapCounts> axes;
  TapCounts counts;
  std::uint64_t number = 0;  ///< Differs from window to window.
};

/// One correct way to choose a maximum.
struct MaximumStyle {
  enum class Tie { first, last, random };

  std::string_view name;
  Tie tie = Tie::first;  ///< Among NaNs too.
  bool skips_nan = false;
};

/// The winner's place in `window.values`, or -1 if there is none.
std::int64_t choose_maximum(const Gathered& window, const MaximumStyle& style);

/// One correct way to compute an average or a norm of floats.
struct SumStyle {
  enum class Order { forward, reversed, pairwise, lanes, separable };
  enum class Scaling {
    divide,
    reciprocal,
    each_term,
    fused,  ///< FMA: each term times the reciprocal, or each square.
    each_axis,
    each_axis_reciprocal
  };
  enum class Power { pow, exp_log, multiply, scaled_by_maximum };

  std::string_view name;
  Order order = Order::forward;
  Scaling scaling = Scaling::divide;
  Power power = Power::pow;
  bool in_f64 = false;  ///< Even for narrower elements, which otherwise take f32.
};

/// The window's divisor is not 0.
Number reduce_floats(const Plan& plan, const Gathered& window, const SumStyle& style);

}  // namespace poolcheck::trials
