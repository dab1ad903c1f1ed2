#include <algorithm>
#include <numeric>
#include <vector>

#include "poolcheck/trials/runtime/arithmetic.hpp"
#include "poolcheck/trials/runtime/layer.hpp"

namespace poolcheck::trials {
namespace {

void size_same(Axis& axis, const Layer& layer, const Slips& slips) {
  axis.output = ceil_div(axis.input, axis.stride);
  if (slips.has("same-size-rounded-down")) axis.output = axis.input / axis.stride;
  const std::int64_t window = slips.has("same-ignores-dilation") ? axis.kernel : reach(axis);
  std::int64_t total = ((axis.output - 1) * axis.stride) + window - axis.input;
  if (slips.has("same-ignores-stride")) total = window - 1;
  if (layer.surplus == Layer::Surplus::clamp && !slips.has("same-padding-negative"))
    total = std::max<std::int64_t>(total, 0);
  const std::int64_t half =
      layer.surplus == Layer::Surplus::halve_down ? floor_div(total, 2) : total / 2;
  axis.pad_begin = layer.padding == Layer::Padding::same_upper ? half : total - half;
  axis.pad_end = std::max<std::int64_t>(total - axis.pad_begin, 0);
}

void size_padded(Axis& axis, const Layer& layer, const Slips& slips) {
  const std::int64_t window =
      slips.has("extent-kernel-times-dilation") ? axis.kernel * axis.dilation : reach(axis);
  std::int64_t room = axis.input + axis.pad_begin + axis.pad_end - window;
  if (layer.rounds_up) room += axis.stride - (slips.has("ceil-adds-to-exact-fit") ? 0 : 1);
  const std::int64_t steps =
      slips.has("negative-room-truncated") ? room / axis.stride : floor_div(room, axis.stride);
  axis.output = std::max(steps + 1, layer.fewest_windows);
}

void drop_late_windows(Axis& axis, const Layer& layer, const Slips& slips) {
  if (layer.late_windows == Layer::LateWindows::keep) return;
  if (!layer.rounds_up && !slips.has("late-window-dropped-under-floor")) return;
  std::int64_t end = axis.input + (slips.has("late-test-without-pad") ? 0 : axis.pad_begin);
  if (slips.has("late-window-at-edge-kept")) ++end;
  const std::int64_t timely = ceil_div(end, axis.stride);
  if (axis.output <= timely) return;
  axis.output = layer.late_windows == Layer::LateWindows::drop_all ? timely : axis.output - 1;
}

void number_indices(Plan& plan, const Layer& layer, const Slips& slips) {
  std::vector<std::size_t> fastest_first(plan.axes.size());
  std::iota(fastest_first.rbegin(), fastest_first.rend(), 0);
  if (layer.column_major) {
    const bool swaps_two = slips.has("column-major-last-two") && plan.axes.size() > 2;
    std::reverse(fastest_first.begin(),
                 swaps_two ? fastest_first.begin() + 2 : fastest_first.end());
  }
  const auto counts = [&](std::size_t dimension) {
    return static_cast<std::int64_t>(dimension) >= layer.first_indexed_dimension;
  };
  IndexNumbering& numbering = *plan.indices;
  std::int64_t step = 1;
  for (const std::size_t axis : fastest_first) {
    numbering.axis_steps[axis] = counts(axis + 2) ? step : 0;
    step *= plan.axes[axis].input;
  }
  numbering.channel_step = counts(1) ? step : 0;
  numbering.batch_step = counts(0) ? step * plan.channels : 0;
}

}  // namespace

Plan infer_shapes(const Layer& layer, const Slips& slips) {
  Plan plan = layer.plan;
  if (plan.indices) number_indices(plan, layer, slips);
  if (!layer.slides) return plan;
  for (Axis& axis : plan.axes) {
    if (layer.padding != Layer::Padding::given) {
      size_same(axis, layer, slips);
      continue;
    }
    size_padded(axis, layer, slips);
    if (slips.has("late-window-last-axis-only") && &axis != &plan.axes.back()) continue;
    drop_late_windows(axis, layer, slips);
  }
  return plan;
}

}  // namespace poolcheck::trials
