#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include "poolcheck/core/answer.hpp"
#include "poolcheck/core/plan.hpp"
#include "poolcheck/trials/runtime/reducer.hpp"
#include "poolcheck/trials/runtime/window_table.hpp"
#include "poolcheck/trials/slips.hpp"

namespace poolcheck::trials {

/// What the kernels work on: a plan's buffers, addressed by plane and position in either layout.
class Job {
 public:
  /// Keeps references to `planned` and `made`. The output has elements, which start as zeros.
  Job(const Plan& planned, const Tensor& input, const Slips& made);

  /// Outside the input this reads 0, so that a slip that strays is wrong and not undefined.
  Partial load(std::int64_t plane, std::int64_t position) const;
  Partial reduce(std::int64_t plane, const Positions& taps) const;

  void store(std::int64_t plane, std::int64_t output, const Partial& whole) {
    store(plane, output, whole, windows.counts(output));
  }
  void store(std::int64_t plane, std::int64_t output, const Partial& whole,
             const TapCounts& counts);
  Outputs take() { return std::move(outputs_); }

  const Plan& plan;
  const Slips& slips;
  const WindowTable windows;
  const Reducer reducer;
  const std::int64_t planes;
  const std::int64_t plane_size;

 private:
  std::int64_t offset(std::int64_t plane, std::int64_t position, std::int64_t size) const;
  std::int64_t kept_position(std::int64_t plane, std::int64_t output, const Partial& whole) const;
  std::int64_t index_of(std::int64_t plane, std::int64_t output, std::int64_t position) const;

  std::vector<Number> terms_;
  Outputs outputs_;
};

// The kernels. One that returns a bool says whether the job was its kind.
bool pool_whole_planes(Job& job);
bool pool_common_windows(Job& job);
bool pool_channel_blocks(Job& job);
bool pool_wide_windows(Job& job);
bool pool_rows(Job& job);

}  // namespace poolcheck::trials
