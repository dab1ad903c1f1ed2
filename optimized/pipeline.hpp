#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "poolcheck/core/plan.hpp"
#include "poolcheck/optimized/division.hpp"
#include "poolcheck/optimized/indices.hpp"
#include "poolcheck/optimized/kernels.hpp"
#include "poolcheck/optimized/pass.hpp"

namespace poolcheck::optimized {

/// Takes a tile of planes at a time through the kernels of one target:
/// widen, power, one pass for each axis, root, divide, narrow.
class Pipeline {
 public:
  /// The plan is valid and has some output.
  Pipeline(const Plan& plan, std::int64_t target);

  /// Picks the kernels of a Highway target, and rebuilds what depends on their vector length.
  void use(std::int64_t target);
  /// Fills the scratch memory with bytes that are no earlier result.
  void forget();

  void run(const void* input, void* output, void* indices);

 private:
  /// Some consecutive planes. Tiles share nothing but the scratch memory.
  struct Tile {
    std::int64_t first_plane;
    std::int64_t plane_count;
  };

  struct Norm {
    double p;
    bool absolute;
    Power power = nullptr;
    Power root = nullptr;
  };

  struct Free {
    void operator()(void* memory) const { ::operator delete(memory); }
  };

  void allocate_scratch();
  const void* lanes_of(const void* input, std::int64_t first, std::int64_t count);
  void run_first_pass(Tile tile, const void* input, Cells to);
  void finish(Tile tile, Cells reduced, Cells spare, void* output, void* indices) const;

  Planes planes_;
  ElementType element_;
  ElementType lane_;
  std::int64_t element_bytes_;
  std::int64_t lane_bytes_;
  bool is_maximum_;
  bool with_extras_;

  Conversions conversions_{};
  Reductions reductions_{};
  std::vector<Pass> passes_;
  std::optional<Norm> norm_;
  std::optional<Division> division_;
  std::optional<IndexWriter> index_writer_;

  std::int64_t planes_per_tile_ = 1;
  std::int64_t rows_per_stage_ = 1;
  std::unique_ptr<void, Free> scratch_;
  std::size_t scratch_bytes_ = 0;
  void* stage_ = nullptr;         ///< Widened input rows.
  std::array<Cells, 2> banks_{};  ///< Each step reads one and writes the other.
};

}  // namespace poolcheck::optimized
