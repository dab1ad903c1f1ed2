#include "poolcheck/generators/outline.hpp"

#include <algorithm>
#include <array>

#include "poolcheck/reference/geometry.hpp"

namespace poolcheck {
namespace {

std::int64_t raised(std::int64_t base, std::int64_t exponent) {
  std::int64_t power = 1;
  for (; exponent > 0; --exponent) power *= base;
  return power;
}

void set_volume(Draw& draw, Outline& outline, std::int64_t volume) {
  outline.volume = volume;
  outline.is_square = false;
  if (outline.axes == 1) return;
  std::int64_t root = 1;
  while (raised(root + 1, outline.axes) <= volume) ++root;
  outline.side = draw.percent(60) ? root : draw.between(1, root);
}

/// The more that is large about a case, the smaller its ordinary axes.
void set_ranges(Outline& outline, std::int64_t crowding) {
  using Ranges = std::array<std::int64_t, 3>;
  constexpr std::array<Ranges, 5> kRanges{{{6, 5, 6}, {4, 4, 4}, {3, 3, 2}, {2, 2, 2}, {2, 2, 1}}};
  const Ranges& ranges =
      kRanges[std::min<std::int64_t>(outline.axes - 1 + crowding, kRanges.size() - 1)];
  outline.kernel = ranges[0];
  outline.stride = ranges[1];
  outline.windows = ranges[2];
}

void add_channels(Draw& draw, Outline& outline) {
  outline.channels = draw_vector_length(draw);
  outline.batch = std::min<std::int64_t>(outline.batch, 2);
}

void add_row(Draw& draw, Outline& outline) {
  outline.row = draw_vector_length(draw);
  if (outline.row > 40 && outline.batch > 1) outline.channels = 1;
}

void outline_common_layer(Draw& draw, Outline& outline) {
  outline.is_common = outline.is_square = true;
  const std::int64_t kind = draw.between(0, 19);
  outline.windows = outline.axes <= 2 ? (kind < 4 ? 5 : 3) : 2;
  if (kind >= 12) add_channels(draw, outline);
  if (kind >= 4 && kind < 12) add_row(draw, outline);
  // Channels-last kernels unroll a few windows of a row.
  if (kind == 19) outline.row = draw.between(4, 18);
  if (kind >= 4) outline.windows = 2;
}

void outline_plain_layer(Draw& draw, Outline& outline) {
  outline.is_common = outline.is_square = true;
  outline.special = outline.axes - 1;
  outline.batch = 1;
  outline.channels = std::min<std::int64_t>(outline.channels, 2);
  outline.row = draw_vector_length(draw);
  outline.windows = outline.row > 40 ? 1 : 2;
}

void outline_blocked(Draw& draw, Outline& outline) {
  outline.channels = draw.weighted<std::int64_t>({{2, 8}, {14, 16}, {3, 32}, {1, 64}});
  outline.batch = outline.channels > 16 ? 1 : std::min<std::int64_t>(outline.batch, 2);
  outline.is_cramped = draw.percent(80);
}

/// Running sums and prefix maxima start only where a long window slides over several of its
/// lengths.
void outline_sliding_window(Draw& draw, Outline& outline) {
  const std::int64_t kernel = draw.between(5, 20);
  outline.side = outline.axes == 2 ? draw.between(1, 3) : 1;
  outline.volume = kernel * outline.side;
  outline.row = draw.between(kernel / 2, 3 * kernel);
  outline.batch = 1;
}

void outline_long_slide(Draw& draw, Outline& outline) {
  // The same axes as a large window's.
  outline.emphasis = Emphasis::large_window;
  outline.volume = draw.between(21, 66);
  outline.row = outline.volume + draw.between(2, outline.volume + 2);
  outline.batch = outline.channels = 1;
  outline.windows = 2;
}

/// A blocked running reduction has its seams a kernel apart, or at the ends of tiles.
void outline_seams(Draw& draw, Outline& outline) {
  outline.special = draw.between(0, outline.axes - 1);
  const auto least = draw.weighted<std::int64_t>({{1, 16}, {12, 32}, {1, 48}, {3, 64}, {1, 128}});
  outline.side = least + draw.edgy(0, 8);
  const auto tile = draw.weighted<std::int64_t>({{3, 0}, {3, 256}, {4, 512}, {2, 1024}, {1, 2048}});
  outline.row = std::max(tile, 3 * outline.side) + draw.between(1, outline.side);
  outline.batch = outline.channels = outline.windows = 1;
  outline.kernel = 2;
  if (tile > 0) return;
  outline.channels = draw.weighted<std::int64_t>({{2, 1}, {3, 2}, {1, 8}, {1, 17}});
  if (outline.channels == 1) outline.windows = 3;
}

void outline_centred_layer(Draw& draw, Outline& outline) {
  outline.is_square = true;
  outline.special = outline.axes - 1;
  outline.side = outline.axes > 2
                     ? 5
                     : draw.weighted<std::int64_t>({{3, 5}, {2, 7}, {2, 9}, {1, 11}, {2, 13}});
  const bool has_channels = draw.percent(25);
  const bool is_short = outline.side <= 7;
  outline.batch = 1;
  outline.channels = has_channels ? draw.between(8, 17) : 1;
  outline.row = has_channels ? draw.between(2, 4) : draw.between(8, is_short ? 36 : 20);
  outline.windows = is_short && !has_channels ? outline.side + 2 : 3;
}

void outline_far_tile(Draw& draw, Outline& outline, Pooling pooling) {
  const auto tile = draw.one_of<std::int64_t>({512, 1024, 2048});
  const std::int64_t length = tile + draw.between(1, 20);
  outline.batch = outline.channels = outline.windows = 1;
  outline.kernel = outline.stride = 2;
  if (draw.percent(50)) {
    outline.channels = length;
  } else {
    outline.row = length;
    outline.is_common = outline.is_square = pooling == Pooling::sliding && draw.percent(75);
  }
}

void outline_large_window(Draw& draw, Outline& outline) {
  // A sum of 8-bit values needs 130 taps to pass 2^15, and 258 to pass 2^16.
  const std::int64_t kind = draw.between(0, 19);
  const bool is_long = kind >= (draw.aim().lanes > 32 ? 10 : 14);
  std::int64_t taps = is_long ? draw.between(256, 330) : draw.between(8, kind < 7 ? 36 : 140);
  if (kind == 19) taps = draw.between(500, draw.percent(70) ? 1100 : 4200);
  set_volume(draw, outline, taps);
  outline.windows = outline.axes == 1 ? 4 : 2;
  if (!draw.percent(is_long ? 20 : 55)) return;
  add_channels(draw, outline);
  // Blocked kernels have a multi-pass form of their own.
  if (draw.percent(35)) outline.channels = 16 * draw.between(1, 3);
  outline.batch = outline.windows = 1;
  outline.row = draw.between(1, 2);
}

void outline_vast_tensor(Draw& draw, Outline& outline, Pooling pooling) {
  const std::int64_t elements = draw.between(66'500, 70'000);
  outline.batch = draw.one_of<std::int64_t>({1, 2, 3, 5});
  outline.channels = draw.weighted<std::int64_t>({{2, 3}, {2, 19}, {2, 64}, {1, 261}});
  // The same axes as a vast plane's, only shorter.
  outline.emphasis = Emphasis::vast_plane;
  set_volume(draw, outline, divide(elements, outline.batch * outline.channels, Rounding::up));
  if (pooling == Pooling::sliding && draw.percent(10)) outline.cover = Cover::tiles;
}

}  // namespace

Outline draw_outline(Draw& draw, std::int64_t axes, Pooling pooling, Emphasis emphasis) {
  using enum Emphasis;
  Outline outline{.emphasis = emphasis, .axes = axes};
  // Mostly the last, along which kernels vectorise.
  outline.special = draw.percent(70) ? axes - 1 : draw.between(0, axes - 1);
  outline.batch = draw.weighted<std::int64_t>({{14, 1}, {5, 2}, {1, 3}});
  outline.channels = draw.weighted<std::int64_t>({{10, 1}, {6, 2}, {3, 3}, {1, 4}});
  set_ranges(outline, emphasis == none || emphasis == empty ? 0 : 1);
  switch (emphasis) {
    case none:
      // Small common layers meet every mode, and so test the conditions that choose a fast path.
      outline.is_common = axes > 1 && draw.percent(axes == 2 ? 35 : 15);
      outline.is_square = outline.is_common || draw.percent(15);
      if (outline.is_common && axes == 2) ++outline.windows;
      break;
    case empty: break;
    case long_axis: add_row(draw, outline); break;
    case channels: add_channels(draw, outline); break;
    case deep_channels:
      outline.batch = 1;
      outline.channels = draw.between(257, draw.percent(85) ? 330 : 1100);
      outline.windows = std::min<std::int64_t>(outline.windows, 2);
      break;
    case common_layer: outline_common_layer(draw, outline); break;
    case plain_layer: outline_plain_layer(draw, outline); break;
    case blocked: outline_blocked(draw, outline); break;
    case large_window:
      (draw.percent(25) ? outline_sliding_window : outline_large_window)(draw, outline);
      break;
    case long_slide: outline_long_slide(draw, outline); break;
    case centred_layer:
      if (pooling == Pooling::sliding) outline_centred_layer(draw, outline);
      break;
    case seams:
      if (pooling == Pooling::sliding) outline_seams(draw, outline);
      break;
    case far_tile: outline_far_tile(draw, outline, pooling); break;
    case many_planes:
      outline.batch = draw.percent(90) ? draw.between(4, 18) : draw.between(31, 260);
      outline.channels = draw.between(1, outline.batch > 18 ? 2 : 9);
      break;
    case broad_plane:
      set_volume(draw, outline, draw.between(64, 420));
      outline.is_common = outline.is_square = pooling == Pooling::sliding && draw.percent(50);
      outline.channels = std::min<std::int64_t>(outline.channels, 2);
      break;
    case long_kernel:
    case long_stride:
    case long_dilation:
    case long_pad:
      set_ranges(outline, axes == 1 ? 1 : 2);
      if (pooling == Pooling::whole) outline.row = draw.between(257, 300);
      break;
    case vast_plane:
      outline.batch = outline.channels = 1;
      set_volume(draw, outline, draw.between(66'000, 69'000));
      outline.cover =
          draw.weighted<Cover>({{16, Cover::sparse}, {1, Cover::tiles}, {2, Cover::whole}});
      break;
    case vast_tensor: outline_vast_tensor(draw, outline, pooling); break;
    case huge_axis:
    case huge_product: outline.batch = outline.channels = 1; break;
  }
  return outline;
}

std::int64_t draw_side(Draw& draw, const Outline& outline, bool is_special) {
  if (is_special)
    return divide(outline.volume, raised(outline.side, outline.axes - 1), Rounding::up);
  return outline.side + (outline.volume < 1000 && draw.percent(20) ? 1 : 0);
}

}  // namespace poolcheck
