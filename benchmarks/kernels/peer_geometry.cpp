#include "peer_geometry.hpp"

#include <algorithm>

#include "contestant.hpp"

namespace poolcheck::bench {

bool is_global(const Plan& plan) {
  const auto covers_all = [](const Axis& axis) {
    return axis.output == 1 && (axis.adaptive || (axis.kernel == axis.input && axis.dilation == 1 &&
                                                  axis.pad_begin == 0));
  };
  const bool has_own_divisor =
      plan.reduction == Reduction::average && plan.divisor.count == Divisor::Count::fixed;
  return !has_own_divisor && std::ranges::all_of(plan.axes, covers_all);
}

bool is_adaptive(const Plan& plan) { return std::ranges::any_of(plan.axes, &Axis::adaptive); }

bool counts_padding(const Plan& plan) { return plan.divisor.count != Divisor::Count::real_taps; }

SlidingWindows::SlidingWindows(const Plan& plan) : axes(plan.axes) {
  for (Axis& axis : axes) {
    if (axis.adaptive) {
      if (axis.input % axis.output != 0) throw CannotRun("it has no adaptive windows");
      axis.kernel = axis.stride = axis.input / axis.output;
      axis.adaptive = false;
    }
    if (axis.pad_begin < 0) throw CannotRun("it has no negative padding");
    const std::int64_t last_tap =
        ((axis.output - 1) * axis.stride) + ((axis.kernel - 1) * axis.dilation) - axis.pad_begin;
    pad_end_with_overhang.push_back(std::max(axis.pad_end, last_tap + 1 - axis.input));
  }
  kernel = sizes_of(axes, &Axis::kernel);
  stride = sizes_of(axes, &Axis::stride);
  dilation = sizes_of(axes, &Axis::dilation);
  pad_begin = sizes_of(axes, &Axis::pad_begin);
  pad_end = sizes_of(axes, &Axis::pad_end);
}

bool SlidingWindows::is_dilated() const { return std::ranges::max(dilation) > 1; }

}  // namespace poolcheck::bench
