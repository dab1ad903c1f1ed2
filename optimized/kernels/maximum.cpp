#include "poolcheck/optimized/kernels/dispatch.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "poolcheck/optimized/kernels/maximum.cpp"
#include <hwy/foreach_target.h>  // Compiles this file again for each target.
#include <hwy/highway.h>

#include "poolcheck/optimized/kernels/invalid_flag.hpp"
#include "poolcheck/optimized/kernels/maximum-inl.hpp"
#include "poolcheck/optimized/kernels/reductions-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace poolcheck::optimized::HWY_NAMESPACE {
namespace {

template <class Op, class Half>
Reductions float_maximum(ElementType element, Reduce<Fold> fold) {
  if (element == ElementType::f16) return reductions_of<Op, Half>(fold);
  if (element == ElementType::bf16) return reductions_of<Op, ExactBfloat16>(fold);
  return reductions_of<Op>(fold);
}

#if HWY_TARGET <= HWY_AVX2
/// One instruction a tap. x86's maximum gives its second operand in a tie, which keeps the first
/// zero. It mishandles a NaN, but raises InvalidFlag for any, so looking costs nothing.
struct QuickMaximum : Values<float> {
  static constexpr bool kIsCommon = true;
  static constexpr Ordered kOrdered = Ordered::with_minus_zero;

  static HWY_INLINE QuickMaximum identity() { return {{hn::Set(Tag(), kBottom<float>)}}; }
  static HWY_INLINE QuickMaximum combine(QuickMaximum earlier, QuickMaximum later) {
    return {{hn::Max(later.value, earlier.value)}};
  }
};

HWY_INLINE float greatest_lane(QuickMaximum maxima) {
  return hn::GetLane(hn::MaxOfLanes(FloatTag(), maxima.value));
}

void quick_fold(const Fold& /*fold*/, const Rows& rows) {
  fold_each<QuickMaximum, greatest_lane>(rows);
  const auto* taps = static_cast<const float*>(rows.from.values);
  for (float& result : std::span(static_cast<float*>(rows.to.values), rows.count)) {
    // Only zeros tie without being the same.
    if (result == 0) result = taps[find_first(taps, rows.from_cells, 0.0F)];
    taps += rows.from_cells;
  }
}

/// Emulators such as Valgrind keep no flags.
bool reports_nan() {
  const Dimension pair{.input = 2, .windows = {{.count = 2}}};
  const Columns columns = make_columns({&pair, 1}, {});
  const std::array<float, 2> taps{0, std::numeric_limits<float>::quiet_NaN()};
  float result = 0;
  volatile const Reduce<Columns> opaque = reduce_columns<QuickMaximum>;
  const InvalidFlag flag;
  opaque(columns, {{taps.data()}, {&result}, 1, 2, 1, nullptr});
  return InvalidFlag::is_raised();
}

Reductions quick_maximum(ElementType element) {
  static const bool is_usable = reports_nan();
  return is_usable ? float_maximum<QuickMaximum, QuickFloat16>(element, quick_fold) : Reductions{};
}
#else
Reductions quick_maximum(ElementType /*element*/) { return {}; }
#endif

template <class T>
Reductions maximum_of() {
  return reductions_of<Maximum<T>>(fold_to_winner<T>);
}

Reductions choose_maximum(const Arithmetic& arithmetic) {
  if (arithmetic.operation == Arithmetic::Operation::quick_maximum) {
    return quick_maximum(arithmetic.element);
  }
  switch (arithmetic.lane) {
    case ElementType::f32:
      return float_maximum<Maximum<float>, Float16>(arithmetic.element, fold_to_winner<float>);
    case ElementType::f64: return maximum_of<double>();
    case ElementType::i8: return reductions_of<Maximum<std::int8_t>>();
    case ElementType::u8: return reductions_of<Maximum<std::uint8_t>>();
    case ElementType::i32: return maximum_of<std::int32_t>();
    default: return maximum_of<std::int64_t>();
  }
}

}  // namespace
}  // namespace poolcheck::optimized::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace poolcheck::optimized {

HWY_EXPORT(choose_maximum);

Reductions maximum_kernels(std::int64_t target, const Arithmetic& arithmetic) {
  return entry_for(target, HWY_DISPATCH_TABLE(choose_maximum))(arithmetic);
}

}  // namespace poolcheck::optimized
#endif
