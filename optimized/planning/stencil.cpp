#include <algorithm>
#include <array>
#include <bit>

#include "poolcheck/optimized/planning/pass.hpp"
#include "poolcheck/optimized/planning/reciprocal.hpp"

namespace poolcheck::optimized {
namespace {

/// Patterns are searched this far back for one to share.
constexpr std::int64_t kPatternsSearched = 32;

/// Collects output cells, in order, for as long as one entry can hold them.
class Grouper {
 public:
  explicit Grouper(Stencil& stencil) : stencil_(stencil), lanes_(stencil.lane_count) {}

  /// `from` is the cell of the first tap, and `index` its index.
  void add(std::int64_t from, std::int64_t taps, std::int64_t index, double divisor) {
    const std::int64_t last =
        stencil_.has_all_picks ? from + ((taps - 1) * stencil_.tap_step()) : from;
    if (count_ == lanes_ ||
        std::max(highest_, last) - std::min(lowest_, from) >= stencil_.vectors * lanes_) {
      close();
    }
    lowest_ = count_ == 0 ? from : std::min(lowest_, from);
    highest_ = count_ == 0 ? last : std::max(highest_, last);
    cells_[count_++] = {from, taps, static_cast<float>(divisor)};
    if (stencil_.has_indices) stencil_.indices.push_back(static_cast<std::int32_t>(index));
  }

  void close() {
    if (count_ == 0) return;
    stencil_.entries.push_back({static_cast<std::int32_t>(lowest_), to_, pattern()});
    to_ += static_cast<std::int32_t>(count_);
    count_ = 0;
  }

  std::int32_t to() const { return to_; }

 private:
  struct Cell {
    std::int64_t from;
    std::int64_t taps;
    float divisor;
  };

  std::int32_t pick_of(const Cell& cell, std::int64_t tap) const {
    return static_cast<std::int32_t>(cell.from - lowest_ +
                                     (std::min(tap, cell.taps - 1) * stencil_.tap_step()));
  }

  /// Returns where a pattern for the cells starts.
  std::int32_t pattern() {
    const Stencil::Layout layout = stencil_.layout();
    const std::int64_t end = std::ssize(stencil_.patterns);
    // The kernel has that of the last entry in its registers.
    if (end > 0 && serves(&stencil_.patterns[stencil_.entries.back().pattern], layout))
      return stencil_.entries.back().pattern;
    const std::int64_t oldest = std::max<std::int64_t>(end - (kPatternsSearched * layout.size), 0);
    for (std::int64_t start = end - layout.size; start >= oldest; start -= layout.size) {
      if (serves(&stencil_.patterns[start], layout)) return static_cast<std::int32_t>(start);
    }
    stencil_.patterns.resize(end + layout.size);
    fill(&stencil_.patterns[end], layout);
    return static_cast<std::int32_t>(end);
  }

  /// What it has in the idle lanes does not matter.
  bool serves(const std::int32_t* pattern, Stencil::Layout layout) const {
    for (std::int64_t lane = count_; lane-- > 0;) {
      const Cell& cell = cells_[lane];
      const auto is_real = [&](std::int64_t tap) {
        return tap < stencil_.taps && (pattern[layout.masks + tap] >> lane & 1) != 0;
      };
      if (pattern[lane] != pick_of(cell, 0) || !is_real(cell.taps - 1) || is_real(cell.taps))
        return false;
      if (stencil_.divides && std::bit_cast<float>(pattern[layout.divisors + lane]) != cell.divisor)
        return false;
    }
    return true;
  }

  /// Idle lanes repeat the last cell.
  void fill(std::int32_t* pattern, Stencil::Layout layout) const {
    const std::int64_t picked_taps = stencil_.has_all_picks ? stencil_.taps : 1;
    for (std::int64_t lane = 0; lane < lanes_; ++lane) {
      const Cell& cell = cells_[std::min(lane, count_ - 1)];
      for (std::int64_t tap = 0; tap < picked_taps; ++tap)
        pattern[(tap * lanes_) + lane] = pick_of(cell, tap);
      for (std::int64_t tap = 0; tap < cell.taps; ++tap) pattern[layout.masks + tap] |= 1 << lane;
      if (stencil_.divides) put_divisor(cell.divisor, pattern + layout.divisors + lane, lanes_);
    }
  }

  Stencil& stencil_;
  std::int64_t lanes_;
  std::int64_t lowest_ = 0;
  std::int64_t highest_ = 0;
  std::int64_t count_ = 0;
  std::int32_t to_ = 0;
  std::array<Cell, kMostLanes> cells_{};
};

std::span<const Stacks::Row> rows_of(const Stacks& outer, const Stacks::Stack& stack) {
  return std::span(outer.rows).subspan(stack.first_row, stack.row_count);
}

/// Whether their rows lie the same distances apart.
bool are_alike(std::span<const Stacks::Row> rows, std::span<const Stacks::Row> others) {
  return std::ranges::equal(rows, others, [&](Stacks::Row row, Stacks::Row other) {
    return row.from - rows.front().from == other.from - others.front().from;
  });
}

void count_alike(std::span<Stencil::Entry> entries) {
  for (std::size_t at = entries.size(); at-- > 1;) {
    if (entries[at - 1].pattern == entries[at].pattern) entries[at - 1].alike += entries[at].alike;
  }
}

/// One vector will do where that leaves few lanes idle.
std::int64_t vectors_for(const Stencil& stencil, std::int64_t window_cells) {
  const Dimension& dimension = stencil.dimension;
  const std::int64_t lanes = stencil.lane_count;
  if (dimension.has_stride_1()) return 4 * (window_cells - 1) <= lanes ? 1 : 2;
  return dimension.input * stencil.width <= lanes ? 1 : 2;
}

}  // namespace

Stencil make_stencil(std::span<const Dimension> dimensions, std::int64_t width) {
  const Dimension& innermost = dimensions.back();
  const auto has_indices = [](const Dimension& dimension) { return dimension.index_step != 0; };
  return {{innermost, width, innermost.most_taps()},
          make_stacks(dimensions, {width}),
          std::ranges::any_of(dimensions, has_indices)};
}

void fit_to_vectors(Stencil& stencil, std::int64_t lane_count) {
  const Dimension& dimension = stencil.dimension;
  const std::int64_t window_cells = ((stencil.taps - 1) * stencil.tap_step()) + 1;
  stencil.lane_count = lane_count;
  stencil.has_all_picks = !stencil.has_indices && window_cells <= lane_count;
  stencil.vectors = vectors_for(stencil, stencil.has_all_picks ? window_cells : 1);
  stencil.runs.clear();
  stencil.entries.clear();
  stencil.patterns.clear();
  stencil.indices.clear();

  Grouper grouper(stencil);
  const std::span stacks(stencil.outer.stacks);
  for (std::size_t at = 0; at < stacks.size();) {
    const auto rows = rows_of(stencil.outer, stacks[at]);
    Stencil::Run run{stacks[at].first_row, stacks[at].row_count, std::ssize(stencil.entries)};
    for (; at < stacks.size() && are_alike(rows, rows_of(stencil.outer, stacks[at])); ++at) {
      const Stacks::Row first = stencil.outer.rows[stacks[at].first_row];
      for (const Window& window : dimension.windows) {
        const std::int64_t from = first.from - rows.front().from + (window.first * stencil.width);
        const std::int64_t index =
            first.index - rows.front().index + (window.first * dimension.index_step);
        const double divisor =
            stencil.divisor * stacks[at].divisor * static_cast<double>(window.divisor);
        for (std::int64_t column = 0; column < stencil.width; ++column) {
          grouper.add(from + column, window.count, index, divisor);
        }
      }
    }
    grouper.close();
    run.end = grouper.to();
    run.entry_count = run.whole_count = std::ssize(stencil.entries) - run.first_entry;
    while (run.whole_count > 0 &&
           stencil.entries[run.first_entry + run.whole_count - 1].to + lane_count > run.end) {
      --run.whole_count;
    }
    count_alike(std::span(stencil.entries).subspan(run.first_entry, run.whole_count));
    stencil.runs.push_back(run);
  }
  if (stencil.has_indices) stencil.indices.resize(stencil.indices.size() + lane_count);
}

}  // namespace poolcheck::optimized
