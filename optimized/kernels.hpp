#pragma once

// The vector kernels as plain function pointers. Each function below picks those of one Highway
// target, so the code that strings them together is compiled only once.

#include <cstddef>
#include <cstdint>

#include "poolcheck/core/element_type.hpp"
#include "poolcheck/optimized/pass.hpp"

namespace poolcheck::optimized {

/// All kernels but the conversions load and store whole vectors, and may reach this far past the
/// cells they were asked for. They store in rising order, so that only the last excess remains.
inline constexpr std::size_t kSlackBytes = 128;

/// Partial results. `values` are of a lane type: f32, f64, i32 or i64. An extra is the index of a
/// maximum within its plane, or the high word of a 128-bit sum.
struct Cells {
  void* values = nullptr;
  std::int64_t* extras = nullptr;
};

/// What a pass reads. The first has no extras.
struct Source {
  const void* values = nullptr;
  const std::int64_t* extras = nullptr;
};

/// Converts exactly `count` elements. Floats round to nearest even. i64 lanes wrap, as averages
/// must. i32 lanes hold only maxima, and saturate so that an empty window gives the lowest element.
using Convert = void (*)(const void* from, void* to, std::int64_t count);

struct Conversions {
  Convert widen;   ///< Elements to lanes.
  Convert narrow;  ///< Lanes to elements.
};

Conversions conversions(std::int64_t target, ElementType element, ElementType lane);

using Reduce = void (*)(const Pass& pass, std::int64_t rows, Source from, Cells to);

/// One kernel for each of Pass::Lanes.
struct Reductions {
  Reduce columns;
  Reduce windows;
  Reduce taps;
  std::int64_t lane_count;
};

Reductions maximum_kernels(std::int64_t target, ElementType lane, bool with_indices);
/// Only i64 lanes can have high words.
Reductions sum_kernels(std::int64_t target, ElementType lane, bool with_high_words);

/// Changes `count` values in place.
using Power = void (*)(void* values, std::int64_t count, double p);

/// Divides `plane_count` output planes by `divisors`, which has one entry for each position.
using Divide = void (*)(const Planes& planes, std::int64_t plane_count, Source from,
                        const void* divisors, void* to);

struct FloatKernels {
  Power power;  ///< x^p or |x|^p
  Power root;   ///< x^(1/p)
  Divide divide;
};

FloatKernels float_kernels(std::int64_t target, ElementType lane, bool absolute);

}  // namespace poolcheck::optimized
