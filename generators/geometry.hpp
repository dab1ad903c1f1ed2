#pragma once

#include <cstdint>
#include <vector>

#include "poolcheck/core/plan.hpp"
#include "poolcheck/generators/draw.hpp"

// Sizes and windows in no opset's spelling. Each input size is built from the number of windows
// wanted, so that what is drawn is valid and no draw is thrown away.
namespace poolcheck {

/// No generated case has more outputs times taps, so that a naive target answers quickly, unless
/// --large or the least sizes that a target declares call for more. It lets a window pass 2^16
/// taps.
inline constexpr double kMostGeneratedWork = 72'000;

enum class Pads {
  none,
  same,          ///< The opset works them out.
  half_kernel,   ///< Equal on both sides, and at most half the kernel.
  below_extent,  ///< Shorter than the window.
  any
};

/// What an operator allows, given the modes that were drawn for the case.
struct WindowLimits {
  std::int64_t axes = 2;
  Pads pads = Pads::none;
  bool dilation = false;
  bool stride_is_kernel = false;
  /// A window may be up to a stride, less one, longer than the padded input.
  bool oversized_window = false;
  bool input_covers_kernel = false;
  bool empty_batch = true;
};

struct Geometry {
  std::int64_t batch = 1;
  std::int64_t channels = 1;
  /// `output` is a request for adaptive axes, and otherwise a bound from above.
  std::vector<Axis> axes;

  /// N, C, spatial axes.
  Shape shape() const;
  /// One field of each axis.
  std::vector<std::int64_t> each(std::int64_t Axis::* field) const;
};

// Each follows the aim of `draw`.
Geometry draw_windows(Draw& draw, const WindowLimits& limits);
Geometry draw_adaptive(Draw& draw, std::int64_t axes);
Geometry draw_global(Draw& draw, std::int64_t axes);

}  // namespace poolcheck
