#include "poolcheck/optimized/pass.hpp"

#include <algorithm>
#include <utility>

#include "poolcheck/optimized/int128.hpp"

namespace poolcheck::optimized {
namespace {

Pass pass_over(const Axis& axis, std::int64_t index_step) {
  Pass pass{.input = axis.input, .output = axis.output, .index_step = index_step};
  // No window has two real taps if the dilation spans the input, and a huge one would overflow.
  pass.dilation = axis.dilation < axis.input ? axis.dilation : 0;
  pass.windows.reserve(axis.output);
  for (std::int64_t output = 0; output < axis.output; ++output) {
    pass.windows.push_back(real_taps(axis, output));
  }
  return pass;
}

bool is_global(const Pass& pass) {
  return pass.output == 1 && pass.input > 0 && pass.windows.front().count == pass.input;
}

/// Two adjacent global axes are one long axis, if their indices run on from one to the other.
bool absorb(Pass& inner, const Pass& outer) {
  if (!is_global(inner) || !is_global(outer) ||
      outer.index_step != Int128{inner.index_step} * inner.input) {
    return false;
  }
  inner.input *= outer.input;
  inner.dilation = 1;
  inner.windows.front().count = inner.input;
  return true;
}

/// Adds a group that starts at window `begin`, and returns the first window left out of it.
std::int64_t add_group(Shuffles& shuffles, const Pass& pass, std::int64_t begin,
                       std::int64_t lane_count) {
  std::int64_t lowest = pass.input;
  std::int64_t highest = 0;
  std::int64_t most_taps = 0;
  std::int64_t end = begin;
  for (; end < std::min(pass.output, begin + lane_count); ++end) {
    const auto [first, count] = pass.windows[end];
    if (count == 0) continue;
    if (std::max(highest, first) - std::min(lowest, first) >= 2 * lane_count) break;
    lowest = std::min(lowest, first);
    highest = std::max(highest, first);
    most_taps = std::max(most_taps, count);
  }
  shuffles.groups.push_back({begin, lowest, most_taps});
  for (std::int64_t output = begin; output < end; ++output) {
    const auto [first, count] = pass.windows[output];
    if (count == 0) continue;
    shuffles.offsets[output] = static_cast<std::int32_t>(first - lowest);
    shuffles.counts[output] = static_cast<std::int32_t>(count);
    if (!shuffles.first_indices.empty()) shuffles.first_indices[output] = first * pass.index_step;
  }
  return end;
}

std::vector<Pass> passes_over_axes(const Plan& plan) {
  std::vector<Pass> passes;
  passes.reserve(plan.axes.size());
  for (std::size_t axis = plan.axes.size(); axis-- > 0;) {
    Pass pass = pass_over(plan.axes[axis], plan.indices ? plan.indices->axis_steps[axis] : 0);
    if (passes.empty() || !absorb(passes.back(), pass)) passes.push_back(std::move(pass));
  }
  return passes;
}

}  // namespace

Planes::Planes(const Plan& plan)
    : per_image(plan.layout == Layout::planar ? plan.channels : 1),
      count(plan.batch * per_image),
      width(plan.layout == Layout::planar ? 1 : plan.channels) {
  for (const Axis& axis : plan.axes) {
    inputs *= axis.input;
    outputs *= axis.output;
  }
}

std::vector<Pass> make_passes(const Plan& plan) {
  const Planes planes(plan);
  if (planes.inputs == 0) {
    // Every window is empty, and the other axes may be far too long to walk.
    Pass pass = pass_over({.input = 0, .output = planes.outputs}, 0);
    pass.width = planes.width;
    return {pass};
  }

  std::vector<Pass> passes = passes_over_axes(plan);
  std::int64_t rows = planes.inputs;
  std::int64_t width = planes.width;
  for (Pass& pass : passes) {
    rows /= pass.input;
    pass.rows = rows;
    pass.width = width;
    width *= pass.output;
  }

  Pass& first = passes.front();
  if (first.width == 1 && is_global(first)) {
    first.lanes = Pass::Lanes::taps;
  } else if (first.width == 1 && std::in_range<std::int32_t>(first.input)) {
    first.lanes = Pass::Lanes::windows;
  }
  return passes;
}

void make_shuffles(Pass& pass, std::int64_t lane_count, bool with_indices) {
  Shuffles& shuffles = pass.shuffles;
  shuffles.groups.clear();
  shuffles.groups.reserve(pass.output);
  shuffles.offsets.assign(pass.output + lane_count, 0);
  shuffles.counts.assign(pass.output + lane_count, 0);
  if (with_indices) shuffles.first_indices.assign(pass.output + lane_count, kNoIndex);
  for (std::int64_t output = 0; output < pass.output;) {
    output = add_group(shuffles, pass, output, lane_count);
  }
}

}  // namespace poolcheck::optimized
