#pragma once

#include <vector>

#include "poolcheck/core/plan.hpp"

// A plan in the terms that the peers share. The check of answers catches what they read otherwise.
namespace poolcheck::bench {

/// Whether each plane is one window, and an average divides by its size.
bool is_global(const Plan& plan);

bool is_adaptive(const Plan& plan);

/// Whether the divisor of an average counts padding.
bool counts_padding(const Plan& plan);

struct SlidingWindows {
  /// Adaptive windows become sliding ones where they are alike. Throws CannotRun otherwise.
  explicit SlidingWindows(const Plan& plan);

  std::vector<Axis> axes;
  Shape kernel, stride, dilation, pad_begin, pad_end;
  /// The end padding that gives the plan's output sizes when they are rounded down.
  Shape pad_end_with_overhang;

  bool rounds_up() const { return pad_end_with_overhang != pad_end; }
  bool is_dilated() const;
};

}  // namespace poolcheck::bench
