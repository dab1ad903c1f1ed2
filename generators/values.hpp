#pragma once

#include <cstdint>
#include <span>

#include "poolcheck/core/plan.hpp"
#include "poolcheck/core/tensor.hpp"
#include "poolcheck/generators/draw.hpp"

namespace poolcheck {

/// A tensor filled in one of several styles, each of which reveals some kind of fault.
Tensor draw_tensor(Draw& draw, ElementType type, Shape shape);
/// The same, for a tensor that exists.
void draw_values(Draw& draw, Tensor& tensor);

/// Ramps or lone peaks along the axis with the longest kernel. Among ordinary values a wide window
/// keeps its maximum for long, whichever other taps are lost or stale.
void draw_sliding_values(Draw& draw, Tensor& tensor, const Plan& plan);

/// Puts one special value in many places, so that it meets each tap and lane of a vector kernel.
void scatter_special_values(Draw& draw, Tensor& tensor);

/// Reads the first elements from a fuzzer's bytes, as many as those hold.
void overwrite_values(Tensor& tensor, std::span<const std::uint8_t> bytes);

}  // namespace poolcheck
