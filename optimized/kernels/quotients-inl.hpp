// Division without the slow instruction. The mean of equal values is still that value.

#if defined(POOLCHECK_OPTIMIZED_QUOTIENTS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef POOLCHECK_OPTIMIZED_QUOTIENTS_INL
#undef POOLCHECK_OPTIMIZED_QUOTIENTS_INL
#else
#define POOLCHECK_OPTIMIZED_QUOTIENTS_INL
#endif

#include <limits>

#include "poolcheck/optimized/kernels/vectors-inl.hpp"
#include "poolcheck/optimized/planning/reciprocal.hpp"

HWY_BEFORE_NAMESPACE();
namespace poolcheck::optimized::HWY_NAMESPACE {

/// A divisor and its Reciprocal in each lane. A target needs only the one or the other.
template <class Lane>
struct Divisors {
  using Tag = hn::ScalableTag<Lane>;

  static HWY_INLINE Divisors all(Lane divisor) {
    const Reciprocal reciprocal(divisor);
    return {hn::Set(Tag(), divisor), hn::Set(Tag(), reciprocal.high),
            hn::Set(Tag(), reciprocal.low)};
  }

  /// From a table that has the three parts `spacing` words apart.
  template <class Word>
  static HWY_INLINE Divisors load(const Word* table, std::int64_t spacing) {
    const hn::ScalableTag<Word> words;
    return {hn::BitCast(Tag(), hn::LoadU(words, table)),
            hn::BitCast(Tag(), hn::LoadU(words, table + spacing)),
            hn::BitCast(Tag(), hn::LoadU(words, table + (2 * spacing)))};
  }

  HWY_INLINE hn::Vec<Tag> divide(hn::Vec<Tag> sums) const {
    return HWY_NATIVE_FMA ? hn::MulAdd(sums, high, hn::Mul(sums, low)) : hn::Div(sums, whole);
  }

  hn::Vec<Tag> whole;
  hn::Vec<Tag> high;
  hn::Vec<Tag> low;
};

/// For a divisor that is itself a product, with a reciprocal that is right to a few ulps. The
/// residual corrects the estimate.
template <class Vector>
HWY_INLINE Vector quotient(Vector sum, Vector divisor, [[maybe_unused]] Vector reciprocal) {
#if HWY_NATIVE_FMA
  const Vector estimate = hn::Mul(sum, reciprocal);
  const Vector residual = hn::NegMulAdd(estimate, divisor, sum);
  // That of an infinite sum is NaN, for which x86's minimum gives its second operand.
  const Vector finite =
      hn::Set(hn::DFromV<Vector>(), std::numeric_limits<hn::TFromV<Vector>>::max());
  return hn::MulAdd(
      HWY_ARCH_X86 ? hn::Min(residual, finite) : hn::IfThenZeroElse(hn::IsNaN(residual), residual),
      reciprocal, estimate);
#else
  return hn::Div(sum, divisor);
#endif
}

}  // namespace poolcheck::optimized::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
