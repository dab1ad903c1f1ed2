#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "poolcheck/core/plan.hpp"

// Windows one axis at a time, so that plans can be compared without listing their taps.
namespace poolcheck::translation {

/// One window along one axis.
struct Run {
  std::int64_t first = 0;  ///< The first real tap; 0 if there is none.
  std::int64_t real = 0;
  std::int64_t gap = 1;  ///< Between real taps; 1 if there are fewer than two.
  std::int64_t padded = 0;
  std::int64_t all = 0;

  std::int64_t last() const { return first + ((real - 1) * gap); }
  bool same_elements(const Run& other) const {
    return first == other.first && real == other.real && gap == other.gap;
  }
  /// This axis's factor of the window's divisor, which is 1 for a fixed one.
  std::int64_t count(const Divisor& divisor) const;
};

Run run_at(const Axis& axis, std::int64_t window);

/// Every window. Throws InputError if there are millions.
std::vector<Run> runs_along(const Axis& axis);

/// Visits the windows of two axes with as many, until `visit` says no, and says whether it never
/// did. Of a stretch in which both lie wholly inside the input, only the ends are visited.
bool all_run_pairs(const Axis& first, const Axis& second,
                   const std::function<bool(const Run&, const Run&)>& visit);

/// An axis for each dimension of the input, in order. Those of N and C pass their elements through.
std::vector<Axis> dimensions_of(const Plan& plan);
/// The steps of the plan's index numbering, for the same dimensions.
std::vector<std::int64_t> index_steps_of(const Plan& plan);

/// Whether some window is a maximum of no element, or an average over a divisor of 0.
bool has_undefined_window(const Plan& plan);

}  // namespace poolcheck::translation
