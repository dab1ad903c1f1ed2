#pragma once

#include <vector>

#include "poolcheck/core/case.hpp"
#include "poolcheck/generators/draw.hpp"

namespace poolcheck {

/// `valid` with one mistake of the kind that a model or a converter can really hold.
Case draw_invalid(Draw& draw, const Case& valid, const std::vector<ElementType>& foreign_types);

}  // namespace poolcheck
