#pragma once

#include <cstdint>

#include "poolcheck/generators/capabilities.hpp"
#include "poolcheck/generators/draw.hpp"

namespace poolcheck {

/// A case is large in one way, which keeps it quick to run and to shrink. Those with fast paths of
/// their own also meet many channels, as a channels-last kernel runs its vector body only then.
enum class Emphasis {
  none,
  empty,          // no batch, channel or output, where the opset allows it
  long_axis,      // vector bodies and tails along an axis
  channels,       // the same across channels
  deep_channels,  // and past what 8 bits count
  common_layer,   // the kernels and strides that have fast paths
  plain_layer,    // the commonest of those, in long rows, with little that rules such a path out
  blocked,        // whole blocks of channels, in small and cramped geometries of every mode
  large_window,   // blocked or multi-pass kernels, 8-bit counters and 16-bit sums
  long_slide,     // running sums and prefix maxima that only a very long window is given
  centred_layer,  // squares of 5 to 13 that keep the size of a plane, as in pyramid pooling
  far_tile,       // rows or channels past a tile or a stack buffer of 512 to 2,048
  many_planes,    // work that is split over batches
  broad_plane,    // tiles of rows and columns, and 8-bit offsets
  long_kernel,    // attributes kept in 8 bits, or in a table of fixed length
  long_stride,
  long_dilation,
  long_pad,
  vast_plane,   // 16-bit offsets and indices
  vast_tensor,  // the same across planes
  // Only with --large: sizes that float32 cannot hold.
  huge_axis,
  huge_product,  // of an adaptive axis's input and output
  // Ordinary again.
  seams  // a wide and plain window, along an axis of several blocks or tiles
};

inline bool is_vast(Emphasis emphasis) {
  return emphasis == Emphasis::vast_plane || emphasis == Emphasis::vast_tensor;
}
/// These may do more work than the others, and so come less often in a long run.
inline bool is_costly(Emphasis emphasis) {
  return is_vast(emphasis) || emphasis == Emphasis::seams;
}
/// A fast path has many conditions, which independent draws seldom meet at once. These emphases
/// mostly have those that runtimes share: two axes and no indices.
inline bool seeks_fast_path(Emphasis emphasis) {
  return emphasis == Emphasis::plain_layer || emphasis == Emphasis::blocked ||
         emphasis == Emphasis::centred_layer;
}
inline bool is_huge(Emphasis emphasis) {
  return emphasis == Emphasis::huge_axis || emphasis == Emphasis::huge_product;
}

/// Shares the tickets from 0 to kEmphasisTickets, exclusive, among the ordinary emphases.
inline constexpr std::int64_t kEmphasisTickets = 256;
Emphasis emphasis_of(std::int64_t ticket);

/// The support that sets no condition.
const Support& everything();

/// What the sizes of a case are drawn for.
struct Aim {
  const Support* support = &everything();
  Emphasis emphasis = Emphasis::none;
  /// The elements in a vector of 64 bytes.
  std::int64_t lanes = 16;
  /// For huge_axis: the input past the last whole stride. -1 is one short of another stride.
  std::int64_t leftover = 0;
};

/// `wish` if `sizes` has it, and otherwise one of `sizes` that is at least `floor` if any is.
std::int64_t within(Draw& draw, const Sizes& sizes, std::int64_t wish, std::int64_t floor = 1);

/// A number of channels or windows: any remainder of up to four vectors, and at times far more.
std::int64_t draw_vector_length(Draw& draw);

}  // namespace poolcheck
