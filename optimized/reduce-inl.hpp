// The three ways to walk a pass, for any accumulator. Highway includes this once for each target.
//
// An accumulator A reduces one window in each lane, and has:
//   A::Lane, A::Tag, A::kHasExtras
//   A::identity()             the value that changes no result
//   A::start()                an accumulator that has seen no tap
//   take(values, indices)     adds the next tap
//   value                     the result so far
// and with extras, in which case A::Tag has as many lanes as ExtraTag:
//   merge(values, extras, indices)   adds the next tap when that is a result of an earlier pass
//   extra                            the rest of the result

#if defined(POOLCHECK_OPTIMIZED_REDUCE_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef POOLCHECK_OPTIMIZED_REDUCE_INL
#undef POOLCHECK_OPTIMIZED_REDUCE_INL
#else
#define POOLCHECK_OPTIMIZED_REDUCE_INL
#endif

#include "poolcheck/optimized/dispatch.hpp"

#include <hwy/highway.h>

#include "poolcheck/optimized/kernels.hpp"

HWY_BEFORE_NAMESPACE();
namespace poolcheck::optimized::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

using ExtraTag = hn::ScalableTag<std::int64_t>;
using Extras = hn::Vec<ExtraTag>;

template <class Tag>
constexpr auto kLaneCount = static_cast<std::int64_t>(hn::MaxLanes(Tag()));

static_assert(2 * sizeof(std::int64_t) * kLaneCount<ExtraTag> <= kSlackBytes);

template <class A>
HWY_INLINE void store(const A& accumulator, Cells to, std::int64_t cell) {
  hn::StoreU(accumulator.value, typename A::Tag(), static_cast<A::Lane*>(to.values) + cell);
  if constexpr (A::kHasExtras) hn::StoreU(accumulator.extra, ExtraTag(), to.extras + cell);
}

template <class A>
HWY_INLINE void take_cells(A& accumulator, Source from, std::int64_t cell, std::int64_t index) {
  const auto values = hn::LoadU(typename A::Tag(), static_cast<const A::Lane*>(from.values) + cell);
  const Extras indices = hn::Set(ExtraTag(), index);
  if constexpr (A::kHasExtras) {
    if (from.extras != nullptr) {
      accumulator.merge(values, hn::LoadU(ExtraTag(), from.extras + cell), indices);
      return;
    }
  }
  accumulator.take(values, indices);
}

/// Pass::Lanes::columns
template <class A>
void reduce_columns(const Pass& pass, std::int64_t rows, Source from, Cells to) {
  const std::int64_t width = pass.width;
  const std::int64_t dilation = pass.dilation;
  const std::int64_t index_step = pass.index_step;
  std::int64_t output_cell = 0;
  for (std::int64_t row = 0; row < rows; ++row) {
    const std::int64_t row_cell = row * pass.input * width;
    for (const Window window : pass.windows) {
      for (std::int64_t column = 0; column < width; column += kLaneCount<typename A::Tag>) {
        A accumulator = A::start();
        for (std::int64_t tap = 0; tap < window.count; ++tap) {
          const std::int64_t position = window.first + (tap * dilation);
          take_cells(accumulator, from, row_cell + (position * width) + column,
                     position * index_step);
        }
        store(accumulator, to, output_cell + column);
      }
      output_cell += width;
    }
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

/// Each tap of the group is shuffled out of two adjacent vectors, which is cheaper than a gather.
template <class A>
HWY_INLINE A reduce_group(const Pass& pass, const Shuffles::Group& group,
                          const typename A::Lane* row) {
  using Tag = A::Tag;
  using Integer = hwy::MakeSigned<typename A::Lane>;
  constexpr std::int64_t kLanes = kLaneCount<Tag>;
  const Tag tag;
  const hn::RebindToSigned<Tag> integers;
  const Shuffles& shuffles = pass.shuffles;

  const auto offsets = load_entries(integers, &shuffles.offsets[group.first_output]);
  const auto counts = load_entries(integers, &shuffles.counts[group.first_output]);
  const auto last_lane = hn::Set(integers, Integer{kLanes - 1});
  const auto shuffle = hn::IndicesFromVec(tag, hn::And(offsets, last_lane));
  const auto in_second = hn::RebindMask(tag, hn::Gt(offsets, last_lane));

  const Extras index_step = hn::Set(ExtraTag(), pass.dilation * pass.index_step);
  Extras indices = hn::Zero(ExtraTag());
  if (!shuffles.first_indices.empty()) {
    indices = hn::LoadU(ExtraTag(), &shuffles.first_indices[group.first_output]);
  }

  A accumulator = A::start();
  for (std::int64_t tap = 0; tap < group.most_taps; ++tap) {
    const auto* origin = row + group.origin + (tap * pass.dilation);
    const auto first = hn::TableLookupLanes(hn::LoadU(tag, origin), shuffle);
    const auto second = hn::TableLookupLanes(hn::LoadU(tag, origin + kLanes), shuffle);
    const auto is_real = hn::Gt(counts, hn::Set(integers, static_cast<Integer>(tap)));
    accumulator.take(hn::IfThenElse(hn::RebindMask(tag, is_real),
                                    hn::IfThenElse(in_second, second, first), A::identity()),
                     indices);
    indices = hn::Add(indices, index_step);
  }
  return accumulator;
}

/// Pass::Lanes::windows
template <class A>
void reduce_windows(const Pass& pass, std::int64_t rows, Source from, Cells to) {
  const auto* values = static_cast<const A::Lane*>(from.values);
  for (std::int64_t row = 0; row < rows; ++row) {
    for (const Shuffles::Group& group : pass.shuffles.groups) {
      store(reduce_group<A>(pass, group, values + (row * pass.input)), to,
            (row * pass.output) + group.first_output);
    }
  }
}

/// The first half of Pass::Lanes::taps: folds a row into one vector, with no regard for order.
template <class A>
HWY_INLINE A fold_row(const typename A::Lane* row, std::int64_t length) {
  constexpr std::int64_t kLanes = kLaneCount<typename A::Tag>;
  const typename A::Tag tag;
  const Extras no_indices = hn::Zero(ExtraTag());
  A accumulator = A::start();
  std::int64_t tap = 0;
  for (; tap + kLanes < length; tap += kLanes) {
    accumulator.take(hn::LoadU(tag, row + tap), no_indices);
  }
  const auto is_real = hn::FirstN(tag, static_cast<std::size_t>(length - tap));
  accumulator.take(hn::IfThenElse(is_real, hn::LoadU(tag, row + tap), A::identity()), no_indices);
  return accumulator;
}

template <class A>
Reductions reductions_of(Reduce taps) {
  return {reduce_columns<A>, reduce_windows<A>, taps, kLaneCount<typename A::Tag>};
}

}  // namespace poolcheck::optimized::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
