#include "poolcheck/optimized/dispatch.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "poolcheck/optimized/float_math.cpp"
#include <hwy/foreach_target.h>  // Compiles this file again for each target.
#include <hwy/highway.h>

#include <cmath>

#include "poolcheck/optimized/kernels.hpp"

HWY_BEFORE_NAMESPACE();
namespace poolcheck::optimized::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

template <class T>
constexpr auto kLanes = static_cast<std::int64_t>(hn::MaxLanes(hn::ScalableTag<T>()));

/// Highway's Exp and Log hold only over part of the range, and know none of pow's special cases.
template <class T>
void libm_power(T* values, std::int64_t count, double exponent, bool absolute) {
  for (std::int64_t at = 0; at < count; ++at) {
    const double base = values[at];
    values[at] = static_cast<T>(std::pow(absolute ? std::abs(base) : base, exponent));
  }
}

template <class T, bool Absolute>
void power(void* cells, std::int64_t count, double p) {
  T* values = static_cast<T*>(cells);
  // Each product adds a rounding, and a cube is the last power that stays within 2 ulp.
  if (p != 1 && p != 2 && p != 3) return libm_power(values, count, p, Absolute);
  const hn::ScalableTag<T> tag;
  const int factors = static_cast<int>(p);
  for (std::int64_t at = 0; at < count; at += kLanes<T>) {
    auto base = hn::LoadU(tag, values + at);
    if constexpr (Absolute) base = hn::Abs(base);
    auto product = base;
    for (int factor = 1; factor < factors; ++factor) product = hn::Mul(product, base);
    hn::StoreU(product, tag, values + at);
  }
}

template <class T>
void root(void* cells, std::int64_t count, double p) {
  T* values = static_cast<T*>(cells);
  if (p == 1) return;
  if (p != 2) return libm_power(values, count, 1 / p, false);
  const hn::ScalableTag<T> tag;
  for (std::int64_t at = 0; at < count; at += kLanes<T>) {
    hn::StoreU(hn::Sqrt(hn::LoadU(tag, values + at)), tag, values + at);
  }
}

/// A true division: multiplying by a reciprocal would make the mean of equal values differ from
/// them.
template <class T>
void divide(const Planes& planes, std::int64_t plane_count, Source from, const void* table,
            void* to) {
  const hn::ScalableTag<T> tag;
  const std::int64_t outputs = planes.outputs;
  const std::int64_t width = planes.width;
  const T* divisors = static_cast<const T*>(table);
  for (std::int64_t plane = 0; plane < plane_count; ++plane) {
    const T* sums = static_cast<const T*>(from.values) + (plane * outputs * width);
    T* quotients = static_cast<T*>(to) + (plane * outputs * width);
    if (width == 1) {
      for (std::int64_t at = 0; at < outputs; at += kLanes<T>) {
        const auto divisor = hn::LoadU(tag, divisors + at);
        hn::StoreU(hn::Div(hn::LoadU(tag, sums + at), divisor), tag, quotients + at);
      }
      continue;
    }
    for (std::int64_t position = 0; position < outputs; ++position) {
      const auto divisor = hn::Set(tag, divisors[position]);
      for (std::int64_t at = position * width; at < (position + 1) * width; at += kLanes<T>) {
        hn::StoreU(hn::Div(hn::LoadU(tag, sums + at), divisor), tag, quotients + at);
      }
    }
  }
}

template <class T>
FloatKernels float_kernels_of(bool absolute) {
  return {absolute ? power<T, true> : power<T, false>, root<T>, divide<T>};
}

FloatKernels choose_float_kernels(ElementType lane, bool absolute) {
  return lane == ElementType::f32 ? float_kernels_of<float>(absolute)
                                  : float_kernels_of<double>(absolute);
}

}  // namespace
}  // namespace poolcheck::optimized::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace poolcheck::optimized {

HWY_EXPORT(choose_float_kernels);

FloatKernels float_kernels(std::int64_t target, ElementType lane, bool absolute) {
  return entry_for(target, HWY_DISPATCH_TABLE(choose_float_kernels))(lane, absolute);
}

}  // namespace poolcheck::optimized
#endif
