#include "poolcheck/optimized/kernels/dispatch.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "poolcheck/optimized/kernels/convert.cpp"
#include <hwy/foreach_target.h>  // Compiles this file again for each target.
#include <hwy/highway.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "poolcheck/optimized/kernels/codecs-inl.hpp"
#include "poolcheck/optimized/kernels/prefetch-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace poolcheck::optimized::HWY_NAMESPACE {
namespace {

template <class From, class To, void (*ConvertRun)(const From*, To*, std::int64_t, std::int64_t)>
void convert_patch(const void* from, void* to, Patch patch) {
  // In a block of channels, what comes next is the same block a few positions on.
  constexpr std::int64_t kRowsAhead = 8;
  const std::int64_t ahead = patch.rows == 1
                                 ? kBytesAhead
                                 : kRowsAhead * (patch.from_step > patch.to_step
                                                     ? patch.from_step * std::int64_t{sizeof(From)}
                                                     : patch.to_step * std::int64_t{sizeof(To)});
  for (std::int64_t row = 0; row < patch.rows; ++row) {
    ConvertRun(static_cast<const From*>(from) + (row * patch.from_step),
               static_cast<To*>(to) + (row * patch.to_step), patch.length, ahead);
  }
}

template <class Codec>
HWY_INLINE void widen_run(const typename Codec::Element* from, typename Codec::Lane* to,
                          std::int64_t count, std::int64_t ahead) {
  const typename Codec::Tag tag;
  const typename Codec::ElementTag elements;
  constexpr std::int64_t kLanes = kLaneCount<typename Codec::Tag>;
  for (; count >= kLanes; count -= kLanes, from += kLanes, to += kLanes) {
    prefetch(from, ahead);
    hn::StoreU(Codec::widen(hn::LoadU(elements, from)), tag, to);
  }
  if (count > 0) store_first(Codec::widen(load_first(elements, from, count)), tag, to, count);
}

template <class Codec, bool ToEven>
HWY_INLINE void narrow_run(const typename Codec::Lane* from, typename Codec::Element* to,
                           std::int64_t count, std::int64_t ahead) {
  const typename Codec::Tag tag;
  const typename Codec::ElementTag elements;
  constexpr std::int64_t kLanes = kLaneCount<typename Codec::Tag>;
  for (; count >= kLanes; count -= kLanes, from += kLanes, to += kLanes) {
    prefetch(to, ahead);
    hn::StoreU(Codec::narrow(hn::LoadU(tag, from), ToEven), elements, to);
  }
  if (count > 0) {
    store_first(Codec::narrow(load_first(tag, from, count), ToEven), elements, to, count);
  }
}

template <class Codec, bool ToEven = false>
Conversions conversions_of() {
  using Element = Codec::Element;
  using Lane = Codec::Lane;
  return {convert_patch<Element, Lane, widen_run<Codec>>,
          convert_patch<Lane, Element, narrow_run<Codec, ToEven>>};
}

// Lanes of 64 bits serve smaller elements only in very large windows and planes, so plain loops do.

template <class From, class To>
void cast_run(const From* from, To* to, std::int64_t count, std::int64_t /*ahead*/) {
  std::transform(from, from + count, to, [](From value) { return static_cast<To>(value); });
}

template <class To>
void saturate_run(const std::int64_t* from, To* to, std::int64_t count, std::int64_t /*ahead*/) {
  std::transform(from, from + count, to, [](std::int64_t value) {
    return static_cast<To>(std::max<std::int64_t>(value, std::numeric_limits<To>::lowest()));
  });
}

template <class To, bool ToEven>
void round_run(const double* from, To* to, std::int64_t count, std::int64_t /*ahead*/) {
  std::transform(from, from + count, to, [](double value) {
    return static_cast<To>(ToEven ? std::llrint(value) : static_cast<std::int64_t>(value));
  });
}

template <class From, class To, auto First, auto Second>
void through_f32(const From* from, To* to, std::int64_t count, std::int64_t ahead) {
  std::array<float, 256> floats{};
  for (std::int64_t at = 0; at < count; at += std::ssize(floats)) {
    const std::int64_t length = std::min<std::int64_t>(std::ssize(floats), count - at);
    First(from + at, floats.data(), length, ahead);
    Second(floats.data(), to + at, length, ahead);
  }
}

template <class Codec>
Conversions float_conversions(ElementType lane) {
  using Element = Codec::Element;
  if (lane == ElementType::f32) return conversions_of<Codec>();
  return {convert_patch<Element, double,
                        through_f32<Element, double, widen_run<Codec>, cast_run<float, double>>>,
          convert_patch<
              double, Element,
              through_f32<double, Element, cast_run<double, float>, narrow_run<Codec, false>>>};
}

template <class Element>
Conversions wide_integer_conversions(const Arithmetic& arithmetic) {
  using Wide = std::int64_t;
  if (arithmetic.lane == ElementType::f64) {
    return {convert_patch<Element, double, cast_run<Element, double>>,
            arithmetic.rounding == IntegerRounding::half_to_even
                ? convert_patch<double, Element, round_run<Element, true>>
                : convert_patch<double, Element, round_run<Element, false>>};
  }
  return {convert_patch<Element, Wide, cast_run<Element, Wide>>,
          arithmetic.operation == Arithmetic::Operation::wide_sum
              ? convert_patch<Wide, Element, cast_run<Wide, Element>>
              : convert_patch<Wide, Element, saturate_run<Element>>};
}

template <class Byte>
Conversions byte_conversions(const Arithmetic& arithmetic) {
  if (arithmetic.lane == ElementType::i32) return conversions_of<BytesAsIntegers<Byte>>();
  if (arithmetic.lane != ElementType::f32) return wide_integer_conversions<Byte>(arithmetic);
  return arithmetic.rounding == IntegerRounding::half_to_even
             ? conversions_of<BytesAsFloats<Byte>, true>()
             : conversions_of<BytesAsFloats<Byte>>();
}

Conversions choose_conversions(const Arithmetic& arithmetic) {
  const ElementType lane = arithmetic.lane;
  if (arithmetic.element == lane) {
    switch (traits(lane).bytes) {
      case 1: return conversions_of<Unchanged<std::uint8_t>>();
      case 4: return conversions_of<Unchanged<std::uint32_t>>();
      default: return conversions_of<Unchanged<std::uint64_t>>();
    }
  }
  const bool may_quieten = arithmetic.operation == Arithmetic::Operation::quick_maximum ||
                           arithmetic.operation == Arithmetic::Operation::sum;
  switch (arithmetic.element) {
    case ElementType::f32: return float_conversions<Unchanged<float>>(lane);
    case ElementType::f16:
      return may_quieten ? conversions_of<QuickFloat16>() : float_conversions<Float16>(lane);
    case ElementType::bf16: return float_conversions<Bfloat16>(lane);
    case ElementType::i8: return byte_conversions<std::int8_t>(arithmetic);
    case ElementType::u8: return byte_conversions<std::uint8_t>(arithmetic);
    default: return wide_integer_conversions<std::int32_t>(arithmetic);
  }
}

}  // namespace
}  // namespace poolcheck::optimized::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace poolcheck::optimized {

HWY_EXPORT(choose_conversions);

Conversions conversions(std::int64_t target, const Arithmetic& arithmetic) {
  return entry_for(target, HWY_DISPATCH_TABLE(choose_conversions))(arithmetic);
}

}  // namespace poolcheck::optimized
#endif
