#include "poolcheck/optimized/planning/division.hpp"

namespace poolcheck::optimized {
namespace {

template <class T>
std::vector<T> with_reciprocals(std::span<const std::int64_t> divisors) {
  std::vector<T> table;
  table.reserve(2 * divisors.size());
  for (const std::int64_t divisor : divisors) table.push_back(static_cast<T>(divisor));
  for (const std::int64_t divisor : divisors) table.push_back(1 / static_cast<T>(divisor));
  return table;
}

}  // namespace

Division::Division(std::span<const Dimension> dimensions, std::int64_t width,
                   const Arithmetic& arithmetic)
    : row_cells(width), rows{arithmetic.fixed_divisor} {
  if (const Dimension& innermost = dimensions.back(); !innermost.has_one_divisor()) {
    row_cells *= innermost.output();
    columns.reserve(row_cells);
    for (const Window& window : innermost.windows) {
      columns.insert(columns.end(), width, window.divisor);
    }
    if (arithmetic.lane == ElementType::f32) float_columns = with_reciprocals<float>(columns);
    if (arithmetic.lane == ElementType::f64) double_columns = with_reciprocals<double>(columns);
    dimensions = dimensions.first(dimensions.size() - 1);
  }
  // Inner axes with one divisor only make a row longer.
  while (columns.empty() && !dimensions.empty() && dimensions.back().has_one_divisor()) {
    rows.front() *= dimensions.back().windows.front().divisor;
    row_cells *= dimensions.back().output();
    dimensions = dimensions.first(dimensions.size() - 1);
  }
  for (const Dimension& dimension : dimensions) {
    std::vector<std::int64_t> split;
    split.reserve(rows.size() * dimension.windows.size());
    for (const std::int64_t outer : rows) {
      for (const Window& window : dimension.windows) split.push_back(outer * window.divisor);
    }
    rows = std::move(split);
  }
}

}  // namespace poolcheck::optimized
