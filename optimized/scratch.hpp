#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>

#include "poolcheck/optimized/kernels/kernels.hpp"
#include "poolcheck/optimized/planning/tiling.hpp"

namespace poolcheck::optimized {

/// How many rows of a first pass are converted at a time.
std::int64_t rows_per_stage(const Pass& pass);

/// The memory in which one thread works on a tile. Kernels may read a little outside each part.
class Scratch {
 public:
  explicit Scratch(const Tiling& tiling);

  std::size_t bytes() const { return bytes_; }
  /// Fills it with bytes that are no earlier result.
  void forget();

  void* stage = nullptr;              ///< Input rows as lanes.
  std::array<Cells, 2> banks{};       ///< Each pass reads one and writes the other.
  std::array<Cells, 2> transposed{};  ///< The same, inside a pass of Across.
  void* spare = nullptr;              ///< Rows::spare

 private:
  struct Free {
    void operator()(void* memory) const { ::operator delete(memory); }
  };

  std::unique_ptr<void, Free> memory_;
  std::size_t bytes_ = 0;
};

}  // namespace poolcheck::optimized
