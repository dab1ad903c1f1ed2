#include "poolcheck/generators/axes.hpp"

#include <algorithm>
#include <array>

#include "poolcheck/generators/aim.hpp"
#include "poolcheck/reference/geometry.hpp"

namespace poolcheck {
namespace {

bool has_explicit_pads(const WindowLimits& limits) {
  return limits.pads != Pads::none && limits.pads != Pads::same;
}

std::int64_t draw_pad(Draw& draw, const Axis& axis, Pads pads) {
  if (draw.percent(25)) return 0;
  if (pads == Pads::half_kernel) return draw.edgy(0, axis.kernel / 2);
  const std::int64_t widest = std::min<std::int64_t>(extent(axis) - 1, draw.percent(90) ? 6 : 20);
  // A pad as long as the window makes windows with no real element.
  if (pads == Pads::any && draw.percent(10))
    return widest + draw.between(1, std::min<std::int64_t>(axis.stride, 8) + 1);
  return draw.edgy(0, widest);
}

std::int64_t fit_pad(Draw& draw, const Axis& axis, Pads pads, std::int64_t wish) {
  const std::int64_t pad = within(draw, draw.aim().support->pad, wish, 0);
  if (pads == Pads::half_kernel) return std::min(pad, axis.kernel / 2);
  return pads == Pads::below_extent ? std::min(pad, extent(axis) - 1) : pad;
}

/// A kernel and a stride.
using Layer = std::array<std::int64_t, 2>;

Layer draw_layer(Draw& draw) {
  if (draw.aim().emphasis == Emphasis::plain_layer)
    return draw.weighted<Layer>({{3, {2, 2}}, {3, {3, 2}}, {3, {2, 1}}, {1, {3, 1}}});
  return draw.weighted<Layer>({{16, {2, 2}},
                               {24, {3, 2}},
                               {13, {3, 1}},
                               {3, {2, 1}},
                               {2, {3, 3}},
                               {2, {4, 4}},
                               {2, {5, 1}},
                               {1, {1, 1}},
                               {1, {1, 2}},
                               {1, {4, 2}},
                               {1, {5, 2}},
                               {1, {5, 3}},
                               {1, {7, 1}}});
}

}  // namespace

Axis fit_window(Draw& draw, const WindowLimits& limits, Axis wish) {
  const Support& support = *draw.aim().support;
  Axis axis{.kernel = within(draw, support.kernel, wish.kernel)};
  axis.stride = limits.stride_is_kernel && support.stride.contains(axis.kernel)
                    ? axis.kernel
                    : within(draw, support.stride, wish.stride);
  if (limits.dilation) axis.dilation = within(draw, support.dilation, wish.dilation);
  if (!has_explicit_pads(limits)) return axis;
  if (wish.pad_begin == 0 && wish.pad_end == 0) {
    wish.pad_begin = draw_pad(draw, axis, limits.pads);
    wish.pad_end = draw.percent(35) ? wish.pad_begin : draw_pad(draw, axis, limits.pads);
  }
  const bool is_even = limits.pads == Pads::half_kernel;
  axis.pad_begin = fit_pad(draw, axis, limits.pads, wish.pad_begin);
  axis.pad_end = is_even ? axis.pad_begin : fit_pad(draw, axis, limits.pads, wish.pad_end);
  return axis;
}

void fit_input(Draw& draw, Axis& axis, const WindowLimits& limits, std::int64_t windows,
               std::int64_t leftover) {
  const Support& support = *draw.aim().support;
  const bool is_same = limits.pads == Pads::same;
  const std::int64_t first_window = is_same ? 1 : extent(axis) - axis.pad_begin - axis.pad_end;
  const std::int64_t shortest = limits.input_covers_kernel ? axis.kernel : 1;
  const std::int64_t strides = within(draw, support.output, windows) - 1;
  const std::int64_t wish = std::max(first_window + (strides * axis.stride) + leftover, shortest);
  axis.input = within(draw, support.input, wish, std::max(first_window, shortest));
  axis.output =
      is_same ? divide(axis.input, axis.stride, Rounding::up) : window_count(axis, Rounding::up);
}

void fit_input(Draw& draw, Axis& axis, const WindowLimits& limits, std::int64_t windows) {
  const std::int64_t leftover = draw.edgy(0, axis.stride - 1);
  const bool is_oversized = limits.oversized_window && windows == 1 && draw.percent(40);
  fit_input(draw, axis, limits, windows, is_oversized ? -leftover : leftover);
}

Axis draw_cramped_axis(Draw& draw, const WindowLimits& limits) {
  Axis wish{.kernel = draw.between(2, 3)};
  wish.stride = draw.weighted<std::int64_t>({{3, 1}, {2, 2}, {1, 3}});
  wish.dilation = draw.between(2, 3);
  Axis axis = fit_window(draw, limits, wish);
  if (limits.pads == Pads::same) {
    const std::int64_t past_first = draw.between(0, extent(axis) - 2);
    fit_input(draw, axis, limits, (past_first / axis.stride) + 1, past_first % axis.stride);
  } else {
    fit_input(draw, axis, limits, 1);
  }
  return axis;
}

Axis draw_centred_window(Draw& draw, WindowLimits limits, std::int64_t kernel) {
  limits.stride_is_kernel = false;
  Axis wish{.kernel = kernel, .dilation = limits.dilation ? 2 : 1};
  wish.pad_begin = wish.pad_end = extent(wish) / 2;
  return fit_window(draw, limits, wish);
}

Axis draw_common_window(Draw& draw, const WindowLimits& limits) {
  const auto [kernel, stride] = draw_layer(draw);
  Axis wish{.kernel = kernel, .stride = stride};
  WindowLimits plain = limits;
  plain.stride_is_kernel = false;
  // The rest get any pads, which a fast path must take or decline.
  if (has_explicit_pads(limits) && draw.percent(70)) {
    wish.pad_begin = wish.pad_end = stride > 1 && draw.percent(40) ? 0 : (kernel - 1) / 2;
    if (wish.pad_begin == 0 && draw.aim().support->pad.contains(0)) plain.pads = Pads::none;
  }
  if (draw.percent(85)) wish.dilation = 2;
  return fit_window(draw, plain, wish);
}

}  // namespace poolcheck
