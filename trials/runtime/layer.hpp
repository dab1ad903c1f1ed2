#pragma once

#include <cstdint>

#include "poolcheck/core/case.hpp"
#include "poolcheck/core/plan.hpp"
#include "poolcheck/trials/slips.hpp"

namespace poolcheck::trials {

/// A pooling layer as an importer hands it over: attributes read, sizes not yet worked out.
struct Layer {
  enum class Padding { given, same_upper, same_lower };
  enum class LateWindows { keep, drop_last, drop_all };
  /// What becomes of a negative SAME total.
  enum class Surplus { clamp, halve_down, halve_toward_zero };

  Plan plan;
  bool slides = true;  ///< False for global and adaptive pools, whose sizes are in `plan` already.
  Padding padding = Padding::given;
  bool rounds_up = false;
  LateWindows late_windows = LateWindows::keep;  ///< When rounding up.
  Surplus surplus = Surplus::clamp;
  std::int64_t fewest_windows = 0;
  std::int64_t first_indexed_dimension = 0;
  bool column_major = false;
};

/// `question` is valid, and `plan` is its principal plan, which supplies the sizes of the input
/// and those attributes that need no more than parsing.
Layer import_layer(const Case& question, Plan plan, const Slips& slips);

/// Works out the pads, the output's sizes and the numbering of indices.
Plan infer_shapes(const Layer& layer, const Slips& slips);

}  // namespace poolcheck::trials
