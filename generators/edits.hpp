#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "poolcheck/core/case.hpp"

// Changes that may make a case simpler, the boldest first. They know no opset's rules, so the
// shrinker discards those whose result is invalid, or no simpler.
namespace poolcheck {

/// Past this many elements, even making a candidate takes long.
inline constexpr std::int64_t kHugeInput = 1 << 20;

/// Applies to the case that it was made for.
using Edit = std::function<void(Case&)>;

/// A few for each size, which take a large case most of the way. Empty for an invalid case.
std::vector<Edit> bold_edits(const Case& question);

/// To the shape, the attributes, the element type and the outputs.
std::vector<Edit> structure_edits(const Case& question);

std::vector<Edit> value_edits(const Case& question);

/// To the same windows over an input that has grown to cover all padding and overhang.
std::vector<Edit> unpadding_edits(const Case& question);

}  // namespace poolcheck
