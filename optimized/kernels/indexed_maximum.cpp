#include "poolcheck/optimized/kernels/dispatch.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "poolcheck/optimized/kernels/indexed_maximum.cpp"
#include <hwy/foreach_target.h>  // Compiles this file again for each target.
#include <hwy/highway.h>

#include "poolcheck/optimized/kernels/maximum-inl.hpp"
#include "poolcheck/optimized/kernels/reductions-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace poolcheck::optimized::HWY_NAMESPACE {
namespace {

template <class T>
struct IndexedMaximum : ValuesAndExtras<T> {
  using Index = hwy::MakeSigned<T>;
  using IndexTag = hn::ScalableTag<Index>;
  using Vector = hn::Vec<hn::ScalableTag<T>>;

  /// Its index stays negative whatever valid index is added to it.
  static HWY_INLINE IndexedMaximum identity() {
    return {{Maximum<T>::identity().value, hn::Set(IndexTag(), kBottom<Index>)}};
  }

  static HWY_INLINE IndexedMaximum of_tap(Vector values, hn::Vec<IndexTag> index) {
    return {{values, index}};
  }

  static HWY_INLINE IndexedMaximum moved(IndexedMaximum result, hn::Vec<IndexTag> index) {
    return {{result.value, hn::Add(result.extra, index)}};
  }

  static HWY_INLINE IndexedMaximum combine_real(IndexedMaximum earlier, IndexedMaximum later) {
    const auto wins = replaces(later.value, earlier.value);
    return {{hn::IfThenElse(wins, later.value, earlier.value),
             hn::IfThenElse(hn::RebindMask(IndexTag(), wins), later.extra, earlier.extra)}};
  }

  static HWY_INLINE IndexedMaximum combine(IndexedMaximum earlier, IndexedMaximum later) {
    const auto wins = replaces(later.value, earlier.value);
    // The first tap gives its index even if it only ties with the identity.
    const auto is_first = hn::Lt(earlier.extra, hn::Zero(IndexTag()));
    const auto moves = hn::Or(hn::RebindMask(IndexTag(), wins), is_first);
    return {{hn::IfThenElse(wins, later.value, earlier.value),
             hn::IfThenElse(moves, later.extra, earlier.extra)}};
  }
};

template <class T>
Reductions indexed_maximum_of() {
  return reductions_of<IndexedMaximum<T>>(fold_to_winner<T>);
}

Reductions choose_indexed_maximum(ElementType lane) {
  switch (lane) {
    case ElementType::f32: return indexed_maximum_of<float>();
    case ElementType::f64: return indexed_maximum_of<double>();
    case ElementType::i32: return indexed_maximum_of<std::int32_t>();
    default: return indexed_maximum_of<std::int64_t>();
  }
}

}  // namespace
}  // namespace poolcheck::optimized::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace poolcheck::optimized {

HWY_EXPORT(choose_indexed_maximum);

Reductions indexed_maximum_kernels(std::int64_t target, const Arithmetic& arithmetic) {
  return entry_for(target, HWY_DISPATCH_TABLE(choose_indexed_maximum))(arithmetic.lane);
}

}  // namespace poolcheck::optimized
#endif
