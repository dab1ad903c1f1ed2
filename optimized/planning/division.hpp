#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "poolcheck/optimized/planning/arithmetic.hpp"
#include "poolcheck/optimized/planning/windows.hpp"

namespace poolcheck::optimized {

/// The divisor of each output cell of a plane, as its row's factor times its column's.
struct Division {
  Division(std::span<const Dimension> dimensions, std::int64_t width, const Arithmetic& arithmetic);

  std::int64_t row_cells = 0;
  std::vector<std::int64_t> rows;
  /// One for each cell of a row. Empty if all are 1, and then a row may be the whole plane.
  std::vector<std::int64_t> columns;
  /// For f32 lanes: the same, and then their reciprocals.
  std::vector<float> float_columns;
  /// For f64 lanes, likewise.
  std::vector<double> double_columns;
};

}  // namespace poolcheck::optimized
