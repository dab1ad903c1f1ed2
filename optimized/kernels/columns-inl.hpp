// The kernel for Columns.

#if defined(POOLCHECK_OPTIMIZED_COLUMNS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef POOLCHECK_OPTIMIZED_COLUMNS_INL
#undef POOLCHECK_OPTIMIZED_COLUMNS_INL
#else
#define POOLCHECK_OPTIMIZED_COLUMNS_INL
#endif

#include <span>

#include "poolcheck/optimized/kernels/lines-inl.hpp"
#include "poolcheck/optimized/kernels/sum-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace poolcheck::optimized::HWY_NAMESPACE {

/// How the taps of a stack are read and combined, before they become a result of `Op`.
template <class Op, class Codec>
struct Intake {
  using Running = Op;
  using Reader = Codec;

  template <class Block>
  static HWY_INLINE Results<Op, Block> close(Results<Op, Block> running) {
    return running;
  }
};

/// Bytes add up as integers, so that only their sum is converted.
template <class Op, class Byte>
struct Intake<Op, BytesAsFloats<Byte>> {
  using Running = Sum<std::int32_t>;
  using Reader = BytesAsIntegers<Byte>;

  template <class Block>
  static HWY_INLINE Results<Op, Block> close(Results<Running, Block> running) {
    Results<Op, Block> sums{};
    POOLCHECK_UNROLL
    for (int at = 0; at < Block::kCount; ++at)
      sums.vectors[at].value = hn::ConvertTo(FloatTag(), running.vectors[at].value);
    return sums;
  }
};

/// Makes the blocks of one span, for one stack or for two that share rows. Taps are taken last to
/// first, which lets x86 read each as part of the instruction that combines it.
template <class Op, class Codec, bool IsPair>
struct StackWork {
  using TableRows = std::span<const Stacks::Row>;
  using In = Intake<Op, Codec>;
  template <class Block>
  using Running = Results<typename In::Running, Block>;
  static constexpr std::int64_t kStacks = IsPair ? 2 : 1;

  template <class Block>
  HWY_INLINE void operator()(Block block, std::int64_t cell) const {
    if (HWY_UNLIKELY(lookahead.is_on())) fetch_ahead(block, cell);
    const auto identity = Running<Block>::identity();
    if constexpr (IsPair) {
      const auto in_both = take(shared, block, cell, identity);
      upper_ending.write(In::close(take(upper, block, cell, in_both)), block, to, cell);
      lower_ending.write(In::close(in_both.then(take(lower, block, cell, identity))), block, to,
                         cell + lower_to);
    } else {
      upper_ending.write(In::close(take(upper, block, cell, identity)), block, to, cell);
    }
  }

  template <class Block>
  HWY_INLINE Running<Block> take(TableRows rows, Block block, std::int64_t cell,
                                 Running<Block> later) const {
    for (const Stacks::Row* row = rows.data() + rows.size(); row != rows.data();) {
      const std::int64_t first = cell + (--row)->from;
      std::int64_t at = first + last_tap;
      for (std::int64_t tap = taps - 1;; --tap, at -= tap_step) {
        const std::int64_t own_index = index + row->index + (tap * tap_index_step);
        later = Running<Block>::template of_tap<typename In::Reader>(block, {from.values}, at,
                                                                     own_index)
                    .template then<true>(later);
        if (at == first) break;
      }
    }
    return later;
  }

  template <class Block>
  HWY_INLINE void fetch_ahead(Block block, std::int64_t cell) const {
    using Tag = Codec::ElementTag;
    constexpr int kCells = Block::kCount * kLaneCount<Tag>;
    constexpr int kLines = kCells * sizeof(typename Codec::Element) / kCacheLine;
    lookahead.fetch<std::max(kLines, 1)>(row_input, done + (kStacks * cell), kStacks * kCells);
    prefetch_block<Tag>(block, to.values, cell, kBytesAhead);
    if (IsPair) prefetch_block<Tag>(block, to.values, cell + lower_to, kBytesAhead);
  }

  Ending<Op, Codec> upper_ending;
  Ending<Op, Codec> lower_ending;
  TableRows upper;
  TableRows shared;
  TableRows lower;
  std::int64_t lower_to;
  std::int64_t taps;
  std::int64_t last_tap;
  std::int64_t tap_step;
  std::int64_t tap_index_step;
  Lookahead lookahead;
  const void* row_input;
  std::int64_t done;  ///< Cells of the row's output, before the span.
  Source from;
  Cells to;
  std::int64_t index;
};

/// Makes two stacks at two positions a tap apart, which share all taps of a row but one each.
template <class Op, class Codec>
struct QuadWork {
  template <class Block>
  using Twins = std::array<Results<Op, Block>, 2>;

  template <class Block>
  HWY_INLINE void operator()(Block block, std::int64_t cell) const {
    const Twins<Block> identity{Results<Op, Block>::identity(), Results<Op, Block>::identity()};
    const auto in_both = take(work.shared, block, cell, identity);
    const auto upper = take(work.upper, block, cell, in_both);
    work.upper_ending.write(upper[0], block, work.to, cell);
    work.upper_ending.write(upper[1], block, work.to, cell + work.tap_step);
    const auto lower = take(work.lower, block, cell, identity);
    cell += work.lower_to;
    work.lower_ending.write(in_both[0].then(lower[0]), block, work.to, cell);
    work.lower_ending.write(in_both[1].then(lower[1]), block, work.to, cell + work.tap_step);
  }

  template <class Block>
  HWY_INLINE Twins<Block> take(std::span<const Stacks::Row> rows, Block block, std::int64_t cell,
                               Twins<Block> later) const {
    const std::int64_t step = work.tap_step;
    for (const Stacks::Row* row = rows.data() + rows.size(); row != rows.data();) {
      const std::int64_t first = cell + (--row)->from;
      const std::int64_t last = first + work.last_tap;
      auto middle = tap_at(block, last);
      for (std::int64_t at = last - step; at != first; at -= step)
        middle = tap_at(block, at).then(middle);
      later[0] = tap_at(block, first).then(middle).then(later[0]);
      later[1] = middle.then(tap_at(block, last + step).then(later[1]));
    }
    return later;
  }

  template <class Block>
  HWY_INLINE Results<Op, Block> tap_at(Block block, std::int64_t cell) const {
    return Results<Op, Block>::template of_tap<Codec>(block, work.from, cell, 0);
  }

  const StackWork<Op, Codec, true>& work;
};

template <class Op, class Codec, bool IsPair>
HWY_NOINLINE void reduce_span(const Columns& columns, const Columns::Span& span,
                              const Stacks::Stack& upper, const Stacks::Stack& lower,
                              const Rows& rows, std::int64_t row) {
  const auto rows_of = [&](const Stacks::Stack& stack, std::int64_t first, std::int64_t end) {
    return std::span(columns.outer.rows)
        .subspan(stack.first_row + first, span.taps > 0 ? end - first : 0);
  };
  const std::int64_t shared = IsPair ? upper.shared_rows : 0;
  StackWork<Op, Codec, IsPair> work{
      .upper_ending = {columns.finishing, span.divisor * upper.divisor, true},
      .lower_ending = {columns.finishing, span.divisor * lower.divisor, true},
      .upper = rows_of(upper, 0, upper.row_count - shared),
      .shared = rows_of(lower, 0, shared),
      .lower = rows_of(lower, shared, lower.row_count),
      .lower_to = lower.to - upper.to,
      .taps = span.taps,
      .last_tap = (span.taps - 1) * columns.tap_step,
      .tap_step = columns.tap_step,
      .tap_index_step = columns.tap_index_step,
      .lookahead = {rows, rows_of(upper, 0, upper.row_count), sizeof(typename Codec::Element)},
      .row_input = advanced<Op, Codec>(rows.from, row * rows.from_cells).values};
  const std::int64_t to_bytes = work.upper_ending.cell_bytes();
  work.from = advanced<Op, Codec>(rows.from, (row * rows.from_cells) + span.from);
  work.to = advanced<Op>(rows.to, (row * rows.to_cells) + upper.to + span.to, to_bytes);
  const std::int64_t length = span.length;
  constexpr std::int64_t kLanes = kLaneCount<typename Op::Tag>;
  std::int64_t repeat = 0;
  const auto cells_done = [&] {
    return upper.to + (work.kStacks * (span.to + (repeat * span.to_step)));
  };
  if constexpr (kIsUnrolled<Op> && std::is_same_v<typename Codec::Element, typename Op::Lane>) {
    // Few channels make too small a block, so several positions go at once.
    const bool is_short = length < 2 * kLanes && length % (kLanes / 2) == 0;
    for (; is_short && span.repeats - repeat > kMostVectors; repeat += kMostVectors) {
      work.done = cells_done();
      if (length >= kLanes) work(StackedVectors<kMostVectors>{span.from_step, span.to_step}, 0);
      if (length != kLanes) {
        work(StackedHalves<kMostVectors>{span.from_step, span.to_step}, length - (kLanes / 2));
      }
      work.from = advanced<Op, Codec>(work.from, kMostVectors * span.from_step);
      work.to = advanced<Op>(work.to, kMostVectors * span.to_step, to_bytes);
    }
  }
  for (;;) {
    work.index = span.index + (repeat * span.index_step);
    work.done = cells_done();
    std::int64_t done = 0;
    if constexpr (IsPair && std::is_same_v<typename Codec::Element, typename Op::Lane>) {
      constexpr int kVectors = kHasMaskRegisters ? kMostVectors : 2;
      const std::int64_t step = work.tap_step;
      // Only at a stride of 1 is a span longer than a step.
      for (; work.taps > 2 && length - done >= 2 * step && step >= 2 * kLanes; done += 2 * step) {
        for_blocks<kVectors, kLanes>(done, done + step, true, QuadWork<Op, Codec>{work});
      }
    }
    for_blocks<kBlockVectors<Op>, kLanes>(done, length, true, work);
    if (++repeat == span.repeats) break;
    work.from = advanced<Op, Codec>(work.from, span.from_step);
    work.to = advanced<Op>(work.to, span.to_step, to_bytes);
  }
}

template <class Op, class Codec = Unchanged<typename Op::Lane>>
void reduce_columns(const Columns& columns, const Rows& rows) {
  if (columns.outer.stacks.empty()) return reduce_one_axis<Op, Codec>(columns, rows);
  const std::span stacks(columns.outer.stacks);
  for (std::int64_t row = 0; row < rows.count; ++row) {
    for (std::size_t at = 0; at < stacks.size(); ++at) {
      const Stacks::Stack& upper = stacks[at];
      const bool is_pair = kIsUnrolled<Op> && upper.shared_rows > 0;
      const Stacks::Stack& lower = stacks[is_pair ? ++at : at];
      const auto reduce =
          is_pair ? reduce_span<Op, Codec, kIsUnrolled<Op>> : reduce_span<Op, Codec, false>;
      for (const Columns::Span& span : columns.spans)
        reduce(columns, span, upper, lower, rows, row);
    }
  }
}

}  // namespace poolcheck::optimized::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
