#include "poolcheck/optimized/dispatch.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "poolcheck/optimized/convert.cpp"
#include <hwy/foreach_target.h>  // Compiles this file again for each target.
#include <hwy/highway.h>

#include <algorithm>
#include <array>
#include <cstring>

#include "poolcheck/optimized/kernels.hpp"

HWY_BEFORE_NAMESPACE();
namespace poolcheck::optimized::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

// A codec widens one vector of its Element type to its Lane type, and narrows one back.

template <class E, class L>
struct IntegerCodec {
  using Element = E;
  using Lane = L;
  using Tag = hn::ScalableTag<Lane>;
  using ElementTag = hn::Rebind<Element, Tag>;

  static HWY_INLINE void widen(const Element* from, Lane* to) {
    const auto elements = hn::LoadU(ElementTag(), from);
    if constexpr (sizeof(Lane) / sizeof(Element) == 8) {
      // Highway 1.0 has no promotion from 8 to 64 bits.
      const auto halfway = hn::PromoteTo(hn::Rebind<std::int32_t, Tag>(), elements);
      hn::StoreU(hn::PromoteTo(Tag(), halfway), Tag(), to);
    } else {
      hn::StoreU(hn::PromoteTo(Tag(), elements), Tag(), to);
    }
  }

  static HWY_INLINE void narrow(const Lane* from, Element* to) {
    const auto lanes = hn::LoadU(Tag(), from);
    if constexpr (sizeof(Lane) == sizeof(std::int32_t)) {
      hn::StoreU(hn::DemoteTo(ElementTag(), lanes), ElementTag(), to);
    } else {
      const auto bits = hn::BitCast(hn::RebindToUnsigned<Tag>(), lanes);
      const auto low_bits = hn::TruncateTo(hn::RebindToUnsigned<ElementTag>(), bits);
      hn::StoreU(hn::BitCast(ElementTag(), low_bits), ElementTag(), to);
    }
  }
};

// The 16-bit floats are converted by their bits, because Highway's conversions differ between
// targets and versions in rounding, infinities and NaN.
//
// A NaN is narrowed by dropping its low bits. That cannot make it infinite: it was either widened
// from 16 bits, and so comes back unchanged, or made by arithmetic, and so has its quiet bit set.

using FloatTag = hn::ScalableTag<float>;
using BitsTag = hn::RebindToSigned<FloatTag>;
using Floats = hn::Vec<FloatTag>;
using Bits = hn::Vec<BitsTag>;

HWY_INLINE Bits bits(std::int32_t pattern) { return hn::Set(BitsTag(), pattern); }
HWY_INLINE Bits bits(Floats floats) { return hn::BitCast(BitsTag(), floats); }

constexpr std::int32_t kFloatInfinity = 0x7f80'0000;

/// Drops `Count` low bits, rounding to nearest even.
template <int Count>
HWY_INLINE Bits round_off(Bits magnitude) {
  const Bits odd = hn::And(hn::ShiftRight<Count>(magnitude), bits(1));
  return hn::ShiftRight<Count>(hn::Add(magnitude, hn::Add(odd, bits((1 << (Count - 1)) - 1))));
}

struct Bfloat16 {
  static HWY_INLINE Bits widen(Bits magnitude) { return hn::ShiftLeft<16>(magnitude); }

  static HWY_INLINE Bits narrow(Bits magnitude) {
    const auto is_nan = hn::Gt(magnitude, bits(kFloatInfinity));
    return hn::IfThenElse(is_nan, hn::ShiftRight<16>(magnitude), round_off<16>(magnitude));
  }
};

struct Float16 {
  static constexpr int kMissingBits = 13;
  static constexpr std::int32_t kSmallestNormal = 0x0400;
  static constexpr std::int32_t kInfinite = 0x7c00;
  static constexpr std::int32_t kBiasGap = (127 - 15) << 23;

  static HWY_INLINE Bits widen(Bits magnitude) {
    const Bits shifted = hn::ShiftLeft<kMissingBits>(magnitude);
    const Floats subnormal =
        hn::Mul(hn::ConvertTo(FloatTag(), magnitude), hn::Set(FloatTag(), 0x1p-24F));
    const Bits finite = hn::IfThenElse(hn::Lt(magnitude, bits(kSmallestNormal)), bits(subnormal),
                                       hn::Add(shifted, bits(kBiasGap)));
    return hn::IfThenElse(hn::Lt(magnitude, bits(kInfinite)), finite,
                          hn::Or(shifted, bits(kFloatInfinity)));
  }

  static HWY_INLINE Bits narrow(Bits magnitude) {
    // Floats next to 0.5 are one f16 subnormal apart, so this addition does the rounding.
    const Floats half = hn::Set(FloatTag(), 0.5F);
    const Bits subnormal =
        hn::Sub(bits(hn::Add(hn::BitCast(FloatTag(), magnitude), half)), bits(half));
    const Bits rebiased = hn::Sub(magnitude, bits(kBiasGap));
    const Bits normal = hn::Min(round_off<kMissingBits>(rebiased), bits(kInfinite));
    const Bits nan = hn::And(hn::ShiftRight<kMissingBits>(magnitude), bits(0x7fff));
    const auto is_subnormal = hn::Lt(rebiased, bits(kSmallestNormal << kMissingBits));
    return hn::IfThenElse(hn::Gt(magnitude, bits(kFloatInfinity)), nan,
                          hn::IfThenElse(is_subnormal, subnormal, normal));
  }
};

/// Carries the sign, and leaves the magnitude to `Format`.
template <class Format>
struct ShortFloatCodec {
  using Element = std::uint16_t;
  using Lane = float;
  using ElementTag = hn::Rebind<Element, FloatTag>;

  static HWY_INLINE void widen(const Element* from, Lane* to) {
    const Bits element = hn::PromoteTo(BitsTag(), hn::LoadU(ElementTag(), from));
    const Bits sign = hn::ShiftLeft<16>(hn::And(element, bits(0x8000)));
    const Bits magnitude = Format::widen(hn::And(element, bits(0x7fff)));
    hn::StoreU(hn::BitCast(FloatTag(), hn::Or(sign, magnitude)), FloatTag(), to);
  }

  static HWY_INLINE void narrow(const Lane* from, Element* to) {
    const Bits lane = bits(hn::LoadU(FloatTag(), from));
    const Bits sign = hn::And(hn::ShiftRight<16>(lane), bits(0x8000));
    const Bits magnitude = Format::narrow(hn::And(lane, bits(0x7fff'ffff)));
    hn::StoreU(hn::DemoteTo(ElementTag(), hn::Or(sign, magnitude)), ElementTag(), to);
  }
};

/// One side is the caller's buffer, so the last, partial vector goes through the stack.
template <class From, class To, void (*ConvertVector)(const From*, To*), std::int64_t Lanes>
void convert(const void* source, void* destination, std::int64_t count) {
  const auto* from = static_cast<const From*>(source);
  auto* to = static_cast<To*>(destination);
  for (; count >= Lanes; count -= Lanes, from += Lanes, to += Lanes) ConvertVector(from, to);
  if (count == 0) return;
  std::array<From, Lanes> last_from{};
  std::array<To, Lanes> last_to{};
  std::copy_n(from, count, last_from.data());
  ConvertVector(last_from.data(), last_to.data());
  std::copy_n(last_to.data(), count, to);
}

template <class Codec>
Conversions conversions_of() {
  using Element = Codec::Element;
  using Lane = Codec::Lane;
  constexpr auto kLanes = static_cast<std::int64_t>(hn::MaxLanes(hn::ScalableTag<Lane>()));
  return {convert<Element, Lane, Codec::widen, kLanes>,
          convert<Lane, Element, Codec::narrow, kLanes>};
}

template <class Element>
Conversions byte_conversions(ElementType lane) {
  return lane == ElementType::i32 ? conversions_of<IntegerCodec<Element, std::int32_t>>()
                                  : conversions_of<IntegerCodec<Element, std::int64_t>>();
}

template <std::size_t Bytes>
void copy(const void* from, void* to, std::int64_t count) {
  if (count != 0) std::memcpy(to, from, static_cast<std::size_t>(count) * Bytes);
}

Conversions choose_conversions(ElementType element, ElementType lane) {
  if (element == lane) {
    const Convert same = traits(lane).bytes == 4 ? copy<4> : copy<8>;
    return {same, same};
  }
  switch (element) {
    case ElementType::f16: return conversions_of<ShortFloatCodec<Float16>>();
    case ElementType::bf16: return conversions_of<ShortFloatCodec<Bfloat16>>();
    case ElementType::i8: return byte_conversions<std::int8_t>(lane);
    case ElementType::u8: return byte_conversions<std::uint8_t>(lane);
    default: return conversions_of<IntegerCodec<std::int32_t, std::int64_t>>();
  }
}

}  // namespace
}  // namespace poolcheck::optimized::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace poolcheck::optimized {

HWY_EXPORT(choose_conversions);

Conversions conversions(std::int64_t target, ElementType element, ElementType lane) {
  return entry_for(target, HWY_DISPATCH_TABLE(choose_conversions))(element, lane);
}

}  // namespace poolcheck::optimized
#endif
