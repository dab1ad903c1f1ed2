// A codec widens a vector of its Element type to its Lane type, and narrows one back.

#if defined(POOLCHECK_OPTIMIZED_CODECS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef POOLCHECK_OPTIMIZED_CODECS_INL
#undef POOLCHECK_OPTIMIZED_CODECS_INL
#else
#define POOLCHECK_OPTIMIZED_CODECS_INL
#endif

#include "poolcheck/optimized/kernels/vectors-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace poolcheck::optimized::HWY_NAMESPACE {

template <class E, class L>
struct CodecTypes {
  using Element = E;
  using Lane = L;
  using Tag = hn::ScalableTag<Lane>;
  using ElementTag = hn::Rebind<Element, Tag>;
};

template <class T>
struct Unchanged : CodecTypes<T, T> {
  using Vector = hn::Vec<hn::ScalableTag<T>>;
  static HWY_INLINE Vector widen(Vector elements) { return elements; }
  static HWY_INLINE Vector narrow(Vector lanes, bool /*to_even*/) { return lanes; }
};

using FloatTag = hn::ScalableTag<float>;
using BitsTag = hn::RebindToSigned<FloatTag>;
using ShortTag = hn::Rebind<std::uint16_t, FloatTag>;
using Floats = hn::Vec<FloatTag>;
using Bits = hn::Vec<BitsTag>;
using Shorts = hn::Vec<ShortTag>;

HWY_INLINE Bits bits(std::int32_t pattern) { return hn::Set(BitsTag(), pattern); }
HWY_INLINE Bits bits(Floats floats) { return hn::BitCast(BitsTag(), floats); }

template <class Tag>
HWY_INLINE hn::Vec<Tag> low_bits(Tag tag, Bits lanes) {
  const auto words = hn::BitCast(hn::RebindToUnsigned<BitsTag>(), lanes);
  return hn::BitCast(tag, hn::TruncateTo(hn::RebindToUnsigned<Tag>(), words));
}

/// For the 2-norm, whose powers then never leave the registers.
struct Squares : Unchanged<float> {
  static HWY_INLINE Floats widen(Floats elements) { return hn::Mul(elements, elements); }
};

template <class Byte>
struct BytesAsIntegers : CodecTypes<Byte, std::int32_t> {
  using ByteTag = hn::Rebind<Byte, BitsTag>;
  static HWY_INLINE Bits widen(hn::Vec<ByteTag> bytes) { return hn::PromoteTo(BitsTag(), bytes); }
  static HWY_INLINE hn::Vec<ByteTag> narrow(Bits lanes, bool /*to_even*/) {
    return hn::DemoteTo(ByteTag(), lanes);
  }
};

/// For averages.
template <class Byte>
struct BytesAsFloats : CodecTypes<Byte, float> {
  using ByteTag = hn::Rebind<Byte, BitsTag>;
  static HWY_INLINE Floats widen(hn::Vec<ByteTag> bytes) {
    return hn::ConvertTo(FloatTag(), hn::PromoteTo(BitsTag(), bytes));
  }
  static HWY_INLINE hn::Vec<ByteTag> narrow(Floats lanes, bool to_even) {
    if (!to_even) return low_bits(ByteTag(), hn::ConvertTo(BitsTag(), lanes));
    // Floats near this one are 1 apart, so the sum is rounded and its low bits are the integer.
    return low_bits(ByteTag(), bits(hn::Add(lanes, hn::Set(FloatTag(), 0x1.8p23F))));
  }
};

// The 16-bit floats are converted by their bits, because Highway's conversions differ between
// targets and versions in rounding, infinities and NaN.
//
// A NaN is narrowed by dropping its low bits. That cannot make it infinite: it was either widened
// from 16 bits, and so comes back unchanged, or made by arithmetic, and so has its quiet bit set.

/// Drops `Count` low bits, rounding to nearest even.
template <int Count>
HWY_INLINE Bits round_off(Bits lanes) {
  const Bits odd = hn::And(hn::ShiftRight<Count>(lanes), bits(1));
  return hn::ShiftRight<Count>(hn::Add(lanes, hn::Add(odd, bits((1 << (Count - 1)) - 1))));
}

/// Such a NaN has no low bits either, so rounding leaves it alone.
struct Bfloat16 : CodecTypes<std::uint16_t, float> {
  static HWY_INLINE Floats widen(Shorts elements) {
    return hn::BitCast(FloatTag(), hn::ShiftLeft<16>(hn::PromoteTo(BitsTag(), elements)));
  }
  static HWY_INLINE Shorts narrow(Floats lanes, bool /*to_even*/) {
    return low_bits(ShortTag(), round_off<16>(bits(lanes)));
  }
};

/// For maxima, which are elements and so need no rounding.
struct ExactBfloat16 : Bfloat16 {
  static HWY_INLINE Shorts narrow(Floats lanes, bool /*to_even*/) {
    return low_bits(ShortTag(), hn::ShiftRight<16>(bits(lanes)));
  }
};

struct Float16 : CodecTypes<std::uint16_t, float> {
  static constexpr int kMissingBits = 13;
  static constexpr std::int32_t kSmallestNormal = 0x0400;
  static constexpr std::int32_t kInfinite = 0x7c00;
  static constexpr std::int32_t kFloatInfinity = 0x7f80'0000;
  static constexpr std::int32_t kBiasGap = (127 - 15) << 23;

  static HWY_INLINE Floats widen(Shorts elements) {
    const Bits element = hn::PromoteTo(BitsTag(), elements);
    const Bits sign = hn::ShiftLeft<16>(hn::And(element, bits(0x8000)));
    return hn::BitCast(FloatTag(), hn::Or(sign, widen_magnitude(hn::And(element, bits(0x7fff)))));
  }

  static HWY_INLINE Shorts narrow(Floats lanes, bool /*to_even*/) {
    const Bits sign = hn::And(hn::ShiftRight<16>(bits(lanes)), bits(0x8000));
    const Bits magnitude = narrow_magnitude(hn::And(bits(lanes), bits(0x7fff'ffff)));
    return hn::DemoteTo(ShortTag(), hn::Or(sign, magnitude));
  }

  static HWY_INLINE Bits widen_magnitude(Bits magnitude) {
    const Bits shifted = hn::ShiftLeft<kMissingBits>(magnitude);
    const Floats subnormal =
        hn::Mul(hn::ConvertTo(FloatTag(), magnitude), hn::Set(FloatTag(), 0x1p-24F));
    const Bits finite = hn::IfThenElse(hn::Lt(magnitude, bits(kSmallestNormal)), bits(subnormal),
                                       hn::Add(shifted, bits(kBiasGap)));
    return hn::IfThenElse(hn::Lt(magnitude, bits(kInfinite)), finite,
                          hn::Or(shifted, bits(kFloatInfinity)));
  }

  static HWY_INLINE Bits narrow_magnitude(Bits magnitude) {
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

#if HWY_TARGET <= HWY_AVX2 && !defined(HWY_DISABLE_F16C)
/// The processor's own conversion differs only in making a signalling NaN quiet.
struct QuickFloat16 : CodecTypes<std::uint16_t, float> {
  using HalfTag = hn::Rebind<hwy::float16_t, FloatTag>;
  static HWY_INLINE Floats widen(Shorts elements) {
    return hn::PromoteTo(FloatTag(), hn::BitCast(HalfTag(), elements));
  }
  static HWY_INLINE Shorts narrow(Floats lanes, bool /*to_even*/) {
    return hn::BitCast(ShortTag(), hn::DemoteTo(HalfTag(), lanes));
  }
};
#else
using QuickFloat16 = Float16;
#endif

}  // namespace poolcheck::optimized::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
