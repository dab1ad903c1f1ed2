#pragma once

#include <cstdint>

#include "poolcheck/core/plan.hpp"
#include "poolcheck/generators/draw.hpp"
#include "poolcheck/generators/geometry.hpp"

// One axis at a time: from the sizes wished for to the nearest that the operator and target allow.
namespace poolcheck {

/// `wish` within the limits. Its pads are drawn, unless it has one.
Axis fit_window(Draw& draw, const WindowLimits& limits, Axis wish);

/// Sizes the input for about `windows` windows, with `leftover` elements past the last.
void fit_input(Draw& draw, Axis& axis, const WindowLimits& limits, std::int64_t windows,
               std::int64_t leftover);

/// The same with any leftover, and at times with a window that is longer than the input.
void fit_input(Draw& draw, Axis& axis, const WindowLimits& limits, std::int64_t windows);

/// A small window, dilated if it may be, over an input that is shorter, or holds about one of it.
Axis draw_cramped_axis(Draw& draw, const WindowLimits& limits);

/// A kernel and stride that real networks use, padded as they pad it.
Axis draw_common_window(Draw& draw, const WindowLimits& limits);

/// At a stride of 1, with the pads that keep the size of the input where `limits` allow them.
Axis draw_centred_window(Draw& draw, WindowLimits limits, std::int64_t kernel);

}  // namespace poolcheck
