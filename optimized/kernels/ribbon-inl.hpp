// The kernel for Ribbon.

#if defined(POOLCHECK_OPTIMIZED_RIBBON_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef POOLCHECK_OPTIMIZED_RIBBON_INL
#undef POOLCHECK_OPTIMIZED_RIBBON_INL
#else
#define POOLCHECK_OPTIMIZED_RIBBON_INL
#endif

#include <algorithm>
#include <array>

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
#if HWY_ARCH_X86 && HWY_TARGET > HWY_AVX3
    // Its blends look only at the sign.
    const auto signs = hn::ShiftLeftSame(real_taps, static_cast<int>(31 - bit));
    return {{hn::IfNegativeThenElse(hn::BitCast(FloatTag(), signs), combined.value, kept.value)}};
#else
    const auto is_real = hn::TestBit(real_taps, hn::Set(BitsTag(), 1 << bit));
    return {{hn::IfThenElse(hn::RebindMask(FloatTag(), is_real), combined.value, kept.value)}};
#endif
  }

  hn::Vec<BitsTag> real_taps;
  std::int64_t place;
};

/// Walks a ribbon's tables a vector at a time. It holds copies, which no store can change.
class RibbonReader {
 public:
  HWY_INLINE RibbonReader(const Ribbon& ribbon, std::int64_t cell)
      : places_(ribbon.places.data()),
        real_taps_(ribbon.real_taps.data()),
        divisors_(ribbon.divisors.empty() ? nullptr : ribbon.divisors.data()),
        reciprocals_(ribbon.divisors.data() + (ribbon.divisors.size() / 2)),
        divisor_bits_(ribbon.has_one_divisor ? 0 : -1),
        plane_cells_(std::ssize(ribbon.places)),
        cell_((cell + plane_cells_) % plane_cells_) {}

  HWY_INLINE RibbonVector next() {
    const std::int64_t place = places_[cell_];
    cell_ += kLaneCount<FloatTag>;
    cell_ -= cell_ >= plane_cells_ ? plane_cells_ : 0;
    return {hn::LoadU(BitsTag(), real_taps_ + place), place};
  }

  template <class Op>
  HWY_INLINE Floats finished(Op result, const RibbonVector& vector) const {
    if (!Op::kDivides || divisors_ == nullptr) return result.value;
    const std::int64_t place = vector.place & divisor_bits_;
    return quotient(result.value, hn::LoadU(FloatTag(), divisors_ + place),
                    hn::LoadU(FloatTag(), reciprocals_ + place));
  }

 private:
  const std::uint16_t* places_;
  const std::int32_t* real_taps_;
  const float* divisors_;
  const float* reciprocals_;
  std::int64_t divisor_bits_;
  std::int64_t plane_cells_;
  std::int64_t cell_;
};

/// Stores each vector a few turns late. A load waits for an earlier store to the same offset in any
/// page, and tensors tend to start at the same offset.
class LateStores {
  static constexpr std::int64_t kLanes = kLaneCount<FloatTag>;
  static constexpr int kTurns = 3;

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
  RibbonReader reader(ribbon, stretch.first);
  const std::int64_t side = ribbon.side_taps;
  const std::int64_t row_count = std::ssize(ribbon.rows);
  for (std::int64_t cell = stretch.first; cell < stretch.end; cell += kLaneCount<FloatTag>) {
    const RibbonVector vector = reader.next();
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
  }
  return true;
}

/// Reduces down the rows once for each vector, and shifts the taps out of three such columns.
/// `Side` is 0 where only the table knows the window. Otherwise that is a dense square, whose
/// middle row is real.
template <class Op, int Side>
class RibbonWindows {
  static constexpr std::int64_t kLanes = kLaneCount<FloatTag>;

 public:
  HWY_INLINE RibbonWindows(const Ribbon& ribbon, const float* from)
      : side_(ribbon.side_taps), row_count_(std::ssize(ribbon.rows)), tap_step_(ribbon.tap_step) {
    for (std::int64_t row = 0; row < row_count(); ++row) rows_[row] = from + ribbon.rows[row];
  }

  HWY_INLINE Op column_at(std::int64_t cell, const RibbonVector& vector) const {
    const auto row_at = [&](std::int64_t row)
                            HWY_ATTR { return Op{{hn::LoadU(FloatTag(), rows_[row] + cell)}}; };
    prefetch(rows_[row_count() - 1] + cell, kBytesAhead);
    Op column = Side > 0 ? row_at(Side) : Op::identity();
    POOLCHECK_UNROLL
    for (int row = Side - 1; row >= 0; --row)
      column = vector.where(row, Op::combine(row_at(row), column), column);
    const auto add_row = [&](std::int64_t row) HWY_ATTR {
      column = vector.where(row, Op::combine(column, row_at(row)), column);
    };
    POOLCHECK_UNROLL
    for (int row = Side + 1; row <= 2 * Side; ++row) add_row(row);
    for (std::int64_t row = 0; Side == 0 && row < row_count_; ++row) add_row(row);
    return column;
  }

  HWY_INLINE Op across(const std::array<Op, 3>& columns, const RibbonVector& vector) const {
    Op result = columns[1];
    if constexpr (Side > 0) result = with_taps<1>(result, columns, vector, 1);
    if constexpr (Side > 1) result = with_taps<2>(result, columns, vector, 2);
    for (std::int64_t tap = 1; Side == 0 && tap <= side_; ++tap)
      result = with_taps<0>(result, columns, vector, tap);
    return result;
  }

 private:
  HWY_INLINE std::int64_t row_count() const { return Side > 0 ? (2 * Side) + 1 : row_count_; }

  /// Adds those that lie `tap` to the left and right. `Tap` is the same, or 0 if unknown.
  template <int Tap>
  HWY_INLINE Op with_taps(Op result, const std::array<Op, 3>& columns, const RibbonVector& vector,
                          std::int64_t tap) const {
    const std::int64_t centre = row_count() + (Side > 0 ? Side : side_);
    const std::int64_t lanes = tap * tap_step_;
    const Op left{{shifted<(kLanes - Tap) % kLanes>(columns[0].value, columns[1].value, kLanes - lanes)}};
    const Op right{{shifted<Tap>(columns[1].value, columns[2].value, lanes)}};
    result = vector.where(centre - tap, Op::combine(left, result), result);
    return vector.where(centre + tap, Op::combine(result, right), result);
  }

  std::int64_t side_;
  std::int64_t row_count_;
  std::int64_t tap_step_;
  std::array<const float*, Ribbon::kMostRows> rows_{};
};

/// Returns false if the order of the taps may have mattered.
template <class Op, int Side>
HWY_NOINLINE HWY_FLATTEN bool stretch_columns_first(const Ribbon& ribbon, Stretch stretch) {
  constexpr std::int64_t kLanes = kLaneCount<FloatTag>;
  const RibbonWindows<Op, Side> windows(ribbon, stretch.from);
  RibbonReader reader(ribbon, stretch.first - kLanes);
  LateStores stores(stretch);
  OrderWatch<Op> watch;
  std::array<Op, 3> columns{};
  RibbonVector next{};
  const auto advance_to = [&](std::int64_t cell) HWY_ATTR {
    next = reader.next();
    columns = {columns[1], columns[2], windows.column_at(cell, next)};
    watch.see(columns[2]);
  };
  advance_to(stretch.first - kLanes);
  advance_to(stretch.first);
  for (std::int64_t cell = stretch.first; cell < stretch.end; cell += kLanes) {
    const RibbonVector vector = next;
    advance_to(cell + kLanes);
    prefetch(stretch.to + cell, kBytesAhead);
    stores.put(reader.finished(windows.across(columns, vector), vector), cell);
  }
  stores.flush(stretch.end);
  return watch.was_right();
}

template <class Op>
HWY_INLINE auto stretch_kernel(const Ribbon& ribbon) {
  if constexpr (kIsUnrolled<Op>) {
    if (ribbon.has_real_centre && ribbon.tap_step == 1 && std::ssize(ribbon.rows) == (2 * ribbon.side_taps) + 1) {
      if (ribbon.side_taps == 1) return stretch_columns_first<Op, 1>;
      if (ribbon.side_taps == 2) return stretch_columns_first<Op, 2>;
    }
  }
  if constexpr (kLaneCount<FloatTag> >= Ribbon::kMostSideCells) return stretch_columns_first<Op, 0>;
  return stretch_in_order<Op>;
}

template <class Op>
void reduce_ribbon(const Ribbon& ribbon, const Rows& rows) {
  constexpr std::int64_t kLanes = kLaneCount<FloatTag>;
  const auto kernel = stretch_kernel<Op>(ribbon);
  const std::int64_t planes = rows.from_cells == rows.to_cells ? rows.count : 1;
  const std::int64_t cells = planes * rows.to_cells;
  for (std::int64_t plane = 0; plane < rows.count; plane += planes) {
    const float* const from = static_cast<const float*>(rows.from.values) + (plane * rows.from_cells);
    float* const to = static_cast<float*>(rows.to.values) + (plane * rows.to_cells);
    const auto reduce = [&](std::int64_t first, std::int64_t end) {
      const Stretch stretch{from, to, first, end};
      if (!kernel(ribbon, stretch)) stretch_in_order<Op>(ribbon, stretch);
    };
    // A store across two cache lines is slow, so only the first and the last may be one.
    const auto first = static_cast<std::int64_t>(-reinterpret_cast<std::uintptr_t>(to) / sizeof(float) % kLanes);
    const std::int64_t end = cells - ((cells - first) % kLanes);
    if (first > 0) reduce(0, kLanes);
    if (first < end) reduce(first, end);
    if (end < cells) reduce(cells - kLanes, cells);
  }
}

}  // namespace poolcheck::optimized::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
