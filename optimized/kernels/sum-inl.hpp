// The sum, in lanes that hold it without overflow.

#if defined(POOLCHECK_OPTIMIZED_SUM_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef POOLCHECK_OPTIMIZED_SUM_INL
#undef POOLCHECK_OPTIMIZED_SUM_INL
#else
#define POOLCHECK_OPTIMIZED_SUM_INL
#endif

#include <type_traits>

#include "poolcheck/optimized/kernels/partial-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace poolcheck::optimized::HWY_NAMESPACE {

template <class T>
struct Sum : Values<T> {
  static constexpr bool kIsCommon = std::is_same_v<T, float>;
  static constexpr bool kDivides = true;

  static HWY_INLINE Sum identity() { return {{hn::Zero(hn::ScalableTag<T>())}}; }
  static HWY_INLINE Sum combine(Sum earlier, Sum later) {
    return {{hn::Add(earlier.value, later.value)}};
  }
};

}  // namespace poolcheck::optimized::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
