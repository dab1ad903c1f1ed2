// What the kernels for Fold share.

#if defined(POOLCHECK_OPTIMIZED_FOLD_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef POOLCHECK_OPTIMIZED_FOLD_INL
#undef POOLCHECK_OPTIMIZED_FOLD_INL
#else
#define POOLCHECK_OPTIMIZED_FOLD_INL
#endif

#include "poolcheck/optimized/kernels/partial-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace poolcheck::optimized::HWY_NAMESPACE {

/// Folds a row of at least one cell into one vector, with no regard for order.
template <class Op>
HWY_INLINE Op fold_row(const typename Op::Lane* row, std::int64_t length) {
  const typename Op::Tag tag;
  constexpr std::int64_t kLanes = kLaneCount<typename Op::Tag>;
  const std::int64_t whole = (length - 1) / kLanes * kLanes;
  // The last vector ends with the row, unless that is shorter.
  Op result = whole == 0 ? only_in(hn::FirstN(tag, static_cast<std::size_t>(length)),
                                   tap_of<Op>(load_first(tag, row, length), 0))
                         : only_in(hn::Not(hn::FirstN(tag, whole + kLanes - length)),
                                   tap_of<Op>(hn::LoadU(tag, row + length - kLanes), 0));
  std::int64_t cell = 0;
  using Block = WholeVectors<kMostVectors, kLanes>;
  if (whole >= 2 * kLanes * kMostVectors) {
    auto results = Results<Op, Block>::identity();
    for (; whole - cell >= kMostVectors * kLanes; cell += kMostVectors * kLanes) {
      results = results.then(Results<Op, Block>::of_tap(Block(), {row}, cell, 0));
    }
    POOLCHECK_UNROLL
    for (const Op& part : results.vectors) result = Op::combine(result, part);
  }
  for (; cell < whole; cell += kLanes) {
    result = Op::combine(result, tap_of<Op>(hn::LoadU(tag, row + cell), 0));
  }
  return result;
}

/// Folds `Count` rows side by side. They are at least a vector long.
template <class Op, int Count>
HWY_INLINE auto fold_rows(const typename Op::Lane* first, std::int64_t length) {
  constexpr std::int64_t kLanes = kLaneCount<typename Op::Tag>;
  using Block = StackedVectors<Count>;
  const Block block{length, 0};
  const std::int64_t whole = (length - 1) / kLanes * kLanes;
  const auto is_new = hn::Not(hn::FirstN(typename Op::Tag(), whole + kLanes - length));
  auto results = Results<Op, Block>::of_tap(block, {first}, length - kLanes, 0);
  POOLCHECK_UNROLL
  for (Op& result : results.vectors) result = only_in(is_new, result);
  for (std::int64_t cell = 0; cell < whole; cell += kLanes) {
    results = Results<Op, Block>::of_tap(block, {first}, cell, 0).then(results);
  }
  return results.vectors;
}

/// Halves the lanes that each row has, so that one vector holds the rows of two.
template <class Op>
HWY_INLINE Op zip_rows(Op low, Op high) {
#if HWY_TARGET != HWY_SCALAR
  const typename Op::Tag tag;
  return Op::combine({{hn::ConcatEven(tag, high.value, low.value)}},
                     {{hn::ConcatOdd(tag, high.value, low.value)}});
#else
  return Op::combine(low, high);
#endif
}

/// `Count` rows, each in an equal share of the lanes.
template <class Op, int Count>
HWY_INLINE Op fold_and_zip(const typename Op::Lane* first, std::int64_t length) {
  if constexpr (Count == 4) {
    const auto rows = fold_rows<Op, 4>(first, length);
    return zip_rows(zip_rows(rows[0], rows[1]), zip_rows(rows[2], rows[3]));
  } else {
    const Op low = fold_and_zip<Op, Count / 2>(first, length);
    return zip_rows(low, fold_and_zip<Op, Count / 2>(first + (Count / 2 * length), length));
  }
}

/// Gives each row its result, with no regard for order. `OfLanes` reduces one vector.
template <class Op, auto OfLanes>
HWY_INLINE void fold_each(const Rows& rows) {
  using Lane = Op::Lane;
  const typename Op::Tag tag;
  constexpr std::int64_t kLanes = kLaneCount<typename Op::Tag>;
  const std::int64_t length = rows.from_cells;
  const auto* from = static_cast<const Lane*>(rows.from.values);
  auto* to = static_cast<Lane*>(rows.to.values);
  std::int64_t row = 0;
  if constexpr (kIsUnrolled<Op>) {
    for (; length >= kLanes && rows.count - row >= kLanes; row += kLanes) {
      hn::StoreU(fold_and_zip<Op, kLanes>(from + (row * length), length).value, tag, to + row);
    }
  }
  for (; row < rows.count; ++row) to[row] = OfLanes(fold_row<Op>(from + (row * length), length));
}

}  // namespace poolcheck::optimized::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
