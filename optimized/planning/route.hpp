#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "poolcheck/optimized/planning/arithmetic.hpp"
#include "poolcheck/optimized/planning/costs.hpp"
#include "poolcheck/optimized/planning/division.hpp"
#include "poolcheck/optimized/planning/pass.hpp"

namespace poolcheck::optimized {

/// The extent of a tile. Its channels are `width` of the `full_width` at each position.
struct TileShape {
  std::span<const Dimension> dimensions;
  std::int64_t width = 1;
  std::int64_t full_width = 1;
  std::int64_t most_planes = 1;
};

/// The steps that take tiles of one shape from the input to the output.
struct Route {
  Route(const TileShape& shape, Order order, const Arithmetic& arithmetic);

  std::int64_t width;
  std::int64_t outputs = 1;  ///< Positions in a plane of the tile.
  std::vector<Pass> passes;
  /// The first pass reads the input as it is, and nothing outside its rows.
  bool reads_elements = false;
  /// The last pass leaves finished values in the output.
  bool writes_output = false;
  std::optional<Division> division;  ///< Unless there is none, or the last pass does it.
};

}  // namespace poolcheck::optimized
