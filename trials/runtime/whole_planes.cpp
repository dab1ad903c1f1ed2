// One window over each plane: chunks, each summed in four vectors of accumulators.

#include <algorithm>
#include <array>

#include "poolcheck/trials/runtime/job.hpp"

namespace poolcheck::trials {
namespace {

Partial reduce_chunk(const Job& job, std::int64_t plane, std::int64_t begin, std::int64_t end) {
  constexpr std::int64_t kLanes = 8;
  const Slips& slips = job.slips;
  const bool is_maximum = job.plan.reduction == Reduction::maximum;
  std::array<Partial, 4 * kLanes> accumulators;
  const std::int64_t tail = end - ((end - begin) % kLanes);
  for (std::int64_t at = begin; at < tail; ++at)
    job.reducer.merge(accumulators[(at - begin) % accumulators.size()], job.load(plane, at));

  Partial whole;
  const std::int64_t merged = (slips.has("global-fourth-vector-lost") ? 3 : 4) * kLanes;
  for (std::int64_t lane = 0; lane < merged; ++lane) job.reducer.merge(whole, accumulators[lane]);
  for (std::int64_t at = tail; at < end; ++at) job.reducer.merge(whole, job.load(plane, at));
  if (tail == begin || tail == end) return whole;
  for (std::int64_t masked = end; masked < tail + kLanes; ++masked) {
    if (slips.has("global-tail-zero-filled")) job.reducer.merge(whole, {0, masked});
    if (slips.has("global-tail-multiplied") && !is_maximum)
      job.reducer.merge(whole, {job.load(plane, masked).value * 0});
  }
  return whole;
}

}  // namespace

bool pool_whole_planes(Job& job) {
  constexpr std::int64_t kChunk = 4096;
  const std::vector<Axis>& axes = job.plan.axes;
  const auto is_whole = [&](const Axis& axis) {
    return axis.output == 1 && axis.kernel == axis.input && axis.dilation == 1 &&
           (axis.pad_begin == 0 || job.slips.has("global-despite-padding"));
  };
  if (job.plan.indices || !std::ranges::all_of(axes, is_whole)) return false;

  std::int64_t size = job.plane_size;
  if (job.slips.has("global-7x7-short") && axes.size() == 2 && axes[0].input == 7 && size == 49)
    size = 48;
  for (std::int64_t plane = 0; plane < job.planes; ++plane) {
    Partial whole;
    for (std::int64_t begin = 0; begin < size; begin += kChunk) {
      if (job.slips.has("global-chunk-overwrites")) whole = {};
      job.reducer.merge(whole, reduce_chunk(job, plane, begin, std::min(begin + kChunk, size)));
    }
    job.store(plane, 0, whole);
  }
  return true;
}

}  // namespace poolcheck::trials
