// The maximum, as the kernels with and without indices share it.

#if defined(POOLCHECK_OPTIMIZED_MAXIMUM_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef POOLCHECK_OPTIMIZED_MAXIMUM_INL
#undef POOLCHECK_OPTIMIZED_MAXIMUM_INL
#else
#define POOLCHECK_OPTIMIZED_MAXIMUM_INL
#endif

#include <cmath>
#include <limits>
#include <type_traits>

#include "poolcheck/optimized/kernels/fold-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace poolcheck::optimized::HWY_NAMESPACE {

template <class T>
constexpr T kBottom = std::is_floating_point_v<T> ? -std::numeric_limits<T>::infinity()
                                                  : std::numeric_limits<T>::lowest();

/// Where a later tap replaces the best so far. Highway's Max would not do: which NaN and which
/// zero it returns differs between targets.
template <class Vector>
HWY_INLINE auto replaces(Vector later, Vector best) {
  if constexpr (std::is_floating_point_v<hn::TFromV<Vector>>) {
    return hn::Or(hn::Gt(later, best), hn::IsNaN(later));
  } else {
    return hn::Gt(later, best);
  }
}

template <class T>
struct Maximum : Values<T> {
  static constexpr bool kIsCommon = sizeof(T) == 1;
  static constexpr Ordered kOrdered =
      std::is_floating_point_v<T> ? Ordered::always : Ordered::never;

  static HWY_INLINE Maximum identity() { return {{hn::Set(hn::ScalableTag<T>(), kBottom<T>)}}; }

  static HWY_INLINE Maximum combine(Maximum earlier, Maximum later) {
    if constexpr (std::is_floating_point_v<T>) {
      return {{hn::IfThenElse(replaces(later.value, earlier.value), later.value, earlier.value)}};
    } else {
      return {{hn::Max(later.value, earlier.value)}};
    }
  }
};

/// The first position in a row that equals `value`, which must be there.
template <class T>
HWY_INLINE std::int64_t find_first(const T* row, std::int64_t length, T value) {
  const hn::ScalableTag<T> tag;
  constexpr std::int64_t kLanes = kLaneCount<hn::ScalableTag<T>>;
  for (std::int64_t cell = 0;; cell += kLanes) {
    const auto taps = load_first(tag, row + cell, std::min(kLanes, length - cell));
    const auto lane = hn::FindFirstTrue(tag, hn::Eq(taps, hn::Set(tag, value)));
    if (lane >= 0) return cell + lane;
  }
}

/// The position of the winning tap in a row of at least one. Folding loses the order of the taps,
/// so the winner is looked up afterwards.
template <class T>
HWY_INLINE std::int64_t find_winner(const T* row, std::int64_t length) {
  const hn::ScalableTag<T> tag;
  const auto folded = fold_row<Maximum<T>>(row, length).value;
  if constexpr (std::is_floating_point_v<T>) {
    if (!hn::AllFalse(tag, hn::IsNaN(folded))) {
      std::int64_t last = length - 1;
      while (!std::isnan(row[last])) --last;
      return last;
    }
  }
  return find_first(row, length, hn::GetLane(hn::MaxOfLanes(tag, folded)));
}

/// The kernel for Fold, with or without indices.
template <class T>
void fold_to_winner(const Fold& fold, const Rows& rows) {
  using Index = hwy::MakeSigned<T>;
  for (std::int64_t row = 0; row < rows.count; ++row) {
    const T* taps = static_cast<const T*>(rows.from.values) + (row * rows.from_cells);
    const std::int64_t winner = find_winner(taps, rows.from_cells);
    static_cast<T*>(rows.to.values)[row] = taps[winner];
    if (rows.to.extras == nullptr) continue;
    static_cast<Index*>(rows.to.extras)[row] = static_cast<Index>(winner * fold.index_step);
  }
}

}  // namespace poolcheck::optimized::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
