#include "poolcheck/optimized/planning/costs.hpp"

#include <algorithm>
#include <cmath>
#include <ranges>

#include "poolcheck/optimized/planning/pass.hpp"

namespace poolcheck::optimized {
namespace {

double vectors_for(std::int64_t cells) {
  return std::ceil(static_cast<double>(cells) / kMostLanes);
}

double columns_cost(const Dimension& dimension, std::int64_t width) {
  const bool runs_on = dimension.index_step == 0 && dimension.has_stride_1();
  const double vectors = runs_on ? static_cast<double>(width) / kMostLanes : vectors_for(width);
  return vectors * (dimension.all_taps() + static_cast<double>(dimension.output()));
}

double scan_cost(const Dimension& dimension, std::int64_t width) {
  return vectors_for(width) * static_cast<double>((2 * dimension.input) + (5 * dimension.output()));
}

/// For each position of the input: each tap of each window, less the rows that two windows share.
double cost_at_once(std::span<const Dimension> dimensions) {
  const double rows = overlap_of(dimensions.first(1));
  const bool shares = dimensions.size() == 2 && rows > 1 && dimensions[0].dilation == 1;
  return overlap_of(dimensions) * (shares ? (rows + 1) / (2 * rows) : 1);
}

double cost_by_axis(std::span<const Dimension> dimensions) {
  // Scratch memory for wide data lies in the second-level cache, where a cell costs this much.
  constexpr double kScratchCost = 4;
  double cells = 1;
  double cost = 0;
  for (const Dimension& dimension : std::views::reverse(dimensions)) {
    const double rows = cells / static_cast<double>(dimension.input);
    cells = rows * static_cast<double>(dimension.output());
    cost += rows * std::min(columns_cost(dimension, kMostLanes), scan_cost(dimension, kMostLanes));
    cost += kScratchCost * cells;
  }
  return cost;
}

Order wide_order(std::span<const Dimension> dimensions, std::int64_t width,
                 const Arithmetic& arithmetic) {
  const bool is_cheaper_at_once = dimensions.size() == 1
                                      ? !scans(dimensions.front(), width)
                                      : dimensions.back().most_taps() <= Columns::kMostTapsAtOnce &&
                                            cost_at_once(dimensions) <= cost_by_axis(dimensions);
  return arithmetic.reads_elements() && is_cheaper_at_once ? Order::at_once
                                                           : Order::innermost_first;
}

/// A stencil loads a row once for each window that it lies in, and with indices for each tap too.
bool suits_stencil(std::span<const Dimension> dimensions, std::int64_t width, std::int64_t planes,
                   const Arithmetic& arithmetic) {
  constexpr std::int64_t kMostRows = 64;
  const Dimension& innermost = dimensions.back();
  if (short_taps(innermost, width) == 0 || innermost.is_global()) return false;
  const auto outer = dimensions.first(dimensions.size() - 1);
  std::int64_t rows = 1;
  for (const Dimension& dimension : outer) {
    if (std::ranges::min(dimension.windows, {}, &Window::count).count == 0) return false;
    rows *= std::min(dimension.most_taps(), kMostRows + 1);
    if (rows > kMostRows) return false;
  }
  if (arithmetic.has_extras()) {
    const bool fits = traits(arithmetic.lane).bytes == 4 || outer.empty();
    return fits && overlap_of(dimensions) <= 4 && !goes_across_rows(innermost, width, planes);
  }
  // One shuffle for each tap of each output, whatever the number of rows.
  if (rows == 1 && goes_across_rows(innermost, width, planes)) return false;
  return overlap_of(outer) <= 3 && overlap_of(dimensions.last(1)) <= 3.5;
}

}  // namespace

Order choose_order(std::span<const Dimension> dimensions, std::int64_t width, std::int64_t planes,
                   const Arithmetic& arithmetic) {
  const Dimension& outermost = dimensions.front();
  const Dimension& innermost = dimensions.back();
  if (innermost.input == 0) return Order::at_once;
  if (width >= kWideEnough) return wide_order(dimensions, width, arithmetic);
  if (suits_ribbon(dimensions, width, arithmetic) ||
      suits_stencil(dimensions, width, planes, arithmetic)) {
    return Order::at_once;
  }
  const bool shrinks = outermost.input >= 2 * outermost.output() && !scans(outermost, kMostLanes);
  if (arithmetic.reads_elements() && arithmetic.is_order_free && shrinks &&
      innermost.input * width >= kWideEnough) {
    return Order::outermost_first;
  }
  // Short rows would leave much of each transposition idle.
  constexpr std::int64_t kMostSmallPlane = 1024;
  const bool is_small = dimensions.size() > 1 && inputs_of(dimensions) <= kMostSmallPlane;
  return is_small && planes >= kMostLanes && goes_across_rows(innermost, width, planes)
             ? Order::across_planes
             : Order::innermost_first;
}

bool suits_ribbon(std::span<const Dimension> dimensions, std::int64_t width,
                  const Arithmetic& arithmetic) {
  return arithmetic.lane == ElementType::f32 && !arithmetic.has_extras() &&
         fits_ribbon(dimensions, width);
}

bool goes_across_rows(const Dimension& dimension, std::int64_t width, std::int64_t rows) {
  if (width > 1 || rows < 4 || dimension.is_global()) return false;
  // Masked loads read the input once for each tap. A transposition costs as much as four of them.
  const std::int64_t taps = short_taps(dimension, width);
  return taps == 0 || taps * dimension.input > 4 * (dimension.input + dimension.output());
}

bool scans(const Dimension& dimension, std::int64_t width) {
  return scan_cost(dimension, width) < columns_cost(dimension, width);
}

double overlap_of(std::span<const Dimension> dimensions) {
  double overlap = 1;
  for (const Dimension& dimension : dimensions) {
    overlap *= dimension.all_taps() / static_cast<double>(dimension.input);
  }
  return overlap;
}

std::int64_t inputs_of(std::span<const Dimension> dimensions) {
  std::int64_t inputs = 1;
  for (const Dimension& dimension : dimensions) inputs *= dimension.input;
  return inputs;
}

}  // namespace poolcheck::optimized
