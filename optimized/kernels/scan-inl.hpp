// The kernel for Scan.

#if defined(POOLCHECK_OPTIMIZED_SCAN_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef POOLCHECK_OPTIMIZED_SCAN_INL
#undef POOLCHECK_OPTIMIZED_SCAN_INL
#else
#define POOLCHECK_OPTIMIZED_SCAN_INL
#endif

#include <span>

#include "poolcheck/optimized/kernels/partial-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace poolcheck::optimized::HWY_NAMESPACE {

/// Makes the blocks of one group.
template <class Op>
struct GroupWork {
  template <class Block>
  HWY_INLINE void operator()(Block block, std::int64_t cell) const {
    using Partial = Results<Op, Block>;
    auto* const before = static_cast<Partial*>(spare);
    auto running = Partial::identity();
    std::int64_t tap = 0;
    for (std::size_t at = entries.size(); at-- > 0;) {
      for (const std::int64_t first = -entries[at].before; tap > first;) {
        running = tap_at(block, cell, --tap).then(running);
      }
      before[at] = running;
    }
    running = Partial::identity();
    tap = 0;
    for (std::size_t at = 0; at < entries.size(); ++at) {
      for (const std::int64_t end = entries[at].after; tap < end; ++tap) {
        running = running.then(tap_at(block, cell, tap));
      }
      const std::int64_t written = to_row + entries[at].to + cell;
      if (output_ahead != 0)
        prefetch_block<typename Op::Tag>(block, to.values, written, output_ahead);
      before[at].then(running).store(block, to, written);
    }
  }

  /// Taps are counted from the pivot.
  template <class Block>
  HWY_INLINE Results<Op, Block> tap_at(Block block, std::int64_t cell, std::int64_t tap) const {
    const std::int64_t read = pivot + cell + (tap * tap_step);
    if (input_ahead != 0) prefetch_block<typename Op::Tag>(block, from.values, read, input_ahead);
    return Results<Op, Block>::of_tap(block, from, read, index + (tap * tap_index_step));
  }

  Source from;
  Cells to;
  void* spare;
  std::int64_t tap_step;
  std::int64_t tap_index_step;
  std::int64_t input_ahead;
  std::int64_t output_ahead;
  std::span<const Scan::Entry> entries;
  std::int64_t pivot;
  std::int64_t index;
  std::int64_t to_row;
};

template <class Op>
void reduce_scan(const Scan& scan, const Rows& rows) {
  constexpr std::int64_t kLanes = kLaneCount<typename Op::Tag>;
  constexpr int kVectors = kBlockVectors<Op>;
  // A running result waits for each step, so where a row is one vector wide, several go at once.
  const bool stacks = kIsUnrolled<Op> && scan.width == kLanes;
  GroupWork<Op> work{rows.from, rows.to, rows.spare, scan.tap_step, scan.tap_index_step};
  // What comes next lies in the next row, or else further along this one.
  const auto next = [&](std::int64_t ahead, std::int64_t row_cells) {
    return ahead == 0 || rows.count == 1 ? ahead
                                         : row_cells * std::int64_t{sizeof(typename Op::Lane)};
  };
  work.input_ahead = next(rows.input_ahead, rows.from_cells);
  work.output_ahead = next(rows.output_ahead, rows.to_cells);
  for (std::int64_t row = 0; row < rows.count;) {
    const bool is_stacked = stacks && rows.count - row >= kVectors;
    work.to_row = row * rows.to_cells;
    for (const Scan::Group& group : scan.groups) {
      work.entries = std::span(scan.entries).subspan(group.first_entry, group.entry_count);
      work.pivot = (row * rows.from_cells) + group.pivot;
      work.index = group.index;
      if constexpr (kIsUnrolled<Op>) {
        if (is_stacked) {
          work(StackedVectors<kVectors>{rows.from_cells, rows.to_cells}, 0);
          continue;
        }
      }
      for_blocks<kVectors, kLanes>(0, scan.width, true, work);
    }
    row += is_stacked ? kVectors : 1;
  }
}

}  // namespace poolcheck::optimized::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
