#include "poolcheck/generators/geometry.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "poolcheck/generators/aim.hpp"
#include "poolcheck/generators/axes.hpp"
#include "poolcheck/generators/outline.hpp"
#include "poolcheck/reference/geometry.hpp"

namespace poolcheck {
namespace {

/// The bytes of a fuzzer's input that go to the outline, and to each axis.
constexpr std::size_t kPartBytes = 16;

struct Cost {
  double elements = 1;
  double outputs = 1;
  double work = 1;
};

Cost cost_of(const Geometry& geometry) {
  const double planes =
      static_cast<double>(geometry.batch) * static_cast<double>(geometry.channels);
  Cost cost{planes, planes, planes};
  for (const Axis& axis : geometry.axes) {
    const auto windows = std::max<std::int64_t>(axis.output, 1);
    const std::int64_t taps =
        axis.adaptive ? std::min((axis.input / windows) + 2, axis.input) : axis.kernel;
    cost.elements *= static_cast<double>(axis.input);
    cost.outputs *= static_cast<double>(windows);
    cost.work *= static_cast<double>(windows) * static_cast<double>(taps);
  }
  return cost;
}

/// The cost that a target's declaration makes unavoidable.
Cost least_cost(const Support& support, std::int64_t axes) {
  const auto least = [](const Sizes& sizes) { return std::max<std::int64_t>(sizes.least, 1); };
  Axis axis{.kernel = least(support.kernel), .stride = least(support.stride)};
  axis.output = std::max(least(support.output),
                         std::min(least(support.input) / axis.stride, support.output.most));
  axis.input = std::max({least(support.input), axis.kernel, axis.output});
  return cost_of({least(support.batch), least(support.channels), std::vector(axes, axis)});
}

bool is_affordable(const Geometry& geometry, const Support& support, Emphasis emphasis) {
  if (is_huge(emphasis)) return true;
  const Cost cap =
      is_costly(emphasis) ? Cost{100'000, 36'000, kMostGeneratedWork} : Cost{16'384, 3000, 24'000};
  const Cost cost = cost_of(geometry);
  const auto is_within = [&](const Cost& most) {
    return cost.elements <= most.elements && cost.outputs <= most.outputs && cost.work <= most.work;
  };
  if (is_within(cap)) return true;
  const Cost least = least_cost(support, std::ssize(geometry.axes));
  return is_within({std::max(cap.elements, 8 * least.elements),
                    std::max(cap.outputs, 8 * least.outputs), std::max(cap.work, 16 * least.work)});
}

/// Draws again while a case costs too much: with its emphasis, then with none, then of ones.
template <class DrawAxis>
Geometry draw_geometry(Draw& draw, std::int64_t axes, Pooling pooling, const DrawAxis& draw_axis) {
  constexpr int kEmphaticTries = 8;
  constexpr int kTries = 24;
  const Support& support = *draw.aim().support;
  // An operator of a rank that the target lacks. Whoever asked discards the case.
  if (!support.spatial_rank.contains(axes)) return {.axes = std::vector<Axis>(axes)};
  for (int attempt = 0;; ++attempt) {
    const Emphasis emphasis = attempt < kEmphaticTries ? draw.aim().emphasis : Emphasis::none;
    Draw whole = draw.part(kPartBytes);
    Outline outline = attempt < kTries ? draw_outline(whole, axes, pooling, emphasis) : Outline();
    Geometry geometry{.batch = within(whole, support.batch, outline.batch)};
    geometry.channels = within(whole, support.channels, outline.channels);
    geometry.axes.reserve(axes);
    for (std::int64_t i = 0; i < axes; ++i) {
      Draw part = draw.part(kPartBytes);
      geometry.axes.push_back(draw_axis(part, outline, i, geometry.axes));
    }
    if (attempt == kTries || is_affordable(geometry, support, emphasis)) return geometry;
  }
}

/// Mostly just past what 7 or 8 bits hold, and otherwise between those and the ordinary.
std::int64_t draw_long_reach(Draw& draw) {
  const auto least = draw.weighted<std::int64_t>({{1, 7}, {1, 128}, {3, 256}});
  return least + draw.between(0, least == 7 ? 60 : 6);
}

/// The window that the emphasis asks for on the special axis, in place of `ordinary`.
Axis emphasised(Draw& draw, const WindowLimits& limits, Emphasis emphasis, Axis ordinary) {
  Axis wish = ordinary;
  if (emphasis == Emphasis::long_kernel) wish.kernel = draw_long_reach(draw);
  if (emphasis == Emphasis::long_stride) wish.stride = draw_long_reach(draw);
  if (emphasis == Emphasis::long_dilation) {
    wish.dilation = draw_long_reach(draw);
    wish.kernel = draw.between(2, 3);
  }
  if (emphasis == Emphasis::long_pad) {
    const std::int64_t pad = draw_long_reach(draw);
    const bool is_even = limits.pads == Pads::half_kernel || limits.pads == Pads::same;
    if (is_even || draw.percent(65)) wish.pad_begin = pad;
    if (wish.pad_begin == 0 || draw.percent(40)) wish.pad_end = pad;
    wish.kernel = (is_even ? 2 * pad : pad) + draw.between(1, 4);
    wish.stride = draw.one_of<std::int64_t>({1, 2, 50, pad});
  }
  return wish;
}

Axis draw_window(Draw& draw, const WindowLimits& limits, const Outline& outline, bool is_special) {
  if (outline.is_common) return draw_common_window(draw, limits);
  if (outline.emphasis == Emphasis::centred_layer)
    return draw_centred_window(draw, limits, outline.side);
  if (outline.emphasis == Emphasis::seams) {
    // A running reduction saves the most at a stride of 1, and is often kept for that.
    Axis wish{.kernel = is_special ? outline.side : draw.between(1, outline.kernel)};
    if (is_special) wish.stride = draw.weighted<std::int64_t>({{14, 1}, {2, 2}, {1, 3}});
    wish.dilation = 2;
    WindowLimits sliding = limits;
    sliding.stride_is_kernel = false;
    return fit_window(draw, sliding, wish);
  }
  Axis wish{.kernel = draw.between(1, outline.kernel)};
  wish.stride = draw.edgy(1, outline.stride);
  if (limits.dilation) {
    const bool is_roomy = outline.kernel > 2 && outline.emphasis != Emphasis::large_window;
    wish.dilation =
        is_roomy && draw.percent(5) ? draw.between(4, 6) : draw.edgy(1, is_roomy ? 3 : 2);
  }
  if (outline.emphasis == Emphasis::large_window) {
    wish.kernel = draw_side(draw, outline, is_special);
    wish.stride = draw.one_of<std::int64_t>({1, 1, 2, 3, 8});
  }
  return fit_window(draw, limits,
                    is_special ? emphasised(draw, limits, outline.emphasis, wish) : wish);
}

/// One axis of `length` elements or a few more, whose windows reach its end.
Axis draw_spanning_axis(Draw& draw, WindowLimits limits, const Outline& outline,
                        std::int64_t length) {
  Axis wish{.kernel = draw.between(1, limits.axes <= 2 ? 3 : 2)};
  wish.stride = std::max<std::int64_t>(length / draw.between(2, limits.axes == 1 ? 200 : 9), 1);
  if (outline.cover == Cover::tiles) wish.kernel = wish.stride = length > 3 ? 2 : 1;
  if (outline.cover == Cover::whole) wish.kernel = wish.stride = length;
  if (outline.cover != Cover::sparse && limits.pads != Pads::same) limits.pads = Pads::none;
  limits.stride_is_kernel = false;
  Axis axis = fit_window(draw, limits, wish);
  const std::int64_t first =
      limits.pads == Pads::same ? 1 : extent(axis) - axis.pad_begin - axis.pad_end;
  const std::int64_t windows = divide(length - first, axis.stride, Rounding::up) + 1;
  fit_input(draw, axis, limits, std::max<std::int64_t>(windows, 1), 0);
  return axis;
}

/// Past 2^24, float32 rounds an odd size to a multiple of 4. With a stride that is one too, the
/// size crosses a whole number of strides, and few windows show it as well as many.
Axis draw_huge_axis(Draw& draw, WindowLimits limits) {
  Axis wish{.kernel = draw.between(1, 3)};
  wish.stride = std::min(draw.one_of<std::int64_t>({1 << 8, 1 << 12, 1 << 20}),
                         draw.aim().support->stride.most);
  if (wish.stride > 4) wish.stride -= wish.stride % 4;
  limits.stride_is_kernel = false;
  Axis axis = fit_window(draw, limits, wish);
  const std::int64_t leftover = (draw.aim().leftover + axis.stride) % axis.stride;
  fit_input(draw, axis, limits, divide(kExactInFloat, axis.stride, Rounding::up) + 1, leftover);
  return axis;
}

Axis draw_sliding_axis(Draw& draw, const WindowLimits& limits, const Outline& outline,
                       std::int64_t i, const std::vector<Axis>& earlier) {
  const bool is_special = i == outline.special;
  if (outline.emphasis == Emphasis::vast_plane)
    return draw_spanning_axis(draw, limits, outline, draw_side(draw, outline, is_special));
  if (outline.emphasis == Emphasis::huge_axis) {
    if (is_special) return draw_huge_axis(draw, limits);
    WindowLimits bare = limits;
    if (bare.pads != Pads::same) bare.pads = Pads::none;
    Axis axis = fit_window(draw, bare, {});
    fit_input(draw, axis, bare, 1, 0);
    return axis;
  }
  if (outline.is_cramped && draw.percent(80)) return draw_cramped_axis(draw, limits);
  Axis axis =
      outline.is_square && i > 0 ? earlier.front() : draw_window(draw, limits, outline, is_special);
  std::int64_t windows = draw.between(1, outline.windows);
  if (outline.emphasis == Emphasis::broad_plane) windows = draw_side(draw, outline, is_special);
  if (is_special && outline.row > 0) windows = outline.row;
  if (is_special && outline.emphasis == Emphasis::long_stride) windows = draw.between(2, 3);
  // Same padding makes the input as short as the windows are few, however large they are.
  if (limits.pads == Pads::same && extent(axis) > 6)
    windows += draw.between(0, std::min<std::int64_t>(extent(axis) / axis.stride, 24));
  fit_input(draw, axis, limits, windows);
  return axis;
}

/// The length of an axis that has one window, or adaptive ones.
std::int64_t draw_length(Draw& draw, const Outline& outline, std::int64_t i) {
  const bool is_special = i == outline.special;
  if (outline.volume > 0) return draw_side(draw, outline, is_special);
  if (outline.emphasis == Emphasis::huge_axis) return is_special ? kExactInFloat + 3 : 1;
  if (is_special && outline.row > 0) return outline.row;
  return draw.edgy(1, 2 * outline.kernel);
}

Axis draw_adaptive_axis(Draw& draw, const Outline& outline, std::int64_t i) {
  const bool is_special = i == outline.special;
  Axis axis{.input = draw_length(draw, outline, i), .adaptive = true};
  if (outline.emphasis == Emphasis::huge_product) {
    axis.input = axis.output = is_special ? (2 * draw.between(4500, 6000)) + 1 : 1;
  } else if (outline.emphasis == Emphasis::huge_axis) {
    axis.output = is_special ? draw.between(3, 7) : 1;
  } else if (outline.is_common) {
    // Runtimes turn these into a global pool, or one with a kernel and a stride.
    axis.output =
        is_special && outline.row > 0 ? outline.row : draw.one_of<std::int64_t>({1, 1, 2, 3});
    if (axis.output > 1) axis.input = axis.output * draw.between(1, 3);
  } else if (outline.volume > 0 && outline.emphasis != Emphasis::broad_plane) {
    axis.output = draw.between(1, is_special ? 3 : std::min<std::int64_t>(axis.input, 2));
  } else if (is_special && outline.row > 0 && draw.percent(50)) {
    axis.output = outline.row;
    axis.input = draw.between(1, 3 * outline.row);
  } else {
    axis.output = draw.percent(20) ? axis.input + draw.between(0, 4) : draw.between(1, axis.input);
  }
  axis.input = within(draw, draw.aim().support->input, axis.input);
  axis.output = within(draw, draw.aim().support->output, axis.output);
  return axis;
}

}  // namespace

Shape Geometry::shape() const {
  Shape shape(2 + axes.size());
  shape[0] = batch;
  shape[1] = channels;
  for (std::size_t i = 0; i < axes.size(); ++i) shape[2 + i] = axes[i].input;
  return shape;
}

std::vector<std::int64_t> Geometry::each(std::int64_t Axis::* field) const {
  std::vector<std::int64_t> values;
  values.reserve(axes.size());
  for (const Axis& axis : axes) values.push_back(axis.*field);
  return values;
}

Geometry draw_windows(Draw& draw, const WindowLimits& limits) {
  Geometry geometry =
      draw_geometry(draw, limits.axes, Pooling::sliding,
                    [&](Draw& part, const Outline& outline, std::int64_t i, const auto& earlier) {
                      return draw_sliding_axis(part, limits, outline, i, earlier);
                    });
  if (limits.empty_batch && draw.aim().emphasis == Emphasis::empty) geometry.batch = 0;
  return geometry;
}

Geometry draw_global(Draw& draw, std::int64_t axes) {
  const Support& support = *draw.aim().support;
  return draw_geometry(
      draw, axes, Pooling::whole,
      [&](Draw& part, const Outline& outline, std::int64_t i, const auto& earlier) {
        if (outline.is_square && i > 0) return earlier.front();
        std::int64_t size = draw_length(part, outline, i);
        if (outline.is_common && outline.row == 0)
          size = axes <= 2 && part.percent(30) ? 7 : part.between(2, axes <= 2 ? 8 : 3);
        size = within(part, support.input, within(part, support.kernel, size));
        return Axis{.input = size, .kernel = size};
      });
}

Geometry draw_adaptive(Draw& draw, std::int64_t axes) {
  return draw_geometry(
      draw, axes, Pooling::whole,
      [](Draw& part, const Outline& outline, std::int64_t i, const auto& /*earlier*/) {
        return draw_adaptive_axis(part, outline, i);
      });
}

}  // namespace poolcheck
