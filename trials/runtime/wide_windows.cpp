// Fast paths for dense, unpadded windows of 32 taps or more along the first axis. Each works in
// blocks, and its slips are at their seams.

#include <algorithm>
#include <vector>

#include "poolcheck/trials/runtime/job.hpp"

namespace poolcheck::trials {
namespace {

constexpr std::int64_t kLeastTaps = 32;

bool is_dense_and_unpadded(const Axis& axis) {
  return !axis.adaptive && axis.stride == 1 && axis.dilation == 1 && axis.pad_begin == 0 &&
         axis.output + axis.kernel - 1 == axis.input;
}

/// With the row cut into blocks as long as the kernel, a window is a suffix and a prefix.
void running_maximum(Job& job, std::int64_t plane) {
  constexpr std::int64_t kTile = 256;
  constexpr std::int64_t kBuffer = 512;
  const Axis& axis = job.plan.axes[0];
  const std::int64_t block = axis.kernel;
  std::vector<Partial> prefixes(axis.input);
  std::vector<Partial> suffixes(axis.input + 1);
  for (std::int64_t x = 0; x < axis.input; ++x) {
    if (x % block != 0) {
      prefixes[x] = prefixes[x - 1];
    } else if (job.slips.has("seam-prefix-stale") && x >= 2 * block) {
      prefixes[x] = job.load(plane, x - block);
    }
    job.reducer.merge(prefixes[x], job.load(plane, x));
  }
  for (std::int64_t x = axis.input; x-- > 0;) {
    if (!job.slips.has("seam-suffix-short") || (x + 1) % kTile != 0)
      suffixes[x] = job.load(plane, x);
    if ((x + 1) % block != 0) job.reducer.merge(suffixes[x], suffixes[x + 1]);
  }
  for (std::int64_t x = 0; x < axis.output; ++x) {
    const std::int64_t last = x + block - 1;
    const bool is_stale = job.slips.has("seam-halo-stale") && x < kBuffer && last >= kBuffer;
    Partial whole = suffixes[x];
    job.reducer.merge(whole, prefixes[is_stale ? last - block : last]);
    job.store(plane, x, whole);
  }
}

/// Stands for a running sum that starts afresh for each run of windows. It adds up each window by
/// itself, as subtracting would not stay within the bounds.
void running_average(Job& job, std::int64_t plane) {
  constexpr std::int64_t kRun = 256;
  const Axis& axis = job.plan.axes[0];
  for (std::int64_t x = 0; x < axis.output; ++x) {
    const bool is_short = job.slips.has("seam-sum-restarts-short") && x > 0 && x % kRun == 0;
    Partial sum;
    for (std::int64_t tap = 0; tap < axis.kernel - (is_short ? 1 : 0); ++tap)
      job.reducer.merge(sum, job.load(plane, x + tap));
    job.store(plane, x, sum);
  }
}

/// The maxima of the latest rows are kept in a ring.
void ring_maximum(Job& job, std::int64_t plane) {
  constexpr std::int64_t kRing = 128;
  const Axis& down = job.plan.axes[0];
  const Axis& across = job.plan.axes[1];
  std::vector<Partial> rows(down.input);
  for (std::int64_t x = 0; x < across.output; ++x) {
    for (std::int64_t y = 0; y < down.input; ++y) {
      rows[y] = {};
      for (std::int64_t tap = 0; tap < across.kernel; ++tap)
        job.reducer.merge(rows[y], job.load(plane, (y * across.input) + x + tap));
    }
    for (std::int64_t y = 0; y < down.output; ++y) {
      Partial whole;
      for (std::int64_t row = y; row < y + down.kernel; ++row) {
        if (job.slips.has("seam-ring-overwritten") && row > y && row % kRing == 0) continue;
        job.reducer.merge(whole, rows[row]);
      }
      job.store(plane, (y * across.output) + x, whole);
    }
  }
}

}  // namespace

bool pool_wide_windows(Job& job) {
  const Plan& plan = job.plan;
  if (plan.indices || plan.axes[0].kernel < kLeastTaps ||
      !std::ranges::all_of(plan.axes, is_dense_and_unpadded))
    return false;
  const bool is_maximum = plan.reduction == Reduction::maximum;
  void (*kernel)(Job&, std::int64_t) = nullptr;
  if (plan.axes.size() == 1 && plan.type == ElementType::f32) {
    if (is_maximum) kernel = running_maximum;
    if (plan.reduction == Reduction::average) kernel = running_average;
  }
  if (plan.axes.size() == 2 && is_maximum) kernel = ring_maximum;
  if (kernel == nullptr) return false;
  for (std::int64_t plane = 0; plane < job.planes; ++plane) kernel(job, plane);
  return true;
}

}  // namespace poolcheck::trials
