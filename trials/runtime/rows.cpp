// Outputs of one row in the lanes. The window's rows are reduced into a scratch row, and that is
// reduced across: with clipping at the borders, and without in the interior.

#include <algorithm>
#include <vector>

#include "poolcheck/trials/runtime/arithmetic.hpp"
#include "poolcheck/trials/runtime/job.hpp"

namespace poolcheck::trials {
namespace {

class RowKernel {
 public:
  explicit RowKernel(Job& job)
      : job_(job), slips_(job.slips), axis_(job.plan.axes.back()), scratch_(axis_.input) {
    begin_ = ceil_div(axis_.pad_begin, axis_.stride);
    if (slips_.has("interior-starts-early")) begin_ = axis_.pad_begin / axis_.stride;
    const std::int64_t window = slips_.has("interior-ends-late") ? axis_.kernel : reach(axis_);
    end_ = floor_div(axis_.input + axis_.pad_begin - window, axis_.stride) + 1;
    begin_ = std::clamp<std::int64_t>(begin_, 0, axis_.output);
    end_ = std::clamp(end_, begin_, axis_.output);
  }

  void run() {
    for (plane_ = 0; plane_ < job_.planes; ++plane_) {
      for (row_ = 0; row_ < job_.windows.outputs(); row_ += axis_.output) {
        fill_scratch();
        for (std::int64_t x = 0; x < begin_; ++x) border(x);
        interior();
        for (std::int64_t x = end_; x < axis_.output; ++x) border(x);
      }
    }
  }

 private:
  static constexpr std::int64_t kLanes = 8;
  static constexpr std::int64_t kTile = 64;

  void fill_scratch() {
    const std::int64_t previous = row_ > 0 && !rows_.empty() ? rows_.front() : -1;
    job_.windows.list_rows(row_, rows_);
    const std::size_t rank = job_.plan.axes.size();
    if (slips_.has("scratch-row-reused") && rank == 2 && !rows_.empty() &&
        rows_.front() == previous)
      return;
    const bool starts_in_padding = rank > 1 && job_.windows.span(rank - 2, row_).start < 0;
    for (std::int64_t x = 0; x < axis_.input; ++x) {
      Partial& cell = scratch_[slot(x)];
      if (!slips_.has("scratch-row-stale") || !starts_in_padding) cell = {};
      reduce_down(x, cell);
    }
  }

  void reduce_down(std::int64_t x, Partial& into) const {
    for (const std::int64_t row : rows_) job_.reducer.merge(into, job_.load(plane_, row + x));
  }

  std::int64_t slot(std::int64_t x) const { return slips_.has("scratch-row-wraps") ? x % 256 : x; }

  /// Only a slip goes outside the row, where it meets the neighbouring rows.
  Partial column(std::int64_t x) const {
    if (x >= 0 && x < axis_.input) return scratch_[slot(x)];
    Partial stray;
    reduce_down(x, stray);
    return stray;
  }

  Partial reduce_across(std::int64_t first, std::int64_t taps, std::int64_t step) const {
    Partial whole;
    for (std::int64_t tap = 0; tap < taps; ++tap) {
      const std::int64_t x = first + (tap * step);
      if (slips_.has("tile-without-halo") && x / kTile != first / kTile) break;
      job_.reducer.merge(whole, column(x));
    }
    return whole;
  }

  std::int64_t start_of(std::int64_t x) const { return (x * axis_.stride) - axis_.pad_begin; }
  void store(std::int64_t x, const Partial& whole) { job_.store(plane_, row_ + x, whole); }

  void border(std::int64_t x) {
    const Span& span = job_.windows.span(job_.plan.axes.size() - 1, x);
    store(x, reduce_across(span.first, span.taps.real, axis_.dilation));
  }

  void interior() {
    if (begin_ == end_) return;
    const bool is_dense = axis_.stride == 1 && axis_.dilation == 1;
    if (job_.plan.reduction == Reduction::maximum) {
      if (is_dense && axis_.kernel >= 8) return block_maxima();
    } else if (!is_float(job_.plan.type) || slips_.has("running-float-sum")) {
      if (is_dense && axis_.kernel >= 4) return running_sums();
    }
    vectors();
  }

  void vectors() {
    const std::int64_t taps =
        slips_.has("row-taps-capped") ? std::min<std::int64_t>(axis_.kernel, 32) : axis_.kernel;
    const std::int64_t step = slips_.has("row-vector-undilated") ? 1 : axis_.dilation;
    const std::int64_t advance =
        kLanes *
        (slips_.has("row-vector-step") ? std::min<std::int64_t>(axis_.stride, 2) : axis_.stride);
    const std::int64_t count = (end_ - begin_) / kLanes;
    for (std::int64_t vector = 0; vector < count; ++vector) {
      std::int64_t first = start_of(begin_) + (vector * advance);
      if (slips_.has("row-unroll-repeats") && vector % 4 == 3) first -= advance;
      for (std::int64_t lane = 0; lane < kLanes; ++lane)
        store(begin_ + (vector * kLanes) + lane,
              reduce_across(first + (lane * axis_.stride), taps, step));
    }
    const std::int64_t tail = begin_ + (count * kLanes);
    std::int64_t left = end_ - tail;
    if (slips_.has("row-tail-dropped") && count > 0) left = 0;
    if (slips_.has("row-tail-of-seven") && count > 0 && left == 7) left = 6;
    for (std::int64_t x = tail; x < tail + left; ++x)
      store(x, reduce_across(start_of(x), taps, axis_.dilation));
  }

  void running_sums() {
    Partial sum = reduce_across(start_of(begin_), axis_.kernel - 1, 1);
    for (std::int64_t x = begin_; x < end_; ++x) {
      job_.reducer.merge(sum, column(start_of(x) + axis_.kernel - 1));
      store(x, sum);
      job_.reducer.remove(sum, column(start_of(x)));
    }
  }

  /// With the row cut into blocks as long as the kernel, a window is a suffix and a prefix.
  void block_maxima() {
    const std::int64_t block = axis_.kernel;
    std::vector<Partial> prefixes(axis_.input);
    std::vector<Partial> suffixes(axis_.input);
    for (std::int64_t x = 0; x < axis_.input; ++x) {
      bool restarts = x % block == 0;
      if (slips_.has("block-maximum-last-block") && x + block > axis_.input) restarts = false;
      if (!restarts) prefixes[x] = prefixes[x - 1];
      job_.reducer.merge(prefixes[x], column(x));
    }
    for (std::int64_t x = axis_.input; x-- > 0;) {
      suffixes[x] = column(x);
      if ((x + 1) % block != 0 && x + 1 < axis_.input)
        job_.reducer.merge(suffixes[x], suffixes[x + 1]);
    }
    for (std::int64_t x = begin_; x < end_; ++x) {
      Partial whole = suffixes[start_of(x)];
      job_.reducer.merge(whole, prefixes[start_of(x) + block - 1]);
      store(x, whole);
    }
  }

  Job& job_;
  const Slips& slips_;
  const Axis& axis_;
  std::vector<Partial> scratch_;
  std::int64_t begin_ = 0;  ///< The outputs from here to `end_` have only real taps along the row.
  std::int64_t end_ = 0;
  std::int64_t plane_ = 0;
  std::int64_t row_ = 0;  ///< The first output of the present row.
  Positions rows_;
};

}  // namespace

bool pool_rows(Job& job) {
  // Reducing downwards first would change which of several maxima wins.
  if (job.plan.indices || job.plan.axes.back().adaptive) return false;
  RowKernel(job).run();
  return true;
}

}  // namespace poolcheck::trials
