#pragma once

#include <optional>
#include <vector>

#include "poolcheck/reports/page/excerpt.hpp"
#include "poolcheck/reports/page/geometry.hpp"

// What a drawing must keep in view.
namespace poolcheck::reports {

/// The coordinates of the output element to look at first: a wrong one, one that only one answer
/// has, or else the one whose window reaches furthest out of the input.
Shape focus_of(const Finding& finding, const std::optional<Geometry>& geometry);

/// The input with its padding and overhang, and the taps of the window at `focus` as landmarks.
std::vector<Extent> input_extents(const Finding& finding, const std::optional<Geometry>& geometry,
                                  const Shape& focus);

/// What covers two output tensors of one rank, around `focus`.
std::vector<Extent> output_extents(const Shape& one, const Shape& other,
                                   const std::optional<Geometry>& geometry, const Shape& focus);

}  // namespace poolcheck::reports
