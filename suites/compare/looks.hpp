#pragma once

#include <cstddef>
#include <functional>
#include <vector>

#include "poolcheck/reference/translation/look.hpp"

namespace poolcheck::translation {

/// Visits the looks that `compare` tries, each with its input shapes, fewer axes first. The full
/// box of windows has `usual_axes` spatial axes, of which only the last is pooled.
void for_each_look(std::size_t usual_axes,
                   const std::function<void(const Look&, const std::vector<Shape>&)>& visit);

/// Gives the look that input, in its shape and its axes.
void set_input(Look& look, const Shape& shape);

}  // namespace poolcheck::translation
