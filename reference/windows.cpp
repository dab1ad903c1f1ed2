#include "poolcheck/reference/windows.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "poolcheck/reference/geometry.hpp"

namespace poolcheck {
namespace {

constexpr std::int64_t kMostOutputs = std::int64_t{1} << 25;
constexpr std::int64_t kMostWork = std::int64_t{1} << 32;

}  // namespace

Windows::Run Windows::run_of(const Axis& axis, std::int64_t output) {
  if (axis.adaptive) {
    const std::int64_t first = divide(output * axis.input, axis.output, Rounding::down);
    const std::int64_t count = divide((output + 1) * axis.input, axis.output, Rounding::up) - first;
    return {first, count, count, count};
  }
  const std::int64_t start = (output * axis.stride) - axis.pad_begin;
  const auto taps_before = [&](std::int64_t position) {
    return std::clamp<std::int64_t>(divide(position - start, axis.dilation, Rounding::up), 0,
                                    axis.kernel);
  };
  const std::int64_t skipped = taps_before(0);
  const std::int64_t real = taps_before(axis.input) - skipped;
  return {real == 0 ? 0 : start + (skipped * axis.dilation), real,
          taps_before(axis.input + axis.pad_end), axis.kernel};
}

Windows::Windows(const Plan& plan) {
  if (output_count(plan) == 0) return;
  dimensions_.reserve(plan.axes.size() + 2);
  const auto add_dimension = [&](const Axis& axis, std::int64_t index_step) {
    for (Dimension& outer : dimensions_) outer.offset_step *= axis.input;
    Dimension& dimension = dimensions_.emplace_back(Dimension{{}, axis.dilation, 1, index_step});
    dimension.runs.reserve(axis.output);
    for (std::int64_t output = 0; output < axis.output; ++output)
      dimension.runs.push_back(run_of(axis, output));
  };
  const IndexNumbering none;
  const IndexNumbering& numbering = plan.indices ? *plan.indices : none;
  const Axis channels{plan.channels, plan.channels};
  if (plan.has_batch_axis) add_dimension({plan.batch, plan.batch}, numbering.batch_step);
  if (plan.layout == Layout::planar) add_dimension(channels, numbering.channel_step);
  for (std::size_t i = 0; i < plan.axes.size(); ++i)
    add_dimension(plan.axes[i], plan.indices ? numbering.axis_steps[i] : 0);
  if (plan.layout == Layout::channels_last) add_dimension(channels, numbering.channel_step);
}

const Window& Windows::at(const Shape& coordinates) {
  Tap first{0, 0};
  std::size_t count = 1;
  window_.padded_taps = window_.all_taps = 1;
  for (std::size_t i = 0; i < dimensions_.size(); ++i) {
    const Dimension& dimension = dimensions_[i];
    const Run& run = dimension.runs[coordinates[i]];
    first.offset += run.first * dimension.offset_step;
    first.index += run.first * dimension.index_step;
    count *= run.real;
    window_.padded_taps *= run.padded;
    window_.all_taps *= run.all;
  }
  std::vector<Tap>& taps = window_.taps;
  taps.resize(count);
  if (count == 0) return window_;

  // Each dimension, the innermost first, repeats the taps listed so far at its further positions.
  taps.front() = first;
  std::size_t listed = 1;
  for (std::size_t i = dimensions_.size(); listed < count;) {
    const Dimension& dimension = dimensions_[--i];
    const std::size_t inner = listed;
    for (const std::size_t end = inner * dimension.runs[coordinates[i]].real; listed < end;
         ++listed) {
      const Tap& before = taps[listed - inner];
      taps[listed] = {before.offset + (dimension.dilation * dimension.offset_step),
                      before.index + (dimension.dilation * dimension.index_step)};
    }
  }
  return window_;
}

double work_of(const Plan& plan) {
  auto work = static_cast<double>(output_count(plan));
  for (const Axis& axis : plan.axes) {
    const std::int64_t taps =
        axis.adaptive ? (axis.input / std::max<std::int64_t>(axis.output, 1)) + 2 : axis.kernel;
    work *= static_cast<double>(std::min(taps, std::max<std::int64_t>(axis.input, 1)));
  }
  return work;
}

std::optional<std::string> beyond_limits(const Plan& plan) {
  if (output_count(plan) > kMostOutputs) {
    return fmt::format("an output of shape {} is past the limit of {} elements",
                       to_string(output_shape(plan)), kMostOutputs);
  }
  if (work_of(plan) > static_cast<double>(kMostWork)) {
    return fmt::format("the case is past the limit of {} taps over all its windows", kMostWork);
  }
  return std::nullopt;
}

}  // namespace poolcheck
