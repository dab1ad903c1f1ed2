// The kernel for Ribbon.

#if defined(POOLCHECK_OPTIMIZED_RIBBON_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef POOLCHECK_OPTIMIZED_RIBBON_INL
#undef POOLCHECK_OPTIMIZED_RIBBON_INL
#else
#define POOLCHECK_OPTIMIZED_RIBBON_INL
#endif

#include <algorithm>
#include <array>
#include <utility>

#include "poolcheck/optimized/kernels/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace poolcheck::optimized::HWY_NAMESPACE {

/// Whole vectors of output, from cell `first` to cell `end` of some planes.
struct Stretch {
  const float* from;
  float* to;
  std::int64_t first;
  std::int64_t end;
};

/// What a ribbon's tables say about one vector.
struct RibbonVector {
  /// `combined` in the lanes where a row or tap is real, and `kept` in the others. Testing a bit
  /// takes less time than loading a mask.
  template <class Op>
  HWY_INLINE Op where(std::int64_t bit, Op combined, Op kept) const {
#if HWY_TARGET == HWY_AVX2 || HWY_TARGET == HWY_SSE4
    // Their blends look only at the sign.
    const auto signs = hn::ShiftLeftSame(real_taps, static_cast<int>(31 - bit));
    return {{hn::IfNegativeThenElse(hn::BitCast(FloatTag(), signs), combined.value, kept.value)}};
#else
    const auto is_real = hn::TestBit(real_taps, hn::Set(BitsTag(), 1 << bit));
    return {{hn::IfThenElse(hn::RebindMask(FloatTag(), is_real), combined.value, kept.value)}};
#endif
  }

  hn::Vec<BitsTag> real_taps;
  std::int64_t place;
  bool has_all_rows;
};

/// Walks a ribbon's tables a vector at a time. It holds copies, which no store can change.
class RibbonReader {
 public:
  HWY_INLINE explicit RibbonReader(const Ribbon& ribbon)
      : one_divisor_(Divisors<float>::all(ribbon.one_divisor.value_or(1))),
        places_(ribbon.places.data()),
        real_taps_(ribbon.real_taps.data()),
        divisors_(ribbon.divisors.data()),
        divisor_count_(std::ssize(ribbon.divisors) / 3),
        plane_cells_(std::ssize(ribbon.places)),
        has_one_divisor_(ribbon.one_divisor.has_value()) {}

  /// Calls `visit(cell, vector)` for each vector from cell `first` to `end`.
  template <class Visit>
  HWY_INLINE void walk(std::int64_t first, std::int64_t end, const Visit& visit) const {
    std::int64_t cell = first;
    // The cell before the first lies in the plane before.
    for (std::int64_t plane = ((first + plane_cells_) / plane_cells_ - 1) * plane_cells_;
         cell < end; plane += plane_cells_) {
      for (const std::int64_t stop = std::min(end, plane + plane_cells_); cell < stop;
           cell += kLaneCount<FloatTag>) {
        const Ribbon::Place place = places_[cell - plane];
        visit(cell, RibbonVector{hn::LoadU(BitsTag(), real_taps_ + place.cell), place.cell,
                                 place.has_all_rows});
      }
    }
  }

  template <class Op>
  HWY_INLINE Floats finished(Op result, const RibbonVector& vector) const {
    if constexpr (Op::kDivides) {
      if (has_one_divisor_) return one_divisor_.divide(result.value);
      if (divisor_count_ > 0)
        return Divisors<float>::load(divisors_ + vector.place, divisor_count_).divide(result.value);
    }
    return result.value;
  }

 private:
  Divisors<float> one_divisor_;
  const Ribbon::Place* places_;
  const std::int32_t* real_taps_;
  const float* divisors_;
  std::int64_t divisor_count_;
  std::int64_t plane_cells_;
  bool has_one_divisor_;
};

/// Stores each vector two turns late. A load waits for an earlier store to the same offset in any
/// page, and tensors tend to start at the same offset.
class LateStores {
  static constexpr std::int64_t kLanes = kLaneCount<FloatTag>;
  static constexpr int kTurns = 2;

 public:
  HWY_INLINE explicit LateStores(Stretch stretch) : to_(stretch.to), first_(stretch.first) {}

  HWY_INLINE void put(Floats values, std::int64_t cell) {
    // The first turns have nothing to store, and are overwritten.
    hn::StoreU(waiting_.front(), FloatTag(), to_ + std::max(cell - (kTurns * kLanes), first_));
    POOLCHECK_UNROLL
    for (int at = 1; at < kTurns; ++at) waiting_[at - 1] = waiting_[at];
    waiting_.back() = values;
  }

  HWY_INLINE void flush(std::int64_t end) {
    POOLCHECK_UNROLL
    for (int turn = 0; turn < kTurns; ++turn) put(waiting_.back(), end + (turn * kLanes));
  }

 private:
  float* to_;
  std::int64_t first_;
  std::array<Floats, kTurns> waiting_{};
};

/// Loads each tap, in row-major order.
template <class Op>
HWY_NOINLINE bool stretch_in_order(const Ribbon& ribbon, Stretch stretch) {
  const RibbonReader reader(ribbon);
  const std::int64_t side = ribbon.side_taps;
  const std::int64_t row_count = std::ssize(ribbon.rows);
  reader.walk(stretch.first, stretch.end, [&](std::int64_t cell, RibbonVector vector) HWY_ATTR {
    Op result = Op::identity();
    for (std::int64_t row = 0; row < row_count; ++row) {
      const float* const centre = stretch.from + cell + ribbon.rows[row];
      Op in_row = Op::identity();
      for (std::int64_t tap = -side; tap <= side; ++tap) {
        const Op values{{hn::LoadU(FloatTag(), centre + (tap * ribbon.tap_step))}};
        in_row = vector.where(row_count + side + tap, Op::combine(in_row, values), in_row);
      }
      result = vector.where(row, Op::combine(result, in_row), result);
    }
    hn::StoreU(reader.finished(result, vector), FloatTag(), stretch.to + cell);
  });
  return true;
}

/// A window's rows above and taps to the left of its centre, which is real. Both are 0 where only
/// the table knows them.
struct RibbonShape {
  int above = 0;
  int left = 0;
  bool has_adjacent_taps = false;
};

/// Reduces down the rows once for each vector, and shifts the taps out of three such columns.
template <class Op, RibbonShape Shape>
class RibbonWindows {
  static constexpr std::int64_t kLanes = kLaneCount<FloatTag>;
  static constexpr bool kIsKnown = Shape.left > 0;

 public:
  HWY_INLINE RibbonWindows(const Ribbon& ribbon, const float* from)
      : side_(ribbon.side_taps), row_count_(std::ssize(ribbon.rows)), tap_step_(ribbon.tap_step) {
    for (std::int64_t row = 0; row < row_count(); ++row) rows_[row] = from + ribbon.rows[row];
  }

  HWY_INLINE Op column_at(std::int64_t cell, const RibbonVector& vector) const {
    const auto row_at = [&](std::int64_t row)
                            HWY_ATTR { return Op{{hn::LoadU(FloatTag(), rows_[row] + cell)}}; };
    if (kIsKnown && vector.has_all_rows) return rows_from<0, (2 * Shape.above) + 1>(cell);
    Op column = kIsKnown ? row_at(Shape.above) : Op::identity();
    POOLCHECK_UNROLL
    for (int row = Shape.above - 1; row >= 0; --row)
      column = vector.where(row, Op::combine(row_at(row), column), column);
    const auto add_row = [&](std::int64_t row) HWY_ATTR {
      column = vector.where(row, Op::combine(column, row_at(row)), column);
    };
    POOLCHECK_UNROLL
    for (int row = Shape.above + 1; row <= 2 * Shape.above; ++row) add_row(row);
    for (std::int64_t row = 0; !kIsKnown && row < row_count_; ++row) add_row(row);
    return column;
  }

  HWY_INLINE Op across(const std::array<Op, 3>& columns, const RibbonVector& vector) const {
    Op result = columns[1];
    if constexpr (Shape.left >= 1) result = with_taps<1>(result, columns, vector, 1);
    if constexpr (Shape.left >= 2) result = with_taps<2>(result, columns, vector, 2);
    if constexpr (Shape.left >= 3) result = with_taps<3>(result, columns, vector, 3);
    for (std::int64_t tap = 1; !kIsKnown && tap <= side_; ++tap)
      result = with_taps<0>(result, columns, vector, tap);
    return result;
  }

 private:
  HWY_INLINE std::int64_t row_count() const {
    return kIsKnown ? (2 * Shape.above) + 1 : row_count_;
  }

  template <int First, int Count>
  HWY_INLINE Op rows_from(std::int64_t cell) const {
    if constexpr (Count == 1) {
      return {{hn::LoadU(FloatTag(), rows_[First] + cell)}};
    } else {
      return Op::combine(rows_from<First, Count / 2>(cell),
                         rows_from<First + (Count / 2), Count - (Count / 2)>(cell));
    }
  }

  /// Adds those that lie `tap` to the left and right. `Tap` is the same, or 0 if unknown.
  template <int Tap>
  HWY_INLINE Op with_taps(Op result, const std::array<Op, 3>& columns, const RibbonVector& vector,
                          std::int64_t tap) const {
    constexpr int kAside = Shape.has_adjacent_taps ? Tap : 0;
    const std::int64_t aside = tap * tap_step_;
    const std::int64_t centre = row_count() + (kIsKnown ? Shape.left : side_);
    const auto [before, middle, after] = columns;
    const Op left{
        {shifted<(kLanes - kAside) % kLanes>(before.value, middle.value, kLanes - aside)}};
    const Op right{{shifted<kAside>(middle.value, after.value, aside)}};
    result = vector.where(centre - tap, Op::combine(left, result), result);
    return vector.where(centre + tap, Op::combine(result, right), result);
  }

  std::int64_t side_;
  std::int64_t row_count_;
  std::int64_t tap_step_;
  std::array<const float*, Ribbon::kMostRows> rows_{};
};

/// Returns false if the order of the taps may have mattered.
template <class Op, RibbonShape Shape>
HWY_NOINLINE HWY_FLATTEN bool stretch_columns_first(const Ribbon& ribbon, Stretch stretch) {
  constexpr std::int64_t kLanes = kLaneCount<FloatTag>;
  const RibbonWindows<Op, Shape> windows(ribbon, stretch.from);
  const RibbonReader reader(ribbon);
  LateStores stores(stretch);
  OrderWatch<Op> watch;
  std::array<Op, 3> columns{};
  RibbonVector middle{};
  const auto advance = [&](std::int64_t cell, RibbonVector vector) HWY_ATTR {
    columns = {columns[1], columns[2], windows.column_at(cell, vector)};
    watch.see(columns[2]);
    return std::exchange(middle, vector);
  };
  reader.walk(stretch.first - kLanes, stretch.first + kLanes, advance);
  reader.walk(stretch.first + kLanes, stretch.end + kLanes,
              [&](std::int64_t cell, RibbonVector after) HWY_ATTR {
                const RibbonVector vector = advance(cell, after);
                prefetch(stretch.to + cell, kBytesAhead);
                stores.put(reader.finished(windows.across(columns, vector), vector), cell - kLanes);
              });
  stores.flush(stretch.end);
  return watch.was_right();
}

using StretchKernel = bool (*)(const Ribbon& ribbon, Stretch stretch);

template <class Op, RibbonShape... Shapes>
HWY_INLINE StretchKernel kernel_among(const Ribbon& ribbon) {
  const auto fits = [&](RibbonShape shape) {
    return ribbon.has_real_centre && std::ssize(ribbon.rows) == (2 * shape.above) + 1 &&
           ribbon.side_taps == shape.left && (ribbon.tap_step == 1) == shape.has_adjacent_taps;
  };
  StretchKernel kernel = stretch_columns_first<Op, RibbonShape{}>;
  ((kernel = fits(Shapes) ? stretch_columns_first<Op, Shapes> : kernel), ...);
  return kernel;
}

template <class Op>
HWY_INLINE StretchKernel stretch_kernel(const Ribbon& ribbon) {
  using Shape = RibbonShape;
  if constexpr (kLaneCount<FloatTag> < Ribbon::kMostSideCells) {
    return stretch_in_order<Op>;
  } else if constexpr (kIsUnrolled<Op>) {
    // Squares of 3, 5 and 7, a cube of 3, and a dilated square of 3.
    return kernel_among<Op, Shape{1, 1, true}, Shape{2, 2, true}, Shape{3, 3, true},
                        Shape{4, 1, true}, Shape{1, 1, false}>(ribbon);
  } else {
    return kernel_among<Op, Shape{1, 1, true}>(ribbon);
  }
}

template <class Op>
void reduce_ribbon(const Ribbon& ribbon, const Rows& rows) {
  constexpr std::int64_t kLanes = kLaneCount<FloatTag>;
  const auto kernel = stretch_kernel<Op>(ribbon);
  const std::int64_t planes = rows.from_cells == rows.to_cells ? rows.count : 1;
  const std::int64_t cells = planes * rows.to_cells;
  for (std::int64_t plane = 0; plane < rows.count; plane += planes) {
    const float* const from =
        static_cast<const float*>(rows.from.values) + (plane * rows.from_cells);
    float* const to = static_cast<float*>(rows.to.values) + (plane * rows.to_cells);
    const auto reduce = [&](std::int64_t first, std::int64_t end) {
      const Stretch stretch{from, to, first, end};
      if (!kernel(ribbon, stretch)) stretch_in_order<Op>(ribbon, stretch);
    };
    // A store across two cache lines is slow, so only the first and the last may be one.
    const auto first =
        static_cast<std::int64_t>(-reinterpret_cast<std::uintptr_t>(to) / sizeof(float) % kLanes);
    const std::int64_t end = cells - ((cells - first) % kLanes);
    if (first > 0) reduce(0, kLanes);
    if (first < end) reduce(first, end);
    if (end < cells) reduce(cells - kLanes, cells);
  }
}

}  // namespace poolcheck::optimized::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
