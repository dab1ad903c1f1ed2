// All the kernels of one operation.

#if defined(POOLCHECK_OPTIMIZED_REDUCTIONS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef POOLCHECK_OPTIMIZED_REDUCTIONS_INL
#undef POOLCHECK_OPTIMIZED_REDUCTIONS_INL
#else
#define POOLCHECK_OPTIMIZED_REDUCTIONS_INL
#endif

#include "poolcheck/optimized/kernels/columns-inl.hpp"
#include "poolcheck/optimized/kernels/ribbon-inl.hpp"
#include "poolcheck/optimized/kernels/scan-inl.hpp"
#include "poolcheck/optimized/kernels/slide-inl.hpp"
#include "poolcheck/optimized/kernels/stencil-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace poolcheck::optimized::HWY_NAMESPACE {

template <class Op, class Codec = Unchanged<typename Op::Lane>>
Reductions reductions_of(Reduce<Fold> fold = nullptr) {
  Reductions reductions{.element_columns = reduce_columns<Op, Codec>,
                        .columns = reduce_columns<Op>,
                        .scan = reduce_scan<Op>,
                        .fold = fold,
                        .lane_count = kLaneCount<typename Op::Tag>};
  if constexpr (sizeof(typename Op::Lane) > 1) {
    reductions.slide = reduce_slide<Op>;
    reductions.stencil = reduce_stencil<Op>;
  }
  if constexpr (std::is_same_v<typename Op::Lane, float> && !Op::kHasExtras) {
    reductions.ribbon = reduce_ribbon<Op>;
  }
  return reductions;
}

}  // namespace poolcheck::optimized::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
