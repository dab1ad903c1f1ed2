// Masks and shuffles out of the tables for ShortWindows.

#if defined(POOLCHECK_OPTIMIZED_LANES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef POOLCHECK_OPTIMIZED_LANES_INL
#undef POOLCHECK_OPTIMIZED_LANES_INL
#else
#define POOLCHECK_OPTIMIZED_LANES_INL
#endif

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

}  // namespace poolcheck::optimized::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
