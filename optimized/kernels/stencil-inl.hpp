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

/// The picks and masks of a pattern. Those of `Taps` taps stay in registers, and with 0 none do.
template <class Op, int Taps>
class Pattern {
  using Tag = Op::Tag;
  using IntegerTag = hn::RebindToSigned<Tag>;

 public:
  HWY_INLINE Pattern() : picks_{}, masks_{} {}

  /// Only the first `Picked` of the taps have picks.
  template <int Picked>
  HWY_INLINE void load(const std::int32_t* words, std::int64_t masks) {
    words_ = words;
    mask_words_ = words + masks;
    POOLCHECK_UNROLL
    for (int tap = 0; tap < Picked; ++tap) picks_[tap] = picks_in_table(tap);
    POOLCHECK_UNROLL
    for (int tap = 1; tap < Taps; ++tap) masks_[tap] = mask_of(Tag(), mask_words_ + tap);
  }

  HWY_INLINE hn::Vec<IntegerTag> picks(std::int64_t tap) const {
    return Taps > 0 ? picks_[tap] : picks_in_table(tap);
  }

  /// Picks start at a window's first real tap, so this is only for later ones.
  HWY_INLINE Op only_if_real(std::int64_t tap, Op values) const {
    return only_in(Taps > 0 ? masks_[tap] : mask_of(Tag(), mask_words_ + tap), values);
  }

 private:
  HWY_INLINE hn::Vec<IntegerTag> picks_in_table(std::int64_t tap) const {
    return load_entries(IntegerTag(), words_ + (tap * kLaneCount<Tag>));
  }

  const std::int32_t* words_ = nullptr;
  const std::int32_t* mask_words_ = nullptr;
  // NOLINTBEGIN(modernize-use-default-member-init): older NEON vectors could not be inlined there
  std::array<hn::Vec<IntegerTag>, std::max(Taps, 1)> picks_;
  std::array<hn::Mask<Tag>, std::max(Taps, 1)> masks_;
  // NOLINTEND(modernize-use-default-member-init)
};

/// Reduces the windows of an entry tap by tap, in row-major order. `Side` is the number of rows and
/// of taps in each, or 0 where only the table knows them.
template <class Op, int Side>
class OrderedWindows {
  using Tag = Op::Tag;

 public:
  HWY_INLINE OrderedWindows(const Stencil& stencil, std::span<const Stacks::Row> rows)
      : rows_(rows),
        taps_(stencil.taps),
        tap_step_(stencil.tap_step()),
        tap_index_step_(stencil.dimension.dilation * stencil.dimension.index_step) {
    std::ranges::copy(rows.first(Side), known_rows_.begin());
  }

  HWY_INLINE void use(const std::int32_t* pattern, std::int64_t masks) {
    pattern_.template load<1>(pattern, masks);
  }

  HWY_INLINE Op reduce(const Op::Lane* from) {
    const auto picks = pattern_.picks(0);
    const auto tap_at = [&](Stacks::Row row, std::int64_t tap) HWY_ATTR {
      const auto* low = from + row.from + (tap * tap_step_);
      return tap_of<Op>(
          pick(Tag(), hn::LoadU(Tag(), low), hn::LoadU(Tag(), low + kLaneCount<Tag>), picks),
          row.index + (tap * tap_index_step_));
    };
    const auto reduce_row = [&](Stacks::Row row) HWY_ATTR {
      Op result = tap_at(row, 0);
      const auto add = [&](std::int64_t tap) HWY_ATTR {
        result = combine_real(result, pattern_.only_if_real(tap, tap_at(row, tap)));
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
  Pattern<Op, Side> pattern_;
  std::span<const Stacks::Row> rows_;
  std::array<Stacks::Row, std::max(Side, 1)> known_rows_{};
  std::int64_t taps_;
  std::int64_t tap_step_;
  std::int64_t tap_index_step_;
};

/// Reduces down the rows first, and so shuffles only once for each tap of a row. `RowCount` and
/// `Taps` are 0 where only the table knows them.
template <class Op, int Vectors, int RowCount, int Taps>
class ColumnsFirst {
  using Lane = Op::Lane;
  using Tag = Op::Tag;

 public:
  HWY_INLINE ColumnsFirst(const Stencil& stencil, std::span<const Stacks::Row> rows)
      : rows_(rows), taps_(stencil.taps) {
    POOLCHECK_UNROLL
    for (int row = 0; row < RowCount; ++row) offsets_[row] = rows[row].from;
  }

  HWY_INLINE void use(const std::int32_t* pattern, std::int64_t masks) {
    pattern_.template load<Taps>(pattern, masks);
  }

  HWY_INLINE Op reduce(const Lane* from) {
    const auto columns = reduce_rows(from).vectors;
    POOLCHECK_UNROLL
    for (const Op& column : columns) watch_.see(column);
    return reduce_taps(columns);
  }

  HWY_INLINE bool was_right() const { return watch_.was_right(); }

 private:
  using Block = WholeVectors<Vectors, kLaneCount<Tag>>;

  HWY_INLINE Results<Op, Block> reduce_rows(const Lane* from) const {
    const auto row_at = [&](std::int64_t offset) HWY_ATTR {
      return Results<Op, Block>::of_tap(Block(), {from}, offset, 0);
    };
    auto results = row_at(RowCount > 0 ? offsets_.back() : rows_.back().from);
    if constexpr (RowCount == 0) {
      for (std::size_t row = rows_.size() - 1; row-- > 0;)
        results = row_at(rows_[row].from).then(results);
    }
    POOLCHECK_UNROLL
    for (int row = RowCount - 2; row >= 0; --row) results = row_at(offsets_[row]).then(results);
    return results;
  }

  HWY_INLINE Op reduce_taps(const std::array<Op, Vectors>& columns) const {
    const auto tap_at = [&](std::int64_t tap) HWY_ATTR {
      const auto picks = pattern_.picks(tap);
      const Op values{
          {Vectors == 1 ? hn::TableLookupLanes(columns[0].value, hn::IndicesFromVec(Tag(), picks))
                        : pick(Tag(), columns.front().value, columns.back().value, picks)}};
      // A maximum may see a tap twice.
      return Op::kDivides && tap > 0 ? pattern_.only_if_real(tap, values) : values;
    };
    Op result = tap_at(0);
    for (std::int64_t tap = 1; Taps == 0 && tap < taps_; ++tap)
      result = Op::combine(result, tap_at(tap));
    POOLCHECK_UNROLL
    for (int tap = 1; tap < Taps; ++tap) result = Op::combine(result, tap_at(tap));
    return result;
  }

  Pattern<Op, Taps> pattern_;
  OrderWatch<Op> watch_;
  std::span<const Stacks::Row> rows_;
  std::array<std::int64_t, std::max(RowCount, 1)> offsets_{};
  std::int64_t taps_;
};

HWY_INLINE std::span<const Stacks::Row> rows_of(const Stencil& stencil, const Stencil::Run& run) {
  return std::span(stencil.outer.rows).subspan(run.first_row, run.row_count);
}

/// Writes in rising order, so that what a vector has too much is overwritten by the next.
template <class Op, class Windows>
HWY_INLINE void walk_run(const Stencil& stencil, const Stencil::Run& run, const Rows& rows,
                         Windows& windows) {
  using Lane = Op::Lane;
  using Whole = WholeVectors<1, kLaneCount<typename Op::Tag>>;
  constexpr bool kMayDivide = Op::kDivides && std::is_same_v<Lane, float>;
  const Stencil::Entry* const first = stencil.entries.data() + run.first_entry;
  const Stencil::Entry* const whole_end = first + run.whole_count;
  const Stencil::Layout layout = stencil.layout();
  const bool divides = kMayDivide && stencil.divides;
  const Lookahead lookahead(rows, rows_of(stencil, run), sizeof(Lane));
  const bool fetches = lookahead.is_on() || rows.output_ahead != 0;
  Divisors<float> divisors{};
  const auto use_pattern_of = [&](const Stencil::Entry& entry) HWY_ATTR {
    const std::int32_t* const pattern = stencil.patterns.data() + entry.pattern;
    windows.use(pattern, layout.masks);
    if (divides) divisors = Divisors<float>::load(pattern + layout.divisors, kLaneCount<FloatTag>);
  };
  for (std::int64_t row = 0; row < rows.count; ++row) {
    const Lane* const from = static_cast<const Lane*>(rows.from.values) + (row * rows.from_cells);
    const Cells to = advanced<Op>(rows.to, row * rows.to_cells, sizeof(Lane));
    const auto reduce = [&](const Stencil::Entry& entry) HWY_ATTR {
      if (HWY_UNLIKELY(fetches)) {
        lookahead.fetch<2>(from, entry.to, kLaneCount<typename Op::Tag>);
        prefetch(static_cast<Lane*>(to.values) + entry.to, rows.output_ahead);
      }
      Op result = windows.reduce(from + entry.from);
      if constexpr (kMayDivide) {
        if (HWY_LIKELY(divides)) result.value = divisors.divide(result.value);
      }
      if constexpr (Op::kHasExtras) {
        if (stencil.has_indices) {
          result =
              Op::moved(result, load_entries(typename Op::ExtraTag(), &stencil.indices[entry.to]));
        }
      }
      return result;
    };
    const Stencil::Entry* entry = first;
    while (entry != whole_end) {
      use_pattern_of(*entry);
      const Stencil::Entry* const alike_end = entry + entry->alike;
      do {
        Results<Op, Whole>{{reduce(*entry)}}.store(Whole(), to, entry->to);
      } while (++entry != alike_end);
    }
    for (; entry != first + run.entry_count; ++entry) {
      use_pattern_of(*entry);
      Results<Op, PartVector>{{reduce(*entry)}}.store({run.end - entry->to}, to, entry->to);
    }
  }
}

template <class Op, int Side = 0>
HWY_NOINLINE HWY_FLATTEN void run_in_order(const Stencil& stencil, const Stencil::Run& run,
                                           const Rows& rows) {
  OrderedWindows<Op, Side> windows(stencil, rows_of(stencil, run));
  walk_run<Op>(stencil, run, rows, windows);
}

template <class Op, int Vectors, int RowCount, int Taps>
HWY_NOINLINE HWY_FLATTEN void run_columns_first(const Stencil& stencil, const Stencil::Run& run,
                                                const Rows& rows) {
  ColumnsFirst<Op, Vectors, RowCount, Taps> windows(stencil, rows_of(stencil, run));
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
