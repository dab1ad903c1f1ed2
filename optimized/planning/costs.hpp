#pragma once

// Which kernel suits which windows. Costs count the loads and stores of whole vectors.

#include <cstdint>
#include <span>

#include "poolcheck/optimized/planning/arithmetic.hpp"
#include "poolcheck/optimized/planning/windows.hpp"

namespace poolcheck::optimized {

/// In which order the axes are reduced.
enum class Order {
  at_once,          ///< In one pass of Columns, Stencil or Ribbon, from the input to the output.
  innermost_first,  ///< Which keeps ties in row-major order.
  outermost_first,  ///< Which leaves less to shuffle, where the outer axes shrink the data.
  across_planes     ///< Small planes with long windows are transposed, and reduced as wide data.
};

/// The cheapest, for `planes` planes with `width` adjacent elements at each position.
Order choose_order(std::span<const Dimension> dimensions, std::int64_t width, std::int64_t planes,
                   const Arithmetic& arithmetic);

bool suits_ribbon(std::span<const Dimension> dimensions, std::int64_t width,
                  const Arithmetic& arithmetic);

/// Whether the innermost axis of planar data is best reduced with lanes across `rows` rows.
bool goes_across_rows(const Dimension& dimension, std::int64_t width, std::int64_t rows);

/// Whether a Scan costs less than Columns.
bool scans(const Dimension& dimension, std::int64_t width);

/// In how many windows a position lies, on average.
double overlap_of(std::span<const Dimension> dimensions);

/// Positions in an input plane.
std::int64_t inputs_of(std::span<const Dimension> dimensions);

}  // namespace poolcheck::optimized
