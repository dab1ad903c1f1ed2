// The kernel for Stencil.

#if defined(POOLCHECK_OPTIMIZED_STENCIL_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef POOLCHECK_OPTIMIZED_STENCIL_INL
#undef POOLCHECK_OPTIMIZED_STENCIL_INL
#else
#define POOLCHECK_OPTIMIZED_STENCIL_INL
#endif

#include <algorithm>
#include <span>
#include <type_traits>

#include "poolcheck/optimized/kernels/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace poolcheck::optimized::HWY_NAMESPACE {

/// Reduces the windows of an entry tap by tap, in row-major order. `Side` is the number of rows and
/// of taps in each, or 0 where only the table knows them.
template <class Op, int Side>
class OrderedWindows {
  using Tag = Op::Tag;

 public:
  HWY_INLINE OrderedWindows(const Stencil& stencil, std::span<const Stacks::Row> rows,
                            std::int64_t ahead)
      : rows_(rows),
        taps_(stencil.taps),
        tap_step_(stencil.tap_step()),
        tap_index_step_(stencil.dimension.dilation * stencil.dimension.index_step),
        masks_(stencil.layout().masks),
        ahead_(ahead) {
    std::ranges::copy(rows.first(Side), known_rows_.begin());
  }

  HWY_INLINE std::int64_t divisors() const { return masks_ - (2 * kLaneCount<Tag>); }

  HWY_INLINE Op reduce(const Op::Lane* from, const std::int32_t* pattern) {
    const auto picks = load_entries(hn::RebindToSigned<Tag>(), pattern);
    const auto tap_at = [&](Stacks::Row row, std::int64_t tap) HWY_ATTR {
      const auto* low = from + row.from + (tap * tap_step_);
      return tap_of<Op>(
          pick(Tag(), hn::LoadU(Tag(), low), hn::LoadU(Tag(), low + kLaneCount<Tag>), picks),
          row.index + (tap * tap_index_step_));
    };
    const auto reduce_row = [&](Stacks::Row row) HWY_ATTR {
      if (ahead_ != 0) prefetch_block<Tag>(WholeVectors<2, 0>(), from, row.from, ahead_);
      // Picks start at a window's first real tap.
      Op result = tap_at(row, 0);
      const auto add = [&](std::int64_t tap) HWY_ATTR {
        result =
            combine_real(result, only_in(mask_of(Tag(), pattern + masks_ + tap), tap_at(row, tap)));
      };
      POOLCHECK_UNROLL
      for (int tap = 1; tap < Side; ++tap) add(tap);
      for (std::int64_t tap = 1; Side == 0 && tap < taps_; ++tap) add(tap);
      return result;
    };
    Op result = reduce_row(Side > 0 ? known_rows_[0] : rows_[0]);
    POOLCHECK_UNROLL
    for (int row = 1; row < Side; ++row)
      result = combine_real(result, reduce_row(known_rows_[row]));
    for (std::size_t row = 1; Side == 0 && row < rows_.size(); ++row)
      result = combine_real(result, reduce_row(rows_[row]));
    return result;
  }

 private:
  std::span<const Stacks::Row> rows_;
  std::array<Stacks::Row, std::max(Side, 1)> known_rows_{};
  std::int64_t taps_;
  std::int64_t tap_step_;
  std::int64_t tap_index_step_;
  std::int64_t masks_;
  std::int64_t ahead_;
};

/// Reduces down the rows first, and so shuffles only once for each tap of a row. `RowCount` and
/// `Taps` are 0 where only the table knows them.
template <class Op, int Vectors, int RowCount, int Taps>
class ColumnsFirst {
  using Lane = Op::Lane;
  using Tag = Op::Tag;
  using IntegerTag = hn::RebindToSigned<Tag>;
  static constexpr std::int64_t kLanes = kLaneCount<Tag>;
  /// The others were the last rows of an earlier stack, as far as the shape alone can tell.
  static constexpr int kNewRows =
      Vectors == 1 ? 1 : (RowCount % 2 == 0 ? RowCount : (RowCount + 1) / 2);

 public:
  HWY_INLINE ColumnsFirst(const Stencil& stencil, std::span<const Stacks::Row> rows,
                          std::int64_t ahead)
      : rows_(rows),
        taps_(stencil.taps),
        masks_(stencil.layout().masks),
        ahead_(ahead),
        has_short_windows_(stencil.has_short_windows) {
    POOLCHECK_UNROLL
    for (int row = 0; row < RowCount; ++row) offsets_[row] = rows[row].from;
  }

  HWY_INLINE std::int64_t divisors() const { return taps() * kLanes; }

  HWY_INLINE Op reduce(const Lane* from, const std::int32_t* pattern) {
    const auto columns = reduce_rows(from).vectors;
    POOLCHECK_UNROLL
    for (const Op& column : columns) watch_.see(column);
    // A maximum may see a tap twice.
    return Op::kDivides && has_short_windows_ ? reduce_taps<Op::kDivides>(columns, pattern)
                                              : reduce_taps<false>(columns, pattern);
  }

  HWY_INLINE bool was_right() const { return watch_.was_right(); }

 private:
  using Block = WholeVectors<Vectors, kLanes>;

  HWY_INLINE std::int64_t taps() const { return Taps > 0 ? Taps : taps_; }

  HWY_INLINE Results<Op, Block> reduce_rows(const Lane* from) const {
    const auto row_at = [&](std::int64_t offset, bool is_new) HWY_ATTR {
      if (is_new && ahead_ != 0) prefetch_block<Tag>(Block(), from, offset, ahead_);
      return Results<Op, Block>::of_tap(Block(), {from}, offset, 0);
    };
    auto results = row_at(RowCount > 0 ? offsets_.back() : rows_.back().from, true);
    if constexpr (RowCount == 0) {
      for (std::size_t row = rows_.size() - 1; row-- > 0;)
        results = row_at(rows_[row].from, true).then(results);
    }
    POOLCHECK_UNROLL
    for (int row = RowCount - 2; row >= 0; --row) {
      results = row_at(offsets_[row], row >= RowCount - kNewRows).then(results);
    }
    return results;
  }

  template <bool IsMasked>
  HWY_INLINE Op reduce_taps(const std::array<Op, Vectors>& columns,
                            const std::int32_t* pattern) const {
    const auto tap_at = [&](std::int64_t tap) HWY_ATTR {
      const auto picks = load_entries(IntegerTag(), pattern + (tap * kLanes));
      const Op values{
          {Vectors == 1 ? hn::TableLookupLanes(columns[0].value, hn::IndicesFromVec(Tag(), picks))
                        : pick(Tag(), columns.front().value, columns.back().value, picks)}};
      return IsMasked && tap > 0 ? only_in(mask_of(Tag(), pattern + masks_ + tap), values) : values;
    };
    Op result = tap_at(0);
    for (std::int64_t tap = 1; Taps == 0 && tap < taps_; ++tap)
      result = Op::combine(result, tap_at(tap));
    POOLCHECK_UNROLL
    for (int tap = 1; tap < Taps; ++tap) result = Op::combine(result, tap_at(tap));
    return result;
  }

  std::span<const Stacks::Row> rows_;
  std::array<std::int64_t, std::max(RowCount, 1)> offsets_{};
  std::int64_t taps_;
  std::int64_t masks_;
  std::int64_t ahead_;
  bool has_short_windows_;
  OrderWatch<Op> watch_;
};

/// Writes in rising order, so that what a vector has too much is overwritten by the next.
template <class Op, class Windows>
HWY_INLINE void walk_run(const Stencil& stencil, const Stencil::Run& run, const Rows& rows,
                         Windows& windows) {
  using Lane = Op::Lane;
  using Whole = WholeVectors<1, kLaneCount<typename Op::Tag>>;
  const auto entries = std::span(stencil.entries).subspan(run.first_entry, run.entry_count);
  const auto whole_entries = entries.first(run.whole_count);
  const auto last_entries = entries.subspan(run.whole_count);
  const std::int32_t* const patterns = stencil.patterns.data();
  const bool divides = stencil.divides;
  const std::int64_t output_ahead = rows.output_ahead;
  for (std::int64_t row = 0; row < rows.count; ++row) {
    const Lane* const from = static_cast<const Lane*>(rows.from.values) + (row * rows.from_cells);
    const Cells to = advanced<Op>(rows.to, row * rows.to_cells, sizeof(Lane));
    const auto reduce = [&](const Stencil::Entry& entry) HWY_ATTR {
      const std::int32_t* const pattern = patterns + entry.pattern;
      Op result = windows.reduce(from + entry.from, pattern);
      if constexpr (Op::kDivides && std::is_same_v<Lane, float>) {
        if (divides) {
          const std::int32_t* const divisors = pattern + windows.divisors();
          result.value = quotient(
              result.value, hn::BitCast(FloatTag(), hn::LoadU(BitsTag(), divisors)),
              hn::BitCast(FloatTag(), hn::LoadU(BitsTag(), divisors + kLaneCount<BitsTag>)));
        }
      }
      if constexpr (Op::kHasExtras) {
        if (stencil.has_indices) {
          result =
              Op::moved(result, load_entries(typename Op::ExtraTag(), &stencil.indices[entry.to]));
        }
      }
      if (output_ahead != 0) prefetch(static_cast<Lane*>(to.values) + entry.to, output_ahead);
      return result;
    };
    for (const Stencil::Entry& entry : whole_entries) {
      Results<Op, Whole>{{reduce(entry)}}.store(Whole(), to, entry.to);
    }
    for (const Stencil::Entry& entry : last_entries) {
      Results<Op, PartVector>{{reduce(entry)}}.store({run.end - entry.to}, to, entry.to);
    }
  }
}

HWY_INLINE std::span<const Stacks::Row> rows_of(const Stencil& stencil, const Stencil::Run& run) {
  return std::span(stencil.outer.rows).subspan(run.first_row, run.row_count);
}

template <class Op, int Side = 0>
HWY_NOINLINE HWY_FLATTEN void run_in_order(const Stencil& stencil, const Stencil::Run& run,
                                           const Rows& rows) {
  OrderedWindows<Op, Side> windows(stencil, rows_of(stencil, run), rows.input_ahead);
  walk_run<Op>(stencil, run, rows, windows);
}

template <class Op, int Vectors, int RowCount, int Taps>
HWY_NOINLINE HWY_FLATTEN void run_columns_first(const Stencil& stencil, const Stencil::Run& run,
                                                const Rows& rows) {
  ColumnsFirst<Op, Vectors, RowCount, Taps> windows(stencil, rows_of(stencil, run),
                                                    rows.input_ahead);
  walk_run<Op>(stencil, run, rows, windows);
  if (!windows.was_right()) run_in_order<Op>(stencil, run, rows);
}

template <class Op, int Vectors, int Taps>
HWY_INLINE auto runner_by_rows(std::int64_t row_count) {
  if (row_count == 1 && Vectors == 2) return run_columns_first<Op, 2, 1, Taps>;
  if (row_count == 2) return run_columns_first<Op, Vectors, 2, Taps>;
  if (row_count == 3 && Taps == 3) return run_columns_first<Op, Vectors, 3, 3>;
  if (row_count == 4 && Taps == 2) return run_columns_first<Op, Vectors, 4, 2>;
  return run_columns_first<Op, Vectors, 0, Taps>;
}

template <class Op, int Vectors>
HWY_INLINE auto runner_for(std::int64_t row_count, std::int64_t taps) {
  if constexpr (kIsUnrolled<Op>) {
    if (taps == 2) return runner_by_rows<Op, Vectors, 2>(row_count);
    if (taps == 3) return runner_by_rows<Op, Vectors, 3>(row_count);
    if (taps == 4 && row_count == 1) return run_columns_first<Op, Vectors, 1, 4>;
    if (taps == 5 && row_count == 5) return run_columns_first<Op, Vectors, 5, 5>;
  }
  return run_columns_first<Op, Vectors, 0, 0>;
}

template <class Op>
void reduce_stencil(const Stencil& stencil, const Rows& rows) {
  for (const Stencil::Run& run : stencil.runs) {
    auto runner = &run_in_order<Op>;
    if constexpr (Op::kOrdered != Ordered::always) {
      if (stencil.has_all_picks) {
        runner = stencil.vectors == 1 ? runner_for<Op, 1>(run.row_count, stencil.taps)
                                      : runner_for<Op, 2>(run.row_count, stencil.taps);
      }
    } else if constexpr (kIsModern && std::is_same_v<typename Op::Lane, float>) {
      if (stencil.taps == 2 && run.row_count == 2) runner = run_in_order<Op, 2>;
      if (stencil.taps == 3 && run.row_count == 3) runner = run_in_order<Op, 3>;
    }
    runner(stencil, run, rows);
  }
}

}  // namespace poolcheck::optimized::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
