#include "poolcheck/generators/geometry.hpp"

#include <algorithm>
#include <array>

#include "poolcheck/reference/geometry.hpp"

namespace poolcheck {
namespace {

constexpr std::int64_t kMostElements = 16384;

/// A case is large in one way, which keeps it quick to run and to shrink. The last two also meet
/// many channels, as a channels-last kernel runs its vector body only then.
enum class Emphasis {
  none,
  long_axis,     // vector bodies and tails along an axis
  channels,      // the same across channels
  common_layer,  // the kernels and strides that have fast paths
  large_window   // blocked or multi-pass kernels, and 8-bit counters
};

Emphasis draw_emphasis(Draw& draw) {
  using enum Emphasis;
  return draw.weighted<Emphasis>(
      {{64, none}, {12, long_axis}, {10, channels}, {9, common_layer}, {5, large_window}});
}

/// Often beside a multiple of some vector width.
std::int64_t draw_vector_length(Draw& draw) {
  if (draw.percent(50)) return draw.between(4, 40);
  const auto width =
      draw.weighted<std::int64_t>({{5, 8}, {5, 16}, {4, 32}, {1, 48}, {3, 64}, {1, 128}});
  return width + draw.between(-1, 2);
}

struct AxisRanges {
  std::int64_t kernel;
  std::int64_t stride;
  std::int64_t windows;
};

AxisRanges ordinary_ranges(std::int64_t axes, Emphasis emphasis) {
  constexpr std::array<AxisRanges, 4> kByRank{{{6, 5, 6}, {4, 4, 4}, {3, 3, 2}, {2, 2, 2}}};
  const std::int64_t crowding = axes - (emphasis == Emphasis::none ? 1 : 0);
  return kByRank[std::min<std::int64_t>(crowding, kByRank.size() - 1)];
}

std::int64_t draw_pad(Draw& draw, const Axis& axis, Pads pads) {
  if (draw.percent(25)) return 0;
  if (pads == Pads::half_kernel) return draw.edgy(0, axis.kernel / 2);
  const std::int64_t widest = std::min<std::int64_t>(extent(axis) - 1, 6);
  // A pad as long as the window makes windows with no real element.
  if (pads == Pads::any && draw.percent(10)) return widest + draw.between(1, axis.stride + 1);
  return draw.edgy(0, widest);
}

void draw_pads(Draw& draw, Axis& axis, Pads pads) {
  if (pads == Pads::none || pads == Pads::same) return;
  axis.pad_begin = draw_pad(draw, axis, pads);
  axis.pad_end =
      pads == Pads::half_kernel || draw.percent(35) ? axis.pad_begin : draw_pad(draw, axis, pads);
}

Axis draw_window(Draw& draw, const WindowLimits& limits, std::int64_t kernel,
                 std::int64_t longest_stride) {
  Axis axis{.kernel = kernel};
  axis.stride = limits.stride_is_kernel ? kernel : draw.edgy(1, longest_stride);
  if (limits.dilation) {
    const bool is_roomy = kernel <= 6 && limits.axes <= 3;
    axis.dilation =
        is_roomy && draw.percent(5) ? draw.between(4, 6) : draw.edgy(1, is_roomy ? 3 : 2);
  }
  draw_pads(draw, axis, limits.pads);
  return axis;
}

Axis draw_common_window(Draw& draw, const WindowLimits& limits) {
  using Layer = std::array<std::int64_t, 2>;
  const auto [kernel, stride] = draw.weighted<Layer>({{6, {2, 2}},
                                                      {6, {3, 2}},
                                                      {4, {3, 1}},
                                                      {1, {2, 1}},
                                                      {1, {3, 3}},
                                                      {1, {4, 4}},
                                                      {1, {5, 1}},
                                                      {1, {5, 3}}});
  Axis axis{.kernel = kernel, .stride = limits.stride_is_kernel ? kernel : stride};
  const bool has_pads = limits.pads != Pads::none && limits.pads != Pads::same;
  if (has_pads) axis.pad_begin = axis.pad_end = (kernel - 1) / 2;
  return axis;
}

/// Sizes the input for about `windows` windows, with some of a stride left over.
void fit_input(Draw& draw, Axis& axis, const WindowLimits& limits, std::int64_t windows) {
  const std::int64_t leftover = draw.edgy(0, axis.stride - 1);
  const std::int64_t first_window =
      limits.pads == Pads::same ? 1 : extent(axis) - axis.pad_begin - axis.pad_end;
  const bool is_oversized = limits.oversized_window && windows == 1 && draw.percent(40);
  axis.input = first_window + ((windows - 1) * axis.stride) + (is_oversized ? -leftover : leftover);
  axis.input = std::max(axis.input, limits.input_covers_kernel ? axis.kernel : 1);
  axis.output = limits.pads == Pads::same ? divide(axis.input, axis.stride, Rounding::up)
                                          : window_count(axis, Rounding::up);
}

/// Outputs times taps for one plane.
double plane_work(const std::vector<Axis>& axes) {
  double work = 1;
  for (const Axis& axis : axes) {
    const std::int64_t taps = axis.adaptive ? (axis.input / axis.output) + 2 : axis.kernel;
    work *= static_cast<double>(std::max<std::int64_t>(axis.output, 1) * taps);
  }
  return work;
}

/// Adds a batch and channels, as many as the limits leave room for.
Geometry with_planes(Draw& draw, std::vector<Axis> axes, Emphasis emphasis) {
  const auto volume = [&] {
    std::int64_t product = 1;
    for (const Axis& axis : axes) product *= axis.input;
    return product;
  };
  // An axis of one element is valid under any limits.
  for (Axis& axis : axes) {
    if (plane_work(axes) <= kMostGeneratedWork && volume() <= kMostElements) break;
    axis = {.adaptive = axis.adaptive};
  }
  const std::int64_t planes = std::min(
      kMostElements / volume(), static_cast<std::int64_t>(kMostGeneratedWork / plane_work(axes)));
  Geometry geometry{.axes = std::move(axes)};
  const bool may_be_deep = emphasis == Emphasis::common_layer || emphasis == Emphasis::large_window;
  const bool is_deep = emphasis == Emphasis::channels || (may_be_deep && draw.percent(30));
  geometry.channels =
      is_deep ? draw_vector_length(draw) : draw.weighted<std::int64_t>({{5, 1}, {3, 2}, {2, 3}});
  geometry.channels = std::min(geometry.channels, planes);
  geometry.batch =
      std::min(draw.weighted<std::int64_t>({{15, 1}, {4, 2}, {1, 3}}), planes / geometry.channels);
  return geometry;
}

/// Mostly the last, along which kernels vectorise.
std::int64_t draw_special_axis(Draw& draw, std::int64_t axes) {
  return draw.percent(75) ? axes - 1 : draw.between(0, axes - 1);
}

/// A kernel side for which the volume lies around 256.
std::int64_t draw_large_side(Draw& draw, std::int64_t axes) {
  if (axes == 1) return draw.percent(70) ? draw.between(7, 70) : draw.between(250, 300);
  return axes == 2 ? draw.between(5, 19) : draw.between(2, axes == 3 ? 8 : 4);
}

}  // namespace

Shape Geometry::shape() const {
  Shape shape = each(&Axis::input);
  shape.insert(shape.begin(), {batch, channels});
  return shape;
}

std::vector<std::int64_t> Geometry::each(std::int64_t Axis::* field) const {
  std::vector<std::int64_t> values;
  values.reserve(axes.size());
  for (const Axis& axis : axes) values.push_back(axis.*field);
  return values;
}

Geometry draw_windows(Draw& draw, const WindowLimits& limits) {
  const Emphasis emphasis = draw_emphasis(draw);
  const AxisRanges ranges = ordinary_ranges(limits.axes, emphasis);
  const std::int64_t special = draw_special_axis(draw, limits.axes);
  const bool is_square = emphasis == Emphasis::common_layer || draw.percent(20);
  std::vector<Axis> axes;
  for (std::int64_t i = 0; i < limits.axes; ++i) {
    const bool is_long = emphasis == Emphasis::long_axis && i == special;
    if (is_square && i > 0) {
      axes.push_back(axes.front());
    } else if (emphasis == Emphasis::common_layer) {
      axes.push_back(draw_common_window(draw, limits));
    } else if (emphasis == Emphasis::large_window) {
      const std::int64_t kernel = draw_large_side(draw, limits.axes);
      axes.push_back(draw_window(draw, limits, kernel, draw.one_of<std::int64_t>({1, 3, 8})));
    } else {
      const std::int64_t kernel = draw.between(1, is_long ? 5 : ranges.kernel);
      axes.push_back(draw_window(draw, limits, kernel, is_long ? 4 : ranges.stride));
    }
    std::int64_t windows = is_long ? draw_vector_length(draw) : draw.between(1, ranges.windows);
    if (emphasis == Emphasis::common_layer && i == special) windows = draw.between(1, 20);
    // Same padding makes the input as short as the windows are few, however large they are.
    if (emphasis == Emphasis::large_window && limits.pads == Pads::same)
      windows += draw.between(0, 6);
    fit_input(draw, axes.back(), limits, windows);
  }
  return with_planes(draw, std::move(axes), emphasis);
}

Geometry draw_global(Draw& draw, std::int64_t axes) {
  const Emphasis emphasis = draw_emphasis(draw);
  const std::int64_t special = draw_special_axis(draw, axes);
  std::vector<Axis> sizes;
  for (std::int64_t i = 0; i < axes; ++i) {
    std::int64_t size = draw.edgy(1, 2 * ordinary_ranges(axes, emphasis).kernel);
    if (emphasis == Emphasis::long_axis && i == special) size = draw_vector_length(draw);
    if (emphasis == Emphasis::common_layer) size = axes <= 2 ? 7 : 3;
    if (emphasis == Emphasis::large_window) size = 2 * draw_large_side(draw, axes);
    sizes.push_back({.input = size, .kernel = size});
  }
  return with_planes(draw, std::move(sizes), emphasis);
}

Geometry draw_adaptive(Draw& draw, std::int64_t axes) {
  const Emphasis emphasis = draw_emphasis(draw);
  const std::int64_t special = draw_special_axis(draw, axes);
  const std::int64_t longest = 2 * ordinary_ranges(axes, emphasis).kernel;
  const bool is_global = emphasis == Emphasis::common_layer;
  std::vector<Axis> sizes;
  for (std::int64_t i = 0; i < axes; ++i) {
    Axis axis{.input = draw.between(1, longest), .adaptive = true};
    if (emphasis == Emphasis::long_axis && i == special) axis.input = draw_vector_length(draw);
    if (emphasis == Emphasis::large_window) {
      axis.input = 2 * draw_large_side(draw, axes);
      axis.output = draw.between(1, 3);
    } else if (!is_global) {
      axis.output =
          draw.percent(20) ? axis.input + draw.between(0, 4) : draw.between(1, axis.input);
    }
    sizes.push_back(axis);
  }
  return with_planes(draw, std::move(sizes), emphasis);
}

}  // namespace poolcheck
