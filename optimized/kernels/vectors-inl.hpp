// What all kernels do with vectors. Highway includes this and its like once for each target.

#if defined(POOLCHECK_OPTIMIZED_VECTORS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef POOLCHECK_OPTIMIZED_VECTORS_INL
#undef POOLCHECK_OPTIMIZED_VECTORS_INL
#else
#define POOLCHECK_OPTIMIZED_VECTORS_INL
#endif

#include "poolcheck/optimized/kernels/dispatch.hpp"

#include <hwy/highway.h>

#include <algorithm>
#include <array>
#include <cstring>

#include "poolcheck/optimized/kernels/kernels.hpp"

// Arrays of vectors stay in registers only if the loops over them are unrolled.
#define POOLCHECK_UNROLL _Pragma("GCC unroll 16")

HWY_BEFORE_NAMESPACE();
namespace poolcheck::optimized::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

template <class Tag>
constexpr auto kLaneCount = static_cast<std::int64_t>(hn::MaxLanes(Tag()));

static_assert(kLaneCount<hn::ScalableTag<float>> <= kMostLanes);

inline constexpr bool kHasMaskRegisters = HWY_TARGET <= HWY_AVX3;
/// AVX2, AVX-512 or NEON, rather than a fallback for old processors.
inline constexpr bool kIsModern =
    HWY_TARGET <= HWY_AVX2 || (HWY_ARCH_ARM && HWY_TARGET <= HWY_NEON);

/// Not inlined, as compilers expand a short copy of unknown length into much code.
[[maybe_unused]] static HWY_NOINLINE void copy_bytes(const void* from, void* to,
                                                     std::size_t bytes) {
  std::memcpy(to, from, bytes);
}

/// Elsewhere Highway's partial loads and stores are long, or missing.
template <class Tag>
constexpr bool kHasPartialAccess =
    (HWY_MAJOR > 1 || HWY_MINOR > 0) &&
    (kHasMaskRegisters || HWY_ARCH_ARM || (kIsModern && sizeof(hn::TFromD<Tag>) >= 4));

/// Zeros from lane `count` on, where it touches no memory.
template <class Tag>
HWY_INLINE hn::Vec<Tag> load_first(Tag tag, const hn::TFromD<Tag>* from, std::int64_t count) {
  if constexpr (kHasPartialAccess<Tag>) {
    return LoadN(tag, from, static_cast<std::size_t>(count));
  } else {
    std::array<hn::TFromD<Tag>, kLaneCount<Tag>> lanes{};
    copy_bytes(from, lanes.data(), count * sizeof(*from));
    return hn::LoadU(tag, lanes.data());
  }
}

template <class Tag>
HWY_INLINE void store_first(hn::Vec<Tag> vector, Tag tag, hn::TFromD<Tag>* to, std::int64_t count) {
  if constexpr (kHasPartialAccess<Tag>) {
    StoreN(vector, tag, to, static_cast<std::size_t>(count));
  } else {
    std::array<hn::TFromD<Tag>, kLaneCount<Tag>> lanes{};
    hn::StoreU(vector, tag, lanes.data());
    copy_bytes(lanes.data(), to, count * sizeof(*to));
  }
}

/// A block of adjacent cells in whole vectors, of which the last may overlap the one before.
template <int Count, std::int64_t Lanes>
struct WholeVectors {
  static constexpr int kCount = Count;

  HWY_INLINE std::int64_t offset(int vector) const {
    return vector == Count - 1 ? last : vector * Lanes;
  }
  template <class Tag>
  HWY_INLINE hn::Vec<Tag> load(Tag tag, const hn::TFromD<Tag>* from, int vector) const {
    return hn::LoadU(tag, from + offset(vector));
  }
  template <class Tag>
  HWY_INLINE void store(hn::Vec<Tag> values, Tag tag, hn::TFromD<Tag>* to, int vector) const {
    hn::StoreU(values, tag, to + offset(vector));
  }

  std::int64_t last = (Count - 1) * Lanes;
};

/// A block of one vector from each of `Count` rows.
template <int Count>
struct StackedVectors {
  static constexpr int kCount = Count;

  template <class Tag>
  HWY_INLINE hn::Vec<Tag> load(Tag tag, const hn::TFromD<Tag>* from, int vector) const {
    return hn::LoadU(tag, from + (vector * from_cells));
  }
  template <class Tag>
  HWY_INLINE void store(hn::Vec<Tag> values, Tag tag, hn::TFromD<Tag>* to, int vector) const {
    hn::StoreU(values, tag, to + (vector * to_cells));
  }

  std::int64_t from_cells;
  std::int64_t to_cells;
};

/// The same, of half a vector from each. Unlike a masked load, that touches no further cache line.
template <int Count>
struct StackedHalves {
  static constexpr int kCount = Count;

  template <class Tag>
  HWY_INLINE hn::Vec<Tag> load(Tag tag, const hn::TFromD<Tag>* from, int vector) const {
    return ZeroExtendVector(tag, hn::LoadU(hn::Half<Tag>(), from + (vector * from_cells)));
  }
  template <class Tag>
  HWY_INLINE void store(hn::Vec<Tag> values, Tag /*tag*/, hn::TFromD<Tag>* to, int vector) const {
    hn::StoreU(LowerHalf(hn::Half<Tag>(), values), hn::Half<Tag>(), to + (vector * to_cells));
  }

  std::int64_t from_cells;
  std::int64_t to_cells;
};

/// A block of at most one vector.
struct PartVector {
  static constexpr int kCount = 1;

  template <class Tag>
  HWY_INLINE hn::Vec<Tag> load(Tag tag, const hn::TFromD<Tag>* from, int /*vector*/) const {
    return load_first(tag, from, cells);
  }
  template <class Tag>
  HWY_INLINE void store(hn::Vec<Tag> values, Tag tag, hn::TFromD<Tag>* to, int /*vector*/) const {
    store_first(values, tag, to, cells);
  }

  std::int64_t cells;
};

/// Calls `visit(block, first_cell)` with blocks of up to `Most` vectors that cover the cells from
/// `first` to `end`. Blocks overlap each other only if `may_repeat`.
template <int Most, std::int64_t Lanes, class Visit>
HWY_INLINE void for_blocks(std::int64_t first, std::int64_t end, bool may_repeat,
                           const Visit& visit) {
  std::int64_t cell = first;
  if constexpr (Most > 2) {
    for (; end - cell > (Most - 1) * Lanes; cell += Most * Lanes) {
      visit(WholeVectors<Most, Lanes>{std::min((Most - 1) * Lanes, end - cell - Lanes)}, cell);
    }
  }
  if constexpr (Most > 1) {
    // Without mask registers, a partial vector costs more than doing some cells again.
    const bool steps_back = !kHasMaskRegisters && may_repeat && end - first > Lanes;
    for (; end - cell > (steps_back ? 0 : Lanes); cell += 2 * Lanes) {
      cell = std::min(cell, end - Lanes - 1);
      visit(WholeVectors<2, Lanes>{std::min(Lanes, end - cell - Lanes)}, cell);
    }
  } else {
    for (; end - cell >= Lanes; cell += Lanes) visit(WholeVectors<1, Lanes>(), cell);
  }
  if (cell < end) visit(PartVector{end - cell}, cell);
}

}  // namespace poolcheck::optimized::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
