#pragma once

#include <cstdint>
#include <limits>
#include <vector>

#include "poolcheck/core/plan.hpp"
#include "poolcheck/optimized/windows.hpp"

namespace poolcheck::optimized {

/// The index of a window with no real tap. It stays negative whatever valid index is added to it.
inline constexpr std::int64_t kNoIndex = std::numeric_limits<std::int64_t>::min();

/// Both layouts as planes of spatial positions with `width` adjacent elements at each: a planar
/// tensor has a plane of width 1 for each channel, a channels-last one a plane for each image.
struct Planes {
  explicit Planes(const Plan& plan);

  std::int64_t per_image;
  std::int64_t count;
  std::int64_t width;
  std::int64_t inputs = 1;   ///< Positions in an input plane.
  std::int64_t outputs = 1;  ///< Positions in an output plane.
};

/// Lets one vector hold neighbouring windows of a row, whatever their stride and lengths.
struct Shuffles {
  /// Consecutive windows whose first taps lie within two vectors of `origin`.
  struct Group {
    std::int64_t first_output;
    std::int64_t origin;
    std::int64_t most_taps;
  };
  std::vector<Group> groups;
  // One entry for each window, then a vector's worth of padding.
  std::vector<std::int32_t> offsets;  ///< Of the first tap from its group's origin.
  std::vector<std::int32_t> counts;
  std::vector<std::int64_t> first_indices;  ///< Empty unless indices are wanted.
};

/// Reduces one axis: `rows` x `input` x `width` cells of each plane to `rows` x `output` x `width`.
struct Pass {
  /// What the lanes of a vector hold.
  enum class Lanes {
    columns,  ///< Adjacent cells of the width, which all have the same window.
    windows,  ///< Neighbouring windows, in a first pass of width 1.
    taps      ///< Taps of the one window that covers a whole row, in a first pass of width 1.
  };

  Lanes lanes = Lanes::columns;
  std::int64_t rows = 1;
  std::int64_t input = 1;
  std::int64_t output = 1;
  std::int64_t width = 1;
  std::int64_t dilation = 1;
  std::int64_t index_step = 0;
  std::vector<Window> windows;
  Shuffles shuffles;  ///< For Lanes::windows.
};

/// The passes of a valid plan that has some output. The innermost axis comes first, which makes
/// ties fall in row-major order.
std::vector<Pass> make_passes(const Plan& plan);

/// Fills the shuffles of a pass of Lanes::windows, for vectors of `lane_count` lanes.
void make_shuffles(Pass& pass, std::int64_t lane_count, bool with_indices);

}  // namespace poolcheck::optimized
