#pragma once

#include "poolcheck/core/tensor.hpp"
#include "poolcheck/generators/draw.hpp"

namespace poolcheck {

/// A tensor filled in one of several styles, each of which reveals some kind of fault.
Tensor draw_tensor(Draw& draw, ElementType type, Shape shape);

}  // namespace poolcheck
