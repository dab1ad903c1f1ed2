// What the kernels share whose lanes hold neighbouring windows.

#if defined(POOLCHECK_OPTIMIZED_LANES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef POOLCHECK_OPTIMIZED_LANES_INL
#undef POOLCHECK_OPTIMIZED_LANES_INL
#else
#define POOLCHECK_OPTIMIZED_LANES_INL
#endif

#include <limits>

#include "poolcheck/optimized/kernels/partial-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace poolcheck::optimized::HWY_NAMESPACE {

/// For each pattern of bits, the lanes of its mask.
template <class Integer, std::int64_t Lanes>
alignas(kVectorBytes) constexpr auto kMaskLanes = [] {
  std::array<Integer, Lanes << Lanes> lanes{};
  for (std::size_t at = 0; at < lanes.size(); ++at) {
    lanes[at] = (((at / Lanes) >> (at % Lanes)) & 1) == 0 ? 0 : -1;
  }
  return lanes;
}();

template <class Tag, class Word>
HWY_INLINE hn::Mask<Tag> mask_of(Tag tag, const Word* pattern) {
  if constexpr (kHasMaskRegisters) {
    return hn::LoadMaskBits(tag, reinterpret_cast<const std::uint8_t*>(pattern));
  } else {
    const auto& table = kMaskLanes<hwy::MakeSigned<hn::TFromD<Tag>>, kLaneCount<Tag>>;
    const auto lanes = hn::Load(hn::RebindToSigned<Tag>(), &table[*pattern * kLaneCount<Tag>]);
    return hn::MaskFromVec(hn::BitCast(tag, lanes));
  }
}

/// Loads 32-bit table entries into lanes of 32 or 64 bits.
template <class Tag>
HWY_INLINE hn::Vec<Tag> load_entries(Tag tag, const std::int32_t* entries) {
  const auto narrow = hn::LoadU(hn::Rebind<std::int32_t, Tag>(), entries);
  if constexpr (sizeof(hn::TFromD<Tag>) == sizeof(std::int32_t)) {
    return narrow;
  } else {
    return hn::PromoteTo(tag, narrow);
  }
}

template <class Tag>
HWY_INLINE hn::Vec<Tag> pick(Tag tag, hn::Vec<Tag> low, hn::Vec<Tag> high,
                             hn::Vec<hn::RebindToSigned<Tag>> lanes) {
#if HWY_MAJOR > 1 || HWY_MINOR > 0
  return hn::TwoTablesLookupLanes(tag, low, high, hn::IndicesFromVec(tag, lanes));
#else
  const auto last_lane = hn::Set(hn::RebindToSigned<Tag>(), kLaneCount<Tag> - 1);
  const auto shuffle = hn::IndicesFromVec(tag, hn::And(lanes, last_lane));
  return hn::IfThenElse(hn::RebindMask(tag, hn::Gt(lanes, last_lane)),
                        hn::TableLookupLanes(high, shuffle), hn::TableLookupLanes(low, shuffle));
#endif
}

/// The lanes of `low` and then `high`, from lane `first` on. `First` is the same, or 0 if unknown.
template <int First>
HWY_INLINE Floats shifted(Floats low, Floats high, [[maybe_unused]] std::int64_t first) {
#if HWY_TARGET != HWY_SCALAR
  constexpr std::int64_t kLanes = kLaneCount<FloatTag>;
  if constexpr (First > 0 && kLanes == 4) {
    return hn::CombineShiftRightBytes<4 * First>(FloatTag(), high, low);
  } else if constexpr (First > 0 && kLanes == 8) {
    // That instruction shifts each half of a vector by itself.
    const Floats middle = hn::ConcatLowerUpper(FloatTag(), high, low);
    return First < 4 ? hn::CombineShiftRightBytes<4 * (First % 4)>(FloatTag(), middle, low)
                     : hn::CombineShiftRightBytes<4 * (First % 4)>(FloatTag(), high, middle);
  }
#endif
  const hn::RebindToSigned<FloatTag> tag;
  const auto lane = static_cast<std::int32_t>(First > 0 ? First : first);
  return pick(FloatTag(), low, high, hn::Add(hn::Iota(tag, 0), hn::Set(tag, lane)));
}

/// Reducing down the rows first can choose the wrong one of two zeros or NaNs. The first zero of a
/// window is the first of its column, so that takes a column which gives -0 or a NaN.
template <class Op>
class OrderWatch {
  using IntegerTag = hn::RebindToSigned<typename Op::Tag>;

 public:
  HWY_INLINE OrderWatch() : least_(hn::Zero(IntegerTag())) {}

  HWY_INLINE void see(Op column) {
    if constexpr (Op::kOrdered != Ordered::never) {
      // As an integer, -0 is the lowest.
      auto bits = hn::BitCast(IntegerTag(), column.value);
      if constexpr (Op::kOrdered == Ordered::always)
        bits =
            hn::IfThenElse(hn::RebindMask(IntegerTag(), hn::IsNaN(column.value)), lowest(), bits);
      least_ = hn::Min(least_, bits);
    }
  }

  HWY_INLINE bool was_right() const { return hn::AllFalse(IntegerTag(), hn::Eq(least_, lowest())); }

 private:
  static HWY_INLINE auto lowest() {
    return hn::Set(IntegerTag(), std::numeric_limits<hn::TFromD<IntegerTag>>::lowest());
  }

  hn::Vec<IntegerTag> least_;  // NOLINT(modernize-use-default-member-init): GCC would not inline it
};

}  // namespace poolcheck::optimized::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
