#include <algorithm>

#include "poolcheck/optimized/planning/pass.hpp"

namespace poolcheck::optimized {
namespace {

/// Makes each stack one for each window of the next axis inwards. Rows stay in row-major order.
void split_stacks(Stacks& table, const Dimension& dimension, std::int64_t from_step,
                  std::int64_t to_step) {
  std::vector<Stacks::Row> rows;
  std::vector<Stacks::Stack> stacks;
  rows.reserve(table.rows.size() * static_cast<std::size_t>(dimension.all_taps()));
  stacks.reserve(table.stacks.size() * dimension.windows.size());
  for (const Stacks::Stack& outer : table.stacks) {
    std::int64_t to = outer.to;
    for (const Window& window : dimension.windows) {
      stacks.push_back({std::ssize(rows), outer.row_count * window.count, to,
                        outer.divisor * static_cast<double>(window.divisor)});
      for (const auto row : std::span(table.rows).subspan(outer.first_row, outer.row_count)) {
        for (std::int64_t tap = 0; tap < window.count; ++tap) {
          const std::int64_t position = window.first + (tap * dimension.dilation);
          rows.push_back(
              {row.from + (position * from_step), row.index + (position * dimension.index_step)});
        }
      }
      to += to_step;
    }
  }
  table.rows = std::move(rows);
  table.stacks = std::move(stacks);
}

void pair_stacks(Stacks& table) {
  const auto rows_of = [&](const Stacks::Stack& stack) {
    return std::span(table.rows).subspan(stack.first_row, stack.row_count);
  };
  for (std::size_t at = 0; at + 1 < table.stacks.size(); ++at) {
    const auto upper = rows_of(table.stacks[at]);
    const auto lower = rows_of(table.stacks[at + 1]);
    if (lower.empty()) continue;
    const auto start = std::ranges::find(upper, lower.front().from, &Stacks::Row::from);
    const std::span shared(start, upper.end());
    if (shared.empty() || shared.size() > lower.size() ||
        !std::ranges::equal(shared, lower.first(shared.size()), {}, &Stacks::Row::from,
                            &Stacks::Row::from)) {
      continue;
    }
    table.stacks[at++].shared_rows = std::ssize(shared);
  }
}

}  // namespace

Stacks make_stacks(std::span<const Dimension> dimensions, Spacing spacing) {
  Stacks table{.rows = {{0, 0}}, .stacks = {{0, 1, 0, 1}}};
  for (std::size_t axis = 0; axis + 1 < dimensions.size(); ++axis) {
    std::int64_t from_step = spacing.from;
    std::int64_t to_step = spacing.to;
    for (const Dimension& inner : dimensions.subspan(axis + 1)) {
      from_step *= inner.input;
      to_step *= inner.output();
    }
    split_stacks(table, dimensions[axis], from_step, to_step);
  }
  pair_stacks(table);
  return table;
}

}  // namespace poolcheck::optimized
