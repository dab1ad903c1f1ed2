#pragma once

#include <cstdint>

#include "poolcheck/generators/modes.hpp"
#include "poolcheck/generators/situations.hpp"

namespace poolcheck {

/// What situations are stated in, gathered in one pass each over the axes, values and windows.
struct SituationFacts {
  /// For a valid case that is not too large. Facts beyond `needs` stay false.
  SituationFacts(Expectation& expectation, Situation::Needs needs);

  const Case& question;
  const OperatorVersion& version;
  const Plan& plan;
  Modes modes;

  // Products over the axes.
  std::int64_t plane = 1;
  std::int64_t windows = 1;
  std::int64_t taps = 1;  ///< An adaptive window counts as one.

  /// The greatest of each field over the axes.
  Axis most{0, 0, 0, 0, 0, 0, 0};
  std::int64_t most_outer_windows = 0;
  /// The kernel and the stride of the operator's attributes if all axes agree, and otherwise 0.
  std::int64_t square_kernel = 0, square_stride = 0;

  // On some axis.
  bool uneven_pads = false, wide_pad = false, negative_same = false, late_window = false;
  bool dilation = false, oversized = false, overlap = false, skips = false, leftover = false;
  bool unequal_axes = false, upsamples = false, uneven_windows = false, inexact_size = false;
  bool infinite_p = false;

  // In some value.
  bool nan = false, infinity = false, subnormal = false, range_end = false;
  bool negative = false, beyond_f32 = false;

  // In some window.
  bool padded = false, overhang = false, undefined = false, tied = false, both_zeros = false;
  bool least_maximum = false, negative_maximum = false, large_sum = false;

  std::int64_t rank() const { return std::ssize(plan.axes); }
  std::int64_t row() const { return plan.axes.back().output; }
  /// Whether the operator has the attribute, and the case does not give it.
  bool leaves_out(std::string_view attribute) const;
};

/// `facts` were gathered with Needs::windows.
SituationSet situations_of(const SituationFacts& facts);

}  // namespace poolcheck
