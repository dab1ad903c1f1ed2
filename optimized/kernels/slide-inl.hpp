// The kernel for Slide.

#if defined(POOLCHECK_OPTIMIZED_SLIDE_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef POOLCHECK_OPTIMIZED_SLIDE_INL
#undef POOLCHECK_OPTIMIZED_SLIDE_INL
#else
#define POOLCHECK_OPTIMIZED_SLIDE_INL
#endif

#include "poolcheck/optimized/kernels/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace poolcheck::optimized::HWY_NAMESPACE {

/// The windows of one vector, with its masks in registers. `Taps` is 0 where only the table knows
/// it.
template <class Op, int Taps>
class SlidingWindows {
  using Lane = Op::Lane;
  using Tag = Op::Tag;

 public:
  HWY_INLINE SlidingWindows(const Slide& slide, const std::uint16_t* masks)
      : bits_(masks),
        taps_(slide.taps),
        tap_step_(slide.tap_step()),
        tap_index_step_(slide.dimension.dilation * slide.dimension.index_step) {
    POOLCHECK_UNROLL
    for (int tap = 0; tap < Taps; ++tap) masks_[tap] = mask_of(Tag(), masks + tap);
  }

  HWY_INLINE Op reduce(const Lane* from) const {
    if constexpr (Taps > 0) return tree<0, Taps>(from);
    Op result = tap_at(from, 0);
    for (std::int64_t tap = 1; tap < taps_; ++tap) result = Op::combine(result, tap_at(from, tap));
    return result;
  }

 private:
  /// A chain would make each step wait for the last.
  template <int First, int Count>
  HWY_INLINE Op tree(const Lane* from) const {
    if constexpr (Count <= 1) {
      return tap_at(from, First);
    } else {
      return Op::combine(tree<First, Count / 2>(from),
                         tree<First + (Count / 2), Count - (Count / 2)>(from));
    }
  }

  HWY_INLINE Op tap_at(const Lane* from, std::int64_t tap) const {
    return only_in(Taps > 0 ? masks_[tap] : mask_of(Tag(), bits_ + tap),
                   tap_of<Op>(hn::LoadU(Tag(), from + (tap * tap_step_)), tap * tap_index_step_));
  }

  const std::uint16_t* bits_;
  std::int64_t taps_;
  std::int64_t tap_step_;
  std::int64_t tap_index_step_;
  std::array<hn::Mask<Tag>, std::max(Taps, 1)> masks_{};
};

/// Takes one vector's masks at a time down all the rows.
template <class Op, int Taps>
HWY_NOINLINE void slide_rows(const Slide& slide, const Rows& rows) {
  using Lane = Op::Lane;
  constexpr std::int64_t kLanes = kLaneCount<typename Op::Tag>;
  using Whole = WholeVectors<1, kLanes>;
  const Dimension& dimension = slide.dimension;
  const auto* const from = static_cast<const Lane*>(rows.from.values);
  const Cells to = rows.to;
  const std::int64_t start = dimension.start_of(dimension.windows.front()) * slide.width;
  const std::int64_t from_step = slide.rows * rows.from_cells;
  const std::int64_t to_step = slide.rows * rows.to_cells;
  const std::int64_t end = rows.count * rows.to_cells;
  // Each vector jumps through the rows, but what comes next is fetched in order.
  std::int64_t ahead = rows.input_ahead;
  const std::int64_t pace = ahead == 0 ? 0 : kLanes * sizeof(Lane);

  // The last first, so that what it has too much is overwritten by those of the next row.
  const std::int64_t last = (to_step - 1) / kLanes;
  for (std::int64_t turn = 0; turn <= last; ++turn) {
    const std::int64_t vector = turn == 0 ? last : turn - 1;
    const SlidingWindows<Op, Taps> windows(slide, &slide.masks[vector * slide.taps]);
    std::int64_t first = start + (vector * kLanes);
    for (std::int64_t cell = vector * kLanes; cell < end; cell += to_step, first += from_step) {
      prefetch(from, ahead);
      ahead += pace;
      Op result = windows.reduce(from + first);
      if constexpr (Op::kHasExtras) {
        if (!slide.indices.empty()) {
          result = Op::moved(
              result, load_entries(typename Op::ExtraTag(), &slide.indices[vector * kLanes]));
        }
      }
      Results<Op, Whole>{{result}}.store(Whole(), to, cell);
    }
  }
}

template <class Op>
void reduce_slide(const Slide& slide, const Rows& rows) {
  if constexpr (kIsUnrolled<Op>) {
    if (slide.taps == 3) return slide_rows<Op, 3>(slide, rows);
    if (slide.taps == 5) return slide_rows<Op, 5>(slide, rows);
  }
  slide_rows<Op, 0>(slide, rows);
}

}  // namespace poolcheck::optimized::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
