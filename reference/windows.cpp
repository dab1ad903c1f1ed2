#include "poolcheck/reference/windows.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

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
  if (element_count(output_shape(plan)) == 0) return;
  const auto add_dimension = [&](const Axis& axis, std::int64_t index_step) {
    for (Dimension& outer : dimensions_) outer.offset_step *= axis.input;
    Dimension& dimension = dimensions_.emplace_back(Dimension{{}, axis.dilation, 1, index_step});
    dimension.runs.reserve(axis.output);
    for (std::int64_t output = 0; output < axis.output; ++output)
      dimension.runs.push_back(run_of(axis, output));
  };
  const IndexNumbering numbering =
      plan.indices.value_or(IndexNumbering{.axis_steps = Shape(plan.axes.size())});
  const Axis channels{plan.channels, plan.channels};
  if (plan.has_batch_axis) add_dimension({plan.batch, plan.batch}, numbering.batch_step);
  if (plan.layout == Layout::planar) add_dimension(channels, numbering.channel_step);
  for (std::size_t i = 0; i < plan.axes.size(); ++i)
    add_dimension(plan.axes[i], numbering.axis_steps[i]);
  if (plan.layout == Layout::channels_last) add_dimension(channels, numbering.channel_step);
}

const Window& Windows::at(const Shape& coordinates) {
  window_.taps.assign(1, Tap{0, 0});
  window_.padded_taps = window_.all_taps = 1;
  for (std::size_t i = 0; i < dimensions_.size(); ++i) {
    const Run& run = dimensions_[i].runs[coordinates[i]];
    window_.padded_taps *= run.padded;
    window_.all_taps *= run.all;
    // Known before any tap is listed, since the other axes of an empty input can be of any length.
    if (run.real == 0) window_.taps.clear();
  }
  for (std::size_t i = 0; i < dimensions_.size(); ++i) {
    const Dimension& dimension = dimensions_[i];
    const Run& run = dimension.runs[coordinates[i]];
    std::swap(window_.taps, outer_taps_);
    window_.taps.clear();
    for (const Tap& outer : outer_taps_) {
      for (std::int64_t tap = 0; tap < run.real; ++tap) {
        const std::int64_t position = run.first + (tap * dimension.dilation);
        window_.taps.push_back({outer.offset + (position * dimension.offset_step),
                                outer.index + (position * dimension.index_step)});
      }
    }
  }
  return window_;
}

double work_of(const Plan& plan) {
  auto work = static_cast<double>(element_count(output_shape(plan)).value());
  for (const Axis& axis : plan.axes) {
    const std::int64_t taps =
        axis.adaptive ? (axis.input / std::max<std::int64_t>(axis.output, 1)) + 2 : axis.kernel;
    work *= static_cast<double>(std::min(taps, std::max<std::int64_t>(axis.input, 1)));
  }
  return work;
}

std::optional<std::string> beyond_limits(const Plan& plan) {
  const Shape shape = output_shape(plan);
  if (element_count(shape) > kMostOutputs) {
    return fmt::format("an output of shape {} is past the limit of {} elements", to_string(shape),
                       kMostOutputs);
  }
  if (work_of(plan) > static_cast<double>(kMostWork)) {
    return fmt::format("the case is past the limit of {} taps over all its windows", kMostWork);
  }
  return std::nullopt;
}

}  // namespace poolcheck
