// The kernel for Columns over one axis.

#if defined(POOLCHECK_OPTIMIZED_LINES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef POOLCHECK_OPTIMIZED_LINES_INL
#undef POOLCHECK_OPTIMIZED_LINES_INL
#else
#define POOLCHECK_OPTIMIZED_LINES_INL
#endif

#include <span>
#include <type_traits>
#include <utility>

#include "poolcheck/optimized/kernels/partial-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace poolcheck::optimized::HWY_NAMESPACE {

/// A span, or some of its taps, in `rows` rows.
struct Lines {
  Columns::Span span;
  std::int64_t rows;
  /// From this repeat on, the output holds the result of the earlier taps.
  std::int64_t resumes_from;
  bool is_last;
};

/// Makes the vectors of one line. `Taps` is 0 where only the table knows it.
template <class Op, class Codec, int Taps>
struct LineWork {
  template <class Block>
  HWY_INLINE void operator()(Block block, std::int64_t cell) const {
    auto results = Results<Op, Block>::identity();
    if constexpr (Taps == 0) {
      for (std::int64_t tap = taps; tap-- > 0;) results = tap_at(block, cell, tap).then(results);
    } else {
      results = tree<0, Taps>(block, cell);
    }
    if (resumes) results = Results<Op, Block>::load(block, to, cell).then(results);
    if constexpr (Op::kDivides && std::is_same_v<typename Op::Lane, float>) {
      if (factors != nullptr) {
        return ending.write_times(block.load(FloatTag(), factors + cell, 0),
                                  block.load(FloatTag(), reciprocals + cell, 0), results, block, to,
                                  cell);
      }
    }
    ending.write(results, block, to, cell);
  }

  /// A chain would make each step wait for the last.
  template <int First, int Count, class Block>
  HWY_INLINE Results<Op, Block> tree(Block block, std::int64_t cell) const {
    if constexpr (Count == 1) {
      return tap_at(block, cell, First);
    } else {
      return tree<First, Count / 2>(block, cell)
          .then(tree<First + (Count / 2), Count - (Count / 2)>(block, cell));
    }
  }

  template <class Block>
  HWY_INLINE Results<Op, Block> tap_at(Block block, std::int64_t cell, std::int64_t tap) const {
    return Results<Op, Block>::template of_tap<Codec>(block, from, cell + (tap * tap_step),
                                                      index + (tap * tap_index_step));
  }

  // Copies, since the compiler must assume that a store changes whatever it reaches by pointer.
  Ending<Op, Codec> ending;
  std::int64_t taps;
  std::int64_t tap_step;
  std::int64_t tap_index_step;
  const float* factors;  ///< Null, or Finishing::column_divisors.
  const float* reciprocals;
  Source from;
  Cells to;
  std::int64_t index;
  bool resumes;
};

template <class Op, class Codec, int Taps>
HWY_NOINLINE void reduce_lines(const Columns& columns, const Rows& rows, const Lines& lines) {
  constexpr std::int64_t kLanes = kLaneCount<typename Op::Tag>;
  const Columns::Span& span = lines.span;
  const std::int64_t length = span.length;
  const std::int64_t whole = length / kLanes * kLanes;
  // Without mask registers, a partial vector costs more than doing some cells again.
  const bool steps_back = !kHasMaskRegisters && whole > 0 && lines.resumes_from >= span.repeats;
  const std::span factors =
      std::span(columns.finishing.column_divisors)
          .first(lines.is_last ? columns.finishing.column_divisors.size() : 0);
  LineWork<Op, Codec, Taps> work{{columns.finishing, span.divisor, lines.is_last},
                                 span.taps,
                                 columns.tap_step,
                                 columns.tap_index_step,
                                 factors.empty() ? nullptr : factors.data(),
                                 factors.data() + (factors.size() / 2)};
  const std::int64_t to_bytes = work.ending.cell_bytes();
  const std::int64_t output_ahead = rows.output_ahead;
  // A first pass fetches the taps of a later window.
  constexpr std::int64_t kElementBytes = sizeof(typename Codec::Element);
  const std::int64_t tap_bytes = columns.tap_step * kElementBytes;
  const bool fetches = rows.input_ahead != 0;
  const std::int64_t first_ahead = std::max(span.taps * tap_bytes, rows.input_ahead);
  // Where they follow each other, that goes in the order of their addresses.
  const bool is_dense = columns.tap_step == length;
  const std::int64_t fetch_step = (is_dense ? Taps : 1) * kElementBytes;
  const std::int64_t fetch_tap_step = is_dense ? kLanes * kElementBytes : tap_bytes;
  for (std::int64_t row = 0; row < lines.rows; ++row) {
    work.from = advanced<Op, Codec>(rows.from, (row * rows.from_cells) + span.from);
    work.to = advanced<Op>(rows.to, (row * rows.to_cells) + span.to, to_bytes);
    for (std::int64_t repeat = 0;;) {
      work.index = span.index + (repeat * span.index_step);
      work.resumes = repeat >= lines.resumes_from;
      const auto fetch = [&](std::int64_t cell) HWY_ATTR {
        if (output_ahead != 0) prefetch(work.to.values, (cell * to_bytes) + output_ahead);
        if (!fetches) return;
        POOLCHECK_UNROLL
        for (int tap = 0; tap < Taps; ++tap) {
          prefetch<Cache::second_level>(work.from.values,
                                        first_ahead + (cell * fetch_step) + (tap * fetch_tap_step));
        }
      };
      for (std::int64_t cell = 0; cell < whole; cell += kLanes) {
        fetch(cell);
        work(WholeVectors<1, kLanes>(), cell);
      }
      if (whole < length) {
        fetch(whole);
        if (kIsUnrolled<Op> && steps_back) {
          work(WholeVectors<1, kLanes>(), length - kLanes);
        } else {
          work(PartVector{length - whole}, whole);
        }
      }
      if (++repeat == span.repeats) break;
      work.from = advanced<Op, Codec>(work.from, span.from_step);
      work.to = advanced<Op>(work.to, span.to_step, to_bytes);
    }
  }
}

inline constexpr int kTapsInTurn = 8;

template <class Op, class Codec>
HWY_NOINLINE void reduce_by_taps(const Columns& columns, const Rows& rows, const Lines& lines) {
  if constexpr (kIsUnrolled<Op>) {
    if (lines.span.taps == kTapsInTurn)
      return reduce_lines<Op, Codec, kTapsInTurn>(columns, rows, lines);
    if constexpr (std::is_same_v<typename Codec::Element, float>) {
      if (lines.span.taps == 2) return reduce_lines<Op, Codec, 2>(columns, rows, lines);
      if (lines.span.taps == 3) return reduce_lines<Op, Codec, 3>(columns, rows, lines);
      if (lines.span.taps == 4) return reduce_lines<Op, Codec, 4>(columns, rows, lines);
      if (lines.span.taps == 5) return reduce_lines<Op, Codec, 5>(columns, rows, lines);
    }
  }
  reduce_lines<Op, Codec, 0>(columns, rows, lines);
}

/// Adds up long windows in the output a few taps at a time, so that memory is read in order.
template <class Op, class Codec>
void reduce_in_turns(const Columns& columns, const Rows& rows, const Columns::Span& span) {
  const std::int64_t turns = (span.taps - 1) / kTapsInTurn;
  for (std::int64_t repeat = 0; repeat < span.repeats; ++repeat) {
    Columns::Span turn{.from = span.from + (repeat * span.from_step),
                       .to = span.to + (repeat * span.to_step),
                       .length = span.length,
                       .taps = kTapsInTurn,
                       .index = span.index + (repeat * span.index_step),
                       .divisor = span.divisor,
                       .repeats = turns,
                       .from_step = kTapsInTurn * columns.tap_step,
                       .index_step = kTapsInTurn * columns.tap_index_step};
    reduce_by_taps<Op, Codec>(columns, rows, {turn, rows.count, 1, false});
    turn.from += turns * turn.from_step;
    turn.index += turns * turn.index_step;
    turn.taps = span.taps - (turns * kTapsInTurn);
    turn.repeats = 1;
    reduce_by_taps<Op, Codec>(columns, rows, {turn, rows.count, 0, true});
  }
}

/// Keeps the running results of long windows in registers, `Vectors` at a time.
template <class Op, class Codec, int Vectors>
HWY_NOINLINE void reduce_in_registers(const Columns& columns, const Rows& rows,
                                      const Columns::Span& span) {
  constexpr std::int64_t kLanes = kLaneCount<FloatTag>;
  using Block = WholeVectors<Vectors, kLanes>;
  const Ending<Op, Codec> ending(columns.finishing, span.divisor, true);
  const std::int64_t step = columns.tap_step;
  const std::int64_t tap_bytes = step * std::int64_t{sizeof(float)};
  const std::int64_t ahead = hwy::DivCeil(rows.input_ahead, tap_bytes) * tap_bytes;
  const std::int64_t last_block = (hwy::DivCeil(span.length, kLanes) - Vectors) * kLanes;
  const auto reduce_block = [&](Source from, Cells to, std::int64_t cell) HWY_ATTR {
    const Block block{std::min((Vectors - 1) * kLanes, span.length - cell - kLanes)};
    const auto tap_at = [&](std::int64_t tap) HWY_ATTR {
      if (HWY_UNLIKELY(ahead != 0))
        prefetch_block<FloatTag, Cache::second_level>(block, from.values, cell + (tap * step),
                                                      ahead);
      return Results<Op, Block>::template of_tap<Codec>(block, from, cell + (tap * step), 0);
    };
    auto results = Results<Op, Block>::identity();
    std::int64_t tap = 0;
    if constexpr (Vectors < 4) {
      // So few would wait for each other.
      for (; span.taps - tap >= 4; tap += 4) {
        results = results.then(
            tap_at(tap).then(tap_at(tap + 1)).then(tap_at(tap + 2).then(tap_at(tap + 3))));
      }
    }
    for (; tap < span.taps; ++tap) results = results.then(tap_at(tap));
    ending.write(results, block, to, cell);
  };
  for (std::int64_t row = 0; row < rows.count; ++row) {
    for (std::int64_t repeat = 0; repeat < span.repeats; ++repeat) {
      const std::int64_t from = (row * rows.from_cells) + span.from + (repeat * span.from_step);
      const std::int64_t to = (row * rows.to_cells) + span.to + (repeat * span.to_step);
      for (std::int64_t cell = 0; cell < span.length; cell += Vectors * kLanes) {
        reduce_block(advanced<Op, Codec>(rows.from, from), advanced<Op>(rows.to, to, sizeof(float)),
                     std::min(cell, last_block));
      }
    }
  }
}

template <class Op, class Codec>
void reduce_long_windows(const Columns& columns, const Rows& rows, const Columns::Span& span) {
  if constexpr (kIsUnrolled<Op> && std::is_same_v<typename Codec::Element, float>) {
    constexpr int kRegisters = HWY_TARGET == HWY_AVX2 ? 12 : 16;
    constexpr auto kKernels = []<int... Count>(std::integer_sequence<int, Count...>) {
      return std::array{&reduce_in_registers<Op, Codec, Count + 1>...};
    }(std::make_integer_sequence<int, kRegisters>());
    const auto vectors = hwy::DivCeil(span.length, kLaneCount<FloatTag>);
    const std::int64_t blocks = hwy::DivCeil(vectors, kRegisters);
    if (span.length >= kLaneCount<FloatTag> && columns.finishing.column_divisors.empty() &&
        (blocks == 1 || span.taps <= Columns::kMostTapsInBlocks)) {
      return kKernels[hwy::DivCeil(vectors, blocks) - 1](columns, rows, span);
    }
  }
  reduce_in_turns<Op, Codec>(columns, rows, span);
}

template <class Op, class Codec>
void reduce_one_axis(const Columns& columns, const Rows& rows) {
  for (const Columns::Span& span : columns.spans) {
    if (span.taps > Columns::kMostTapsAtOnce) {
      reduce_long_windows<Op, Codec>(columns, rows, span);
    } else {
      reduce_by_taps<Op, Codec>(columns, rows, {span, rows.count, span.repeats, true});
    }
  }
}

}  // namespace poolcheck::optimized::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
