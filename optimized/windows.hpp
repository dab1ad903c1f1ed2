#pragma once

#include <cstdint>

#include "poolcheck/core/plan.hpp"

namespace poolcheck::optimized {

/// The real taps of one window along one axis: `count` of them, a dilation apart.
struct Window {
  std::int64_t first = 0;
  std::int64_t count = 0;
};

/// These take constant time, however large the kernel or the padding.
Window real_taps(const Axis& axis, std::int64_t output);
std::int64_t count_taps(const Axis& axis, std::int64_t output, Divisor::Count kind);

}  // namespace poolcheck::optimized
