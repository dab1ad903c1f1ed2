#include "poolcheck/optimized/dispatch.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "poolcheck/optimized/maximum.cpp"
#include <hwy/foreach_target.h>  // Compiles this file again for each target.
#include <hwy/highway.h>

#include <cmath>
#include <limits>
#include <type_traits>

#include "poolcheck/optimized/reduce-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace poolcheck::optimized::HWY_NAMESPACE {
namespace {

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
struct Maximum {
  using Lane = T;
  using Tag = hn::ScalableTag<T>;
  static constexpr bool kHasExtras = false;

  static HWY_INLINE hn::Vec<Tag> identity() { return hn::Set(Tag(), kBottom<T>); }
  static HWY_INLINE Maximum start() { return {identity()}; }

  HWY_INLINE void take(hn::Vec<Tag> values, Extras /*indices*/) {
    value = hn::IfThenElse(replaces(values, value), values, value);
  }

  hn::Vec<Tag> value;
};

/// Indices have 64 bits, so 32-bit values fill only half a vector.
template <class T>
struct IndexedMaximum {
  using Lane = T;
  using Tag = hn::Rebind<T, ExtraTag>;
  static constexpr bool kHasExtras = true;

  static HWY_INLINE hn::Vec<Tag> identity() { return hn::Set(Tag(), kBottom<T>); }
  static HWY_INLINE IndexedMaximum start() { return {identity(), hn::Set(ExtraTag(), kNoIndex)}; }

  HWY_INLINE void take(hn::Vec<Tag> values, Extras indices) {
    const auto wins = replaces(values, value);
    // The first tap gives its index even if it only ties with the identity.
    const auto is_first = hn::Lt(extra, hn::Zero(ExtraTag()));
    value = hn::IfThenElse(wins, values, value);
    extra = hn::IfThenElse(hn::Or(widen_mask(wins), is_first), indices, extra);
  }

  HWY_INLINE void merge(hn::Vec<Tag> values, Extras inner_indices, Extras indices) {
    take(values, hn::Add(inner_indices, indices));
  }

  static HWY_INLINE hn::Mask<ExtraTag> widen_mask(hn::Mask<Tag> mask) {
    if constexpr (sizeof(T) == sizeof(std::int64_t)) {
      return hn::RebindMask(ExtraTag(), mask);
    } else {
      const auto bits = hn::BitCast(hn::RebindToSigned<Tag>(), hn::VecFromMask(Tag(), mask));
      return hn::MaskFromVec(hn::PromoteTo(ExtraTag(), bits));
    }
  }

  hn::Vec<Tag> value;
  Extras extra;
};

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
  const auto greatest = hn::MaxOfLanes(tag, folded);
  for (std::int64_t tap = 0;; tap += kLaneCount<hn::ScalableTag<T>>) {
    const auto lane = hn::FindFirstTrue(tag, hn::Eq(hn::LoadU(tag, row + tap), greatest));
    if (lane >= 0) return tap + lane;
  }
}

/// Pass::Lanes::taps, with or without indices.
template <class T>
void global_maximum(const Pass& pass, std::int64_t rows, Source from, Cells to) {
  for (std::int64_t row = 0; row < rows; ++row) {
    const T* taps = static_cast<const T*>(from.values) + (row * pass.input);
    const std::int64_t winner = find_winner(taps, pass.input);
    static_cast<T*>(to.values)[row] = taps[winner];
    if (to.extras != nullptr) to.extras[row] = winner * pass.index_step;
  }
}

template <class T>
Reductions maximum_of(bool with_indices) {
  return with_indices ? reductions_of<IndexedMaximum<T>>(global_maximum<T>)
                      : reductions_of<Maximum<T>>(global_maximum<T>);
}

Reductions choose_maximum(ElementType lane, bool with_indices) {
  switch (lane) {
    case ElementType::f32: return maximum_of<float>(with_indices);
    case ElementType::f64: return maximum_of<double>(with_indices);
    case ElementType::i32: return maximum_of<std::int32_t>(with_indices);
    default: return maximum_of<std::int64_t>(with_indices);
  }
}

}  // namespace
}  // namespace poolcheck::optimized::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace poolcheck::optimized {

HWY_EXPORT(choose_maximum);

Reductions maximum_kernels(std::int64_t target, ElementType lane, bool with_indices) {
  return entry_for(target, HWY_DISPATCH_TABLE(choose_maximum))(lane, with_indices);
}

}  // namespace poolcheck::optimized
#endif
