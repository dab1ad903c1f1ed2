#include "poolcheck/optimized/kernels/dispatch.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "poolcheck/optimized/kernels/sum.cpp"
#include <hwy/foreach_target.h>  // Compiles this file again for each target.
#include <hwy/highway.h>

#include <array>

#include "poolcheck/optimized/kernels/fold-inl.hpp"
#include "poolcheck/optimized/kernels/reductions-inl.hpp"
#include "poolcheck/optimized/kernels/sum-inl.hpp"
#include "poolcheck/optimized/planning/int128.hpp"

HWY_BEFORE_NAMESPACE();
namespace poolcheck::optimized::HWY_NAMESPACE {
namespace {

/// A 128-bit integer sum: `value` has the low words and `extra` the high ones.
struct WideSum : ValuesAndExtras<std::int64_t> {
  using Vector = hn::Vec<Tag>;

  static HWY_INLINE WideSum identity() { return {{hn::Zero(Tag()), hn::Zero(Tag())}}; }
  static HWY_INLINE WideSum of_tap(Vector values, Vector /*index*/) {
    return {{values, hn::BroadcastSignBit(values)}};
  }
  static HWY_INLINE WideSum moved(WideSum result, Vector /*index*/) { return result; }

  static HWY_INLINE WideSum combine(WideSum earlier, WideSum later) {
    const hn::RebindToUnsigned<Tag> words;
    const Vector low = hn::Add(earlier.value, later.value);
    const auto carries = hn::Lt(hn::BitCast(words, low), hn::BitCast(words, later.value));
    const Vector minus_carry = hn::BitCast(Tag(), hn::VecFromMask(words, carries));
    return {{low, hn::Sub(hn::Add(earlier.extra, later.extra), minus_carry)}};
  }
};

template <class T>
HWY_INLINE T sum_of_lanes(Sum<T> sums) {
  return hn::GetLane(hn::SumOfLanes(hn::ScalableTag<T>(), sums.value));
}

template <class T>
void fold_sum(const Fold& /*fold*/, const Rows& rows) {
  fold_each<Sum<T>, sum_of_lanes<T>>(rows);
}

void fold_wide_sum(const Fold& /*fold*/, const Rows& rows) {
  const WideSum::Tag tag;
  std::array<std::int64_t, kLaneCount<WideSum::Tag>> low{};
  std::array<std::int64_t, kLaneCount<WideSum::Tag>> high{};
  for (std::int64_t row = 0; row < rows.count; ++row) {
    const auto* taps = static_cast<const std::int64_t*>(rows.from.values) + (row * rows.from_cells);
    const auto folded = fold_row<WideSum>(taps, rows.from_cells);
    hn::StoreU(folded.value, tag, low.data());
    hn::StoreU(folded.extra, tag, high.data());
    Int128 sum = 0;
    for (std::size_t lane = 0; lane < low.size(); ++lane) sum += join_words(high[lane], low[lane]);
    static_cast<std::int64_t*>(rows.to.values)[row] = static_cast<std::int64_t>(sum);
    static_cast<std::int64_t*>(rows.to.extras)[row] = static_cast<std::int64_t>(sum >> 64);
  }
}

template <class Codec>
Reductions float_sum() {
  using Lane = Codec::Lane;
  return reductions_of<Sum<Lane>, Codec>(fold_sum<Lane>);
}

Reductions choose_sum(const Arithmetic& arithmetic) {
  if (arithmetic.has_extras()) return reductions_of<WideSum>(fold_wide_sum);
  if (arithmetic.lane == ElementType::f64) return float_sum<Unchanged<double>>();
  if (arithmetic.sums_squares()) return float_sum<Squares>();
  switch (arithmetic.element) {
    case ElementType::f16: return float_sum<QuickFloat16>();
    case ElementType::bf16: return float_sum<Bfloat16>();
    case ElementType::i8: return float_sum<BytesAsFloats<std::int8_t>>();
    case ElementType::u8: return float_sum<BytesAsFloats<std::uint8_t>>();
    default: return float_sum<Unchanged<float>>();
  }
}

}  // namespace
}  // namespace poolcheck::optimized::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace poolcheck::optimized {

HWY_EXPORT(choose_sum);

Reductions sum_kernels(std::int64_t target, const Arithmetic& arithmetic) {
  return entry_for(target, HWY_DISPATCH_TABLE(choose_sum))(arithmetic);
}

}  // namespace poolcheck::optimized
#endif
