#pragma once

#include <cstdint>
#include <vector>

#include "poolcheck/core/plan.hpp"

namespace poolcheck::optimized {

/// One window along one axis.
struct Window {
  std::int64_t first = 0;    ///< The position of the first real tap.
  std::int64_t count = 0;    ///< Real taps.
  std::int64_t skipped = 0;  ///< Taps of padding before the first real one.
  std::int64_t divisor = 1;  ///< This axis's factor of the window's divisor.

  bool operator==(const Window&) const = default;
};

/// An axis with its windows spelt out, so that padding, rounding and adaptive pools look alike.
struct Dimension {
  std::int64_t input = 0;
  std::int64_t dilation = 1;
  std::int64_t index_step = 0;
  std::vector<Window> windows;

  std::int64_t output() const { return std::ssize(windows); }
  /// The real taps of the longest window.
  std::int64_t most_taps() const;
  /// The taps of the longest window, with the padding before it, or 0 if some window is empty.
  std::int64_t padded_taps() const;
  /// The real taps of all windows, as a cost.
  double all_taps() const;
  /// One window covers all.
  bool is_global() const { return output() == 1 && input > 0 && windows.front().count == input; }
  /// Each position is a window.
  bool is_identity() const;
  bool has_one_divisor() const;
  /// Each window starts one position after the last, padding included.
  bool has_stride_1() const;
  /// The position of tap 0, which may be padding.
  std::int64_t start_of(const Window& window) const {
    return window.first - (window.skipped * dilation);
  }

  bool operator==(const Dimension&) const = default;
};

/// Outermost first, for a valid plan that has some output. A huge kernel or padding costs nothing.
std::vector<Dimension> dimensions_of(const Plan& plan);

/// Joins the innermost global axes into one, where their indices run on from one to the next.
void join_global_axes(std::vector<Dimension>& dimensions);

}  // namespace poolcheck::optimized
