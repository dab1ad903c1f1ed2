#include "poolcheck/optimized/kernels/dispatch.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "poolcheck/optimized/kernels/rearrange.cpp"
#include <hwy/foreach_target.h>  // Compiles this file again for each target.
#include <hwy/highway.h>

#include <algorithm>
#include <array>
#include <bit>
#include <type_traits>

#include "poolcheck/optimized/kernels/prefetch-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace poolcheck::optimized::HWY_NAMESPACE {
namespace {

template <class T>
constexpr std::int64_t kLanes = kLaneCount<hn::ScalableTag<T>>;

template <class T>
using Square = std::array<hn::Vec<hn::ScalableTag<T>>, kLanes<T>>;

/// Each round sorts even lanes from odd ones, which rotates the bits of a cell's number by one.
template <class T>
HWY_INLINE Square<T> transposed(Square<T> square) {
#if HWY_TARGET != HWY_SCALAR
  const hn::ScalableTag<T> tag;
  constexpr int kHalf = kLanes<T> / 2;
  POOLCHECK_UNROLL
  for (int round = 0; round < std::countr_zero(2U * kHalf); ++round) {
    const Square<T> earlier = square;
    POOLCHECK_UNROLL
    for (int at = 0; at < kHalf; ++at) {
      square[at] = hn::ConcatEven(tag, earlier[(2 * at) + 1], earlier[2 * at]);
      square[kHalf + at] = hn::ConcatOdd(tag, earlier[(2 * at) + 1], earlier[2 * at]);
    }
  }
#endif
  return square;
}

template <class T>
void to_lanes(const void* from, void* to, std::int64_t rows, std::int64_t length) {
  const hn::ScalableTag<T> tag;
  for (std::int64_t first = 0; first < kMostLanes; first += kLanes<T>) {
    for (std::int64_t cell = 0; cell < length; cell += kLanes<T>) {
      Square<T> square{};
      POOLCHECK_UNROLL
      for (int at = 0; at < kLanes<T>; ++at) {
        const std::int64_t row = std::min(first + at, rows - 1);
        square[at] = hn::LoadU(tag, static_cast<const T*>(from) + (row * length) + cell);
      }
      square = transposed<T>(square);
      POOLCHECK_UNROLL
      for (int at = 0; at < kLanes<T>; ++at) {
        hn::Store(square[at], tag, static_cast<T*>(to) + ((cell + at) * kMostLanes) + first);
      }
    }
  }
}

template <class T>
void to_rows(const void* from, void* to, std::int64_t rows, std::int64_t length) {
  const hn::ScalableTag<T> tag;
  for (std::int64_t first = 0; first < rows; first += kLanes<T>) {
    // Backwards, so that what runs over the end of a row is overwritten by the next.
    for (std::int64_t cell = (length - 1) / kLanes<T> * kLanes<T>; cell >= 0; cell -= kLanes<T>) {
      Square<T> square{};
      POOLCHECK_UNROLL
      for (int at = 0; at < kLanes<T>; ++at) {
        square[at] =
            hn::Load(tag, static_cast<const T*>(from) + ((cell + at) * kMostLanes) + first);
      }
      square = transposed<T>(square);
      POOLCHECK_UNROLL
      for (int at = 0; at < kLanes<T>; ++at) {
        const std::int64_t first_cell = ((first + at) * length) + cell;

        if (first_cell + kLanes<T> <= rows * length) {
          hn::StoreU(square[at], tag, static_cast<T*>(to) + first_cell);
        } else if (first + at < rows) {
          store_first(square[at], tag, static_cast<T*>(to) + first_cell,
                      std::min(length - cell, kLanes<T>));
        }
      }
    }
  }
}

template <class Tag, class From>
HWY_INLINE hn::Vec<Tag> widened(Tag tag, From indices) {
  if constexpr (sizeof(hn::TFromV<From>) == sizeof(hn::TFromD<Tag>)) {
    return indices;
  } else {
    return hn::PromoteTo(tag, indices);
  }
}

/// An index that does not fit `To` wraps.
template <class From, class To>
void write_indices(const void* from, void* to, Patch patch, std::int64_t base, std::int64_t step) {
  using Wide = std::conditional_t<sizeof(From) < sizeof(To), To, From>;
  using Tag = hn::ScalableTag<Wide>;
  const Tag tag;
  const hn::Rebind<To, Tag> to_tag;
  const auto offset_of = [&](std::int64_t lane) {
    return static_cast<Wide>(static_cast<std::uint64_t>(lane) * static_cast<std::uint64_t>(step));
  };
  std::array<Wide, kLanes<Wide>> lane_offsets{};
  for (std::int64_t lane = 0; lane < kLanes<Wide>; ++lane) lane_offsets[lane] = offset_of(lane);
  const auto first_offsets =
      hn::Add(hn::LoadU(tag, lane_offsets.data()), hn::Set(tag, static_cast<Wide>(base)));
  const auto vector_offset = hn::Set(tag, offset_of(kLanes<Wide>));

  for (std::int64_t row = 0; row < patch.rows; ++row) {
    const From* within = static_cast<const From*>(from) + (row * patch.from_step);
    To* written = static_cast<To*>(to) + (row * patch.to_step);
    auto offsets = first_offsets;
    for (std::int64_t cell = 0; cell < patch.length; cell += kLanes<Wide>) {
      const auto index = widened(tag, hn::LoadU(hn::Rebind<From, Tag>(), within + cell));
      const auto wide = hn::Or(hn::Add(index, offsets), hn::BroadcastSignBit(index));
      offsets = hn::Add(offsets, vector_offset);
      hn::Vec<decltype(to_tag)> result;
      if constexpr (sizeof(To) == sizeof(Wide)) {
        result = wide;
      } else {
        result =
            hn::BitCast(to_tag, hn::TruncateTo(hn::RebindToUnsigned<decltype(to_tag)>(),
                                               hn::BitCast(hn::RebindToUnsigned<Tag>(), wide)));
      }
      prefetch(written + cell, kBytesAhead);
      if (patch.length - cell >= kLanes<Wide>) {
        hn::StoreU(result, to_tag, written + cell);
      } else {
        store_first(result, to_tag, written + cell, patch.length - cell);
      }
    }
  }
}

template <class Float>
Rearrangements rearrangements_of(ElementType index) {
  using Extra = hwy::MakeSigned<Float>;
  return {{to_lanes<Float>, to_rows<Float>},
          index == ElementType::i32 ? write_indices<Extra, std::int32_t>
                                    : write_indices<Extra, std::int64_t>};
}

/// Shuffles of floats are the quickest, and change no bits.
Rearrangements choose_rearrangements(ElementType lane, ElementType index) {
  return traits(lane).bytes == sizeof(double) ? rearrangements_of<double>(index)
                                              : rearrangements_of<float>(index);
}

}  // namespace
}  // namespace poolcheck::optimized::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace poolcheck::optimized {

HWY_EXPORT(choose_rearrangements);

Rearrangements rearrangements(std::int64_t target, ElementType lane, ElementType index) {
  return entry_for(target, HWY_DISPATCH_TABLE(choose_rearrangements))(lane, index);
}

}  // namespace poolcheck::optimized
#endif
