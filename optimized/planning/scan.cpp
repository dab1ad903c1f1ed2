#include <algorithm>
#include <numeric>

#include "poolcheck/optimized/planning/pass.hpp"

namespace poolcheck::optimized {

Scan make_scan(const Dimension& dimension, Spacing spacing) {
  const std::int64_t dilation = dimension.dilation;
  Scan scan{.width = spacing.width,
            .tap_step = dilation * spacing.from,
            .tap_index_step = dilation * dimension.index_step};

  // Dilated windows share taps only within a residue class. In each, starts and ends both rise.
  std::vector<std::int64_t> order(dimension.windows.size());
  std::iota(order.begin(), order.end(), 0);
  if (dilation > 1) {
    std::ranges::stable_sort(
        order, {}, [&](std::int64_t output) { return dimension.windows[output].first % dilation; });
  }

  scan.entries.reserve(order.size());
  std::int64_t pivot = -1;
  for (const std::int64_t output : order) {
    const Window& window = dimension.windows[output];
    const bool joins =
        window.count > 0 && window.first <= pivot && (pivot - window.first) % dilation == 0;
    if (!joins) {
      // The last tap, which leaves the most for later windows to share.
      pivot = window.first + (std::max<std::int64_t>(window.count - 1, 0) * dilation);
      scan.groups.push_back(
          {pivot * spacing.from, pivot * dimension.index_step, std::ssize(scan.entries), 0});
    }
    const std::int64_t before = (pivot - window.first) / dilation;
    scan.entries.push_back({output * spacing.to, before, window.count - before});
    scan.most_entries = std::max(scan.most_entries, ++scan.groups.back().entry_count);
  }
  return scan;
}

}  // namespace poolcheck::optimized
