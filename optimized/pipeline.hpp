#pragma once

#include <cstdint>
#include <optional>

#include "poolcheck/core/plan.hpp"
#include "poolcheck/optimized/kernels/kernels.hpp"
#include "poolcheck/optimized/planning/tiling.hpp"
#include "poolcheck/optimized/scratch.hpp"

namespace poolcheck::optimized {

/// The caller's tensors.
struct Tensors {
  const void* input;
  void* output;
  void* indices;
};

/// Takes a tile through the kernels of one target: widen, power, the passes, root, divide, narrow.
class Pipeline {
 public:
  /// Keeps a reference to `tiling`.
  Pipeline(const Tiling& tiling, const Arithmetic& arithmetic,
           const std::optional<IndexNumbering>& numbering, std::int64_t target);

  /// 0 if the machine has no kernels for the arithmetic.
  std::int64_t lane_count() const { return reductions_.lane_count; }

  void run(const Tile& tile, Tensors tensors, const Scratch& scratch) const;

 private:
  struct Numbering {
    std::int64_t bytes;
    std::int64_t batch_step;
    std::int64_t channel_step;
  };

  void reduce_input(const Tile& tile, const void* input, Rows rows, const Scratch& scratch) const;
  void reduce(const Pass& pass, const Rows& rows, const Scratch& scratch) const;
  void reduce_across(const Across& across, const Rows& rows, const Scratch& scratch) const;
  void finish(const Tile& tile, Cells reduced, void* output) const;
  void write_indices(const Tile& tile, const void* within_tile, void* indices) const;
  Cells advanced(Cells cells, std::int64_t count) const;

  const Planes* planes_;
  Arithmetic arithmetic_;
  bool prefetches_;
  std::int64_t element_bytes_;
  std::int64_t lane_bytes_;
  std::optional<Numbering> numbering_;
  Reductions reductions_;
  Conversions conversions_;
  Scalings scalings_;
  Rearrangements rearrangements_;
};

}  // namespace poolcheck::optimized
