#include "poolcheck/optimized/dispatch.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "poolcheck/optimized/sum.cpp"
#include <hwy/foreach_target.h>  // Compiles this file again for each target.
#include <hwy/highway.h>

#include <array>

#include "poolcheck/optimized/int128.hpp"
#include "poolcheck/optimized/reduce-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace poolcheck::optimized::HWY_NAMESPACE {
namespace {

template <class T>
struct Sum {
  using Lane = T;
  using Tag = hn::ScalableTag<T>;
  static constexpr bool kHasExtras = false;

  static HWY_INLINE hn::Vec<Tag> identity() { return hn::Zero(Tag()); }
  static HWY_INLINE Sum start() { return {identity()}; }

  HWY_INLINE void take(hn::Vec<Tag> values, Extras /*indices*/) { value = hn::Add(value, values); }

  hn::Vec<Tag> value;
};

/// A 128-bit integer sum: `value` has the low words and `extra` the high ones.
struct WideSum {
  using Lane = std::int64_t;
  using Tag = ExtraTag;
  static constexpr bool kHasExtras = true;

  static HWY_INLINE Extras identity() { return hn::Zero(Tag()); }
  static HWY_INLINE WideSum start() { return {identity(), identity()}; }

  HWY_INLINE void take(Extras values, Extras indices) {
    merge(values, hn::BroadcastSignBit(values), indices);
  }

  HWY_INLINE void merge(Extras low, Extras high, Extras /*indices*/) {
    const hn::RebindToUnsigned<Tag> words;
    value = hn::Add(value, low);
    const auto carries = hn::Lt(hn::BitCast(words, value), hn::BitCast(words, low));
    const Extras minus_carry = hn::BitCast(Tag(), hn::VecFromMask(words, carries));
    extra = hn::Sub(hn::Add(extra, high), minus_carry);
  }

  Extras value;
  Extras extra;
};

/// Pass::Lanes::taps
template <class T>
void global_sum(const Pass& pass, std::int64_t rows, Source from, Cells to) {
  for (std::int64_t row = 0; row < rows; ++row) {
    const T* taps = static_cast<const T*>(from.values) + (row * pass.input);
    const auto folded = fold_row<Sum<T>>(taps, pass.input).value;
    static_cast<T*>(to.values)[row] = hn::GetLane(hn::SumOfLanes(hn::ScalableTag<T>(), folded));
  }
}

void global_wide_sum(const Pass& pass, std::int64_t rows, Source from, Cells to) {
  std::array<std::int64_t, kLaneCount<ExtraTag>> low{};
  std::array<std::int64_t, kLaneCount<ExtraTag>> high{};
  for (std::int64_t row = 0; row < rows; ++row) {
    const auto* taps = static_cast<const std::int64_t*>(from.values) + (row * pass.input);
    store(fold_row<WideSum>(taps, pass.input), {low.data(), high.data()}, 0);
    Int128 sum = 0;
    for (std::size_t lane = 0; lane < low.size(); ++lane) sum += join_words(high[lane], low[lane]);
    static_cast<std::int64_t*>(to.values)[row] = static_cast<std::int64_t>(sum);
    to.extras[row] = static_cast<std::int64_t>(sum >> 64);
  }
}

Reductions choose_sum(ElementType lane, bool with_high_words) {
  if (with_high_words) return reductions_of<WideSum>(global_wide_sum);
  switch (lane) {
    case ElementType::f32: return reductions_of<Sum<float>>(global_sum<float>);
    case ElementType::f64: return reductions_of<Sum<double>>(global_sum<double>);
    default: return reductions_of<Sum<std::int64_t>>(global_sum<std::int64_t>);
  }
}

}  // namespace
}  // namespace poolcheck::optimized::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace poolcheck::optimized {

HWY_EXPORT(choose_sum);

Reductions sum_kernels(std::int64_t target, ElementType lane, bool with_high_words) {
  return entry_for(target, HWY_DISPATCH_TABLE(choose_sum))(lane, with_high_words);
}

}  // namespace poolcheck::optimized
#endif
