#include <algorithm>
#include <limits>

#include "poolcheck/optimized/planning/int128.hpp"
#include "poolcheck/optimized/planning/pass.hpp"

namespace poolcheck::optimized {

std::int64_t short_taps(const Dimension& dimension, std::int64_t width) {
  // Bounds the slack around the scratch memory.
  constexpr std::int64_t kMostReach = 1024;
  const std::int64_t taps = dimension.padded_taps();
  if (taps > ShortWindows::kMostTaps) return 0;
  const Int128 extent = Int128{taps} * dimension.dilation;
  if (extent * width > kMostReach) return 0;
  const Int128 greatest_index = (dimension.input + extent) * dimension.index_step;
  return greatest_index <= std::numeric_limits<std::int32_t>::max() ? taps : 0;
}

Slide make_slide(const Dimension& dimension, std::int64_t width, std::int64_t most_rows) {
  Slide slide{{dimension, width, short_taps(dimension, width)}};
  // Otherwise a row's windows do not run on into the next one's.
  if (dimension.output() != dimension.input) return slide;
  const auto leaves_a_tenth_idle = [](std::int64_t cells) {
    const std::int64_t idle = (kMostLanes - (cells % kMostLanes)) % kMostLanes;
    return 10 * idle > cells + idle;
  };
  while (slide.rows < most_rows && leaves_a_tenth_idle(slide.rows * dimension.input * width)) {
    ++slide.rows;
  }
  return slide;
}

void fit_to_vectors(Slide& slide, std::int64_t lane_count) {
  const Dimension& dimension = slide.dimension;
  const std::int64_t vectors =
      1 + (((slide.rows * dimension.output() * slide.width) - 1) / lane_count);
  slide.lane_count = lane_count;
  slide.masks.assign(vectors * slide.taps, 0);
  slide.indices.assign(dimension.index_step == 0 ? 0 : vectors * lane_count, 0);
  std::int64_t cell = 0;
  std::int64_t lane = 0;
  std::uint16_t* masks = slide.masks.data();
  for (std::int64_t row = 0; row < slide.rows; ++row) {
    for (const Window& window : dimension.windows) {
      for (std::int64_t column = 0; column < slide.width; ++column, ++cell) {
        for (std::int64_t tap = 0; tap < window.count; ++tap)
          masks[window.skipped + tap] |= 1U << lane;
        if (dimension.index_step != 0) {
          slide.indices[cell] =
              static_cast<std::int32_t>(dimension.start_of(window) * dimension.index_step);
        }
        if (++lane < lane_count) continue;
        lane = 0;
        masks += slide.taps;
      }
    }
  }
}

}  // namespace poolcheck::optimized
