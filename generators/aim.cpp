#include "poolcheck/generators/aim.hpp"

#include <algorithm>
#include <array>
#include <utility>

namespace poolcheck {

Emphasis emphasis_of(std::int64_t ticket) {
  using enum Emphasis;
  constexpr std::array<std::pair<int, Emphasis>, 20> kShares{
      {{23, long_axis},    {21, channels},   {3, deep_channels}, {20, common_layer},
       {12, plain_layer},  {30, blocked},    {22, large_window}, {4, many_planes},
       {4, broad_plane},   {3, long_kernel}, {2, long_stride},   {2, long_dilation},
       {2, long_pad},      {2, vast_plane},  {1, vast_tensor},   {3, empty},
       {3, centred_layer}, {2, long_slide},  {2, far_tile},      {6, seams}}};
  // From the top, so that a fuzzer's zero bytes give a tiny case.
  std::int64_t first = kEmphasisTickets;
  for (const auto& [share, emphasis] : kShares) {
    first -= share;
    if (ticket >= first) return emphasis;
  }
  return none;
}

const Support& everything() {
  static const Support kEverything;
  return kEverything;
}

std::int64_t within(Draw& draw, const Sizes& sizes, std::int64_t wish, std::int64_t floor) {
  if (sizes.contains(wish)) return wish;
  // No case can be this large, and sums and products of such sizes still fit in 64 bits.
  constexpr std::int64_t kBeyondReach = std::int64_t{1} << 28;
  const std::int64_t most = std::clamp(sizes.most, floor, kBeyondReach);
  const std::int64_t least = std::min(std::max(sizes.least, floor), most);
  if (!sizes.values.empty()) {
    const auto first = std::ranges::lower_bound(sizes.values, least);
    const std::int64_t count = sizes.values.end() - first;
    return count == 0 ? least : std::min(first[draw.between(0, count - 1)], most);
  }
  // Wishes that are too small keep their spread above the least.
  const std::int64_t moved = least + std::max<std::int64_t>(wish - floor, 0);
  return moved <= most ? moved : draw.edgy(least, most);
}

std::int64_t draw_vector_length(Draw& draw) {
  const std::int64_t lanes = std::max<std::int64_t>(draw.aim().lanes, 16);
  const std::int64_t kind = draw.between(0, 99);
  if (kind < (lanes > 32 ? 20 : 36)) return draw.between(4, 36);
  if (kind < 62) return draw.between(lanes / 2, (4 * lanes) + (lanes / 2));
  if (kind < 65) return draw.between(65, 320);
  // Blocked layouts are chosen only for whole blocks.
  if (kind < 78) return 8 * draw.between(1, 6);
  const auto block = draw.weighted<std::int64_t>(
      {{24, 8}, {28, 16}, {6, 24}, {22, 32}, {6, 48}, {18, 64}, {3, 96}, {8, 128}, {8, 256}});
  const auto blocks = draw.weighted<std::int64_t>({{28, 1}, {3, 2}, {1, 4}});
  return (blocks * block) + draw.one_of<std::int64_t>({-1, 0, 0, 1, 1, 3});
}

}  // namespace poolcheck
