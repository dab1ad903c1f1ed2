#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "poolcheck/core/plan.hpp"

namespace poolcheck {

/// A tap that lands on the input.
struct Tap {
  std::int64_t offset;  ///< Of the element in the input's data.
  std::int64_t index;   ///< Of the element in the plan's numbering; 0 if it has none.
};

struct Window {
  std::vector<Tap> taps;     ///< The real taps, in row-major order.
  std::int64_t padded_taps;  ///< How many taps are real or padding.
  std::int64_t all_taps;
};

/// Lists the taps of a plan's windows.
class Windows {
 public:
  explicit Windows(const Plan& plan);

  /// The window of the output element at `coordinates`. Valid until the next call.
  const Window& at(const Shape& coordinates);

 private:
  /// One window along one dimension.
  struct Run {
    std::int64_t first = 0;  ///< The position of the first real tap.
    std::int64_t real = 1;
    std::int64_t padded = 1;
    std::int64_t all = 1;
  };

  /// Batch and channel are dimensions too, whose windows hold one element.
  struct Dimension {
    std::vector<Run> runs;
    std::int64_t dilation = 1;
    std::int64_t offset_step = 0;
    std::int64_t index_step = 0;
  };

  static Run run_of(const Axis& axis, std::int64_t output);

  std::vector<Dimension> dimensions_;
  Window window_{};
};

/// Says why, if the plan has more outputs or taps than can be listed in reasonable time and memory.
std::optional<std::string> beyond_limits(const Plan& plan);

/// Outputs times taps, from above: the work of a naive implementation that skips padding.
double work_of(const Plan& plan);

}  // namespace poolcheck
