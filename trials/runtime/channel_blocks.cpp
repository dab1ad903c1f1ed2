// Channels in the lanes, a block at a time. A window takes a pass of 9 taps, then passes of 8.

#include <algorithm>
#include <array>
#include <cmath>

#include "poolcheck/trials/runtime/arithmetic.hpp"
#include "poolcheck/trials/runtime/job.hpp"

namespace poolcheck::trials {
namespace {

constexpr std::int64_t kBlock = 8;
constexpr std::int64_t kFirstPass = 9;
constexpr std::int64_t kLaterPass = 8;

bool is_in_tail(const Job& job, std::int64_t channel) {
  return channel >= job.plan.channels / kBlock * kBlock;
}

std::int64_t source_plane(const Job& job, std::int64_t image, std::int64_t channel) {
  const Slips& slips = job.slips;
  const std::int64_t channels = job.plan.channels;
  if (slips.has("channel-tail-shifted") && channels > 32 && is_in_tail(job, channel))
    channel -= kBlock;
  if (slips.has("channel-tail-of-three") && channels > 16 && channels % 16 == 3)
    channel = std::min(channel, channels - 2);
  if (slips.has("bf16-pairs-swapped") && job.plan.type == ElementType::bf16 &&
      channel < channels / 16 * 16)
    channel += channel % 2 == 0 ? 1 : -1;
  const std::int64_t image_step =
      slips.has("blocked-batch-step") ? ceil_div(channels, kBlock) * kBlock : channels;
  return (image * image_step) + channel;
}

void reduce_in_passes(const Job& job, std::int64_t plane, bool in_tail, const Positions& taps,
                      Partial& lane) {
  const Slips& slips = job.slips;
  const std::int64_t count = std::ssize(taps);
  for (std::int64_t begin = 0, end = kFirstPass; begin < count; begin = end, end += kLaterPass) {
    if (slips.has("last-pass-dropped") && begin > kFirstPass && begin + 1 == count) break;
    if (slips.has("passes-spill-narrow") && is_float(job.plan.type))
      lane.value = round_to(job.plan.type, lane.value);
    const bool is_filled_up = slips.has("last-pass-repeats-tap") && begin > 0;
    for (std::int64_t tap = begin; tap < (is_filled_up ? end : std::min(end, count)); ++tap) {
      const Partial next = job.load(plane, taps[std::min(tap, count - 1)]);
      const bool is_maximum = job.plan.reduction == Reduction::maximum;
      if (slips.has("block-drops-nan") && is_maximum && !in_tail && std::isnan(next.value))
        continue;
      job.reducer.merge(lane, next);
    }
  }
}

void pool_pixel(Job& job, std::int64_t image, std::int64_t output, const Positions& taps) {
  const std::int64_t channels = job.plan.channels;
  std::array<Partial, kBlock> lanes;
  for (std::int64_t block = 0; block < channels; block += kBlock) {
    const bool in_tail = is_in_tail(job, block);
    if (job.slips.has("channel-tail-dropped") && in_tail && block > 0) break;
    if (!job.slips.has("channel-group-stale") || block != 64) lanes = {};
    for (std::int64_t channel = block; channel < std::min(block + kBlock, channels); ++channel) {
      Partial& lane = lanes[channel - block];
      reduce_in_passes(job, source_plane(job, image, channel), in_tail, taps, lane);
      job.store((image * channels) + channel, output, lane);
    }
  }
}

}  // namespace

bool pool_channel_blocks(Job& job) {
  if (job.plan.channels < kBlock) return false;
  Positions taps;
  for (std::int64_t output = 0; output < job.windows.outputs(); ++output) {
    job.windows.list_taps(output, taps);
    for (std::int64_t image = 0; image < job.plan.batch; ++image)
      pool_pixel(job, image, output, taps);
  }
  return true;
}

}  // namespace poolcheck::trials
