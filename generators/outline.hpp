#pragma once

#include <cstdint>

#include "poolcheck/generators/aim.hpp"
#include "poolcheck/generators/draw.hpp"

namespace poolcheck {

/// float32 holds every whole number up to this.
inline constexpr std::int64_t kExactInFloat = std::int64_t{1} << 24;

enum class Pooling {
  sliding,
  whole  ///< Global or adaptive: the windows cover the input, whatever its size.
};

/// How windows cover a vast plane.
enum class Cover { sparse, tiles, whole };

/// The proportions of a case, drawn before its axes. The default is a case of ones.
struct Outline {
  Emphasis emphasis = Emphasis::none;
  std::int64_t axes = 1;
  std::int64_t batch = 1;
  std::int64_t channels = 1;
  /// The most for an ordinary axis.
  std::int64_t kernel = 1, stride = 1, windows = 1;

  /// The axis that the emphasis falls on.
  std::int64_t special = 0;
  /// If not 0, the number of windows along it.
  std::int64_t row = 0;
  /// If not 0, what the emphasis makes large: the taps of a window, or the size of a plane.
  std::int64_t volume = 0;
  /// That volume's side on each axis but the special one, or a centred or a wide kernel.
  std::int64_t side = 1;

  Cover cover = Cover::sparse;
  bool is_common = false;
  /// Most axes have a short input under a window of several taps.
  bool is_cramped = false;
  /// All axes have the same window.
  bool is_square = false;
};

Outline draw_outline(Draw& draw, std::int64_t axes, Pooling pooling, Emphasis emphasis);

/// One side of the outline's volume. The product of all is at least that volume.
std::int64_t draw_side(Draw& draw, const Outline& outline, bool is_special);

}  // namespace poolcheck
