#include "poolcheck/optimized/planning/windows.hpp"

#include <algorithm>

#include "poolcheck/optimized/planning/int128.hpp"

namespace poolcheck::optimized {
namespace {

std::int64_t start_of(const Axis& axis, std::int64_t output) {
  return static_cast<std::int64_t>((Int128{output} * axis.stride) - axis.pad_begin);
}

/// How many taps of the window at `start` lie below `limit`.
std::int64_t taps_below(const Axis& axis, std::int64_t start, std::int64_t limit) {
  if (start >= limit) return 0;
  const std::int64_t room = limit - start;
  // Division is slow enough to show in the set-up time of a small pool.
  return std::min(axis.kernel, axis.dilation == 1 ? room : ((room - 1) / axis.dilation) + 1);
}

Window adaptive_taps(const Axis& axis, std::int64_t output) {
  const Int128 scaled = Int128{output} * axis.input;
  const auto first = static_cast<std::int64_t>(scaled / axis.output);
  const auto last = static_cast<std::int64_t>((scaled + axis.input - 1) / axis.output);
  return {first, last - first + 1};
}

Window real_taps(const Axis& axis, std::int64_t output) {
  if (axis.adaptive) return adaptive_taps(axis, output);
  const std::int64_t start = start_of(axis, output);
  const std::int64_t skipped = taps_below(axis, start, 0);
  const std::int64_t count = taps_below(axis, start, axis.input) - skipped;
  return count == 0 ? Window{} : Window{start + (skipped * axis.dilation), count, skipped};
}

Window window_of(const Plan& plan, const Axis& axis, std::int64_t output) {
  Window window = real_taps(axis, output);
  const Divisor::Count kind = plan.divisor.count;
  if (plan.reduction != Reduction::average || kind == Divisor::Count::fixed) return window;
  if (axis.adaptive || kind == Divisor::Count::real_taps) {
    window.divisor = window.count;
  } else if (kind == Divisor::Count::all_taps) {
    window.divisor = axis.kernel;
  } else {
    window.divisor = taps_below(axis, start_of(axis, output), axis.input + axis.pad_end);
  }
  // Such a window sums to 0, so the other axes' factors do not matter.
  if (window.divisor == 0 && (plan.divisor.at_least_one || !is_float(plan.type))) {
    window.divisor = 1;
  }
  return window;
}

}  // namespace

std::int64_t Dimension::most_taps() const {
  return std::ranges::max(windows, {}, &Window::count).count;
}

std::int64_t Dimension::padded_taps() const {
  std::int64_t taps = 0;
  for (const Window& window : windows) {
    if (window.count == 0) return 0;
    taps = std::max(taps, window.skipped + window.count);
  }
  return taps;
}

double Dimension::all_taps() const {
  double taps = 0;
  for (const Window& window : windows) taps += static_cast<double>(window.count);
  return taps;
}

bool Dimension::is_identity() const {
  std::int64_t position = 0;
  for (const Window& window : windows) {
    if (window.count != 1 || window.first != position++) return false;
  }
  return position == input;
}

bool Dimension::has_one_divisor() const {
  return std::ranges::all_of(
      windows, [&](const Window& window) { return window.divisor == windows.front().divisor; });
}

bool Dimension::has_stride_1() const {
  std::int64_t first_start = 0;
  std::int64_t first_output = -1;
  for (std::int64_t at = 0; at < output(); ++at) {
    if (windows[at].count == 0) continue;
    if (first_output < 0) {
      first_output = at;
      first_start = start_of(windows[at]);
    }
    if (start_of(windows[at]) - first_start != at - first_output) return false;
  }
  return true;
}

std::vector<Dimension> dimensions_of(const Plan& plan) {
  // Then every window is empty, and the other axes may be far too long to walk.
  const bool is_empty = std::ranges::find(plan.axes, 0, &Axis::input) != plan.axes.end();
  std::vector<Dimension> dimensions;
  dimensions.reserve(plan.axes.size());
  for (std::size_t at = 0; at < plan.axes.size(); ++at) {
    const Axis& axis = plan.axes[at];
    Dimension dimension{.input = is_empty ? 0 : axis.input};
    dimension.windows.reserve(axis.output);
    for (std::int64_t output = 0; output < axis.output; ++output) {
      const Window window = window_of(plan, axis, output);
      dimension.windows.push_back(is_empty ? Window{.divisor = window.divisor} : window);
    }
    // What is never multiplied by more than 0 may be huge, and must not overflow a product.
    if (dimension.most_taps() > 1) {
      dimension.dilation = axis.dilation;
    } else {
      for (Window& window : dimension.windows) window.skipped = 0;
    }
    if (plan.indices && dimension.input > 1) dimension.index_step = plan.indices->axis_steps[at];

    const bool does_nothing =
        dimension.input == 1 && dimension.is_identity() && dimension.windows.front().divisor == 1;
    if (!does_nothing || (dimensions.empty() && at + 1 == plan.axes.size())) {
      dimensions.push_back(std::move(dimension));
    }
  }
  return dimensions;
}

void join_global_axes(std::vector<Dimension>& dimensions) {
  while (dimensions.size() > 1) {
    const Dimension& inner = dimensions.back();
    Dimension& outer = dimensions[dimensions.size() - 2];
    if (!inner.is_global() || !outer.is_global() ||
        outer.index_step != Int128{inner.index_step} * inner.input) {
      return;
    }
    outer.input *= inner.input;
    outer.index_step = inner.index_step;
    outer.windows.front() = {
        .count = outer.input,
        .divisor = outer.windows.front().divisor * inner.windows.front().divisor};
    dimensions.pop_back();
  }
}

}  // namespace poolcheck::optimized
