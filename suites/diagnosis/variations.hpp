#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "poolcheck/core/case.hpp"
#include "poolcheck/generators/draw.hpp"

namespace poolcheck {

/// Which operators a variation may be of.
enum class VariationScope { same_reduction, whole_family };

/// A valid case that differs from the valid `base` in one to three respects, of at most `most`
/// elements. Nothing if the changes that were drawn give none.
std::optional<Case> draw_variation(Draw& draw, const Case& base, VariationScope scope,
                                   std::int64_t most);

/// `base` with one size at a time less by one, and with ordinary values.
std::vector<Case> steps_down_from(const Case& base);

}  // namespace poolcheck
