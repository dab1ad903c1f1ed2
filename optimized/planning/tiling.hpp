#pragma once

#include <cstdint>
#include <vector>

#include "poolcheck/core/plan.hpp"
#include "poolcheck/optimized/planning/arithmetic.hpp"
#include "poolcheck/optimized/planning/caches.hpp"
#include "poolcheck/optimized/planning/route.hpp"

namespace poolcheck::optimized {

/// Both layouts as planes of positions with `width` adjacent elements at each: a planar tensor has
/// a plane of width 1 for each channel, a channels-last one a plane for each image.
struct Planes {
  explicit Planes(const Plan& plan);

  std::int64_t per_image;
  std::int64_t count;
  std::int64_t width;
  std::int64_t inputs = 1;   ///< Positions in an input plane.
  std::int64_t outputs = 1;  ///< Positions in an output plane.
};

/// A share of the work that needs nothing from another: some whole planes, or a band of one plane
/// along its outermost axis; and in wide data perhaps only a block of the channels.
struct Tile {
  const Route* route;
  std::int64_t first_plane;
  std::int64_t plane_count;
  std::int64_t first_column;
  std::int64_t from;   ///< Its first element in the input.
  std::int64_t to;     ///< Its first element in the output.
  std::int64_t index;  ///< What the band adds to the indices.
};

/// Cuts a plan into tiles whose partial results stay in the cache.
class Tiling {
 public:
  /// The plan is valid and has some output.
  Tiling(const Plan& plan, CacheSizes caches, int most_threads);

  const Planes& planes() const { return planes_; }
  const Arithmetic& arithmetic() const { return arithmetic_; }
  std::vector<Route>& routes() { return routes_; }
  const std::vector<Route>& routes() const { return routes_; }
  std::int64_t planes_per_tile() const { return planes_per_tile_; }
  /// Those that have enough work to be worth waking.
  int threads() const { return threads_; }

  /// The tensors are large enough to gain from fetching ahead.
  bool is_large() const { return is_large_; }

  /// Consecutive tiles.
  class Tiles {
   public:
    Tiles(const Tiling& tiling, std::int64_t first, std::int64_t count);

    bool empty() const { return count_ == 0; }
    Tile front() const;
    void pop_front();

   private:
    const Tiling* tiling_;
    std::int64_t count_;
    std::int64_t plane_;
    std::size_t part_;
  };

  /// Those of one of the threads.
  Tiles share(int thread) const;

 private:
  /// A tile's place in its plane.
  struct Part {
    std::size_t route;
    std::int64_t first_column;
    std::int64_t from;
    std::int64_t to;
    std::int64_t index;
  };

  Tiling(const Plan& plan, std::vector<Dimension> dimensions, CacheSizes caches, int most_threads);
  void add_parts(std::vector<Dimension> dimensions, Order order, std::int64_t band_outputs,
                 std::int64_t block_width);

  Planes planes_;
  Arithmetic arithmetic_;
  int threads_ = 1;
  bool is_large_ = false;
  std::int64_t planes_per_tile_ = 1;
  std::int64_t tile_count_ = 1;
  std::vector<Route> routes_;
  std::vector<Part> parts_;
};

}  // namespace poolcheck::optimized
