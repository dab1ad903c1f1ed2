#pragma once

#include <cstdint>

#include "poolcheck/optimized/pool.hpp"

namespace poolcheck::optimized {

/// What a Tiling needs to know of the processor's caches, in bytes.
struct CacheSizes {
  explicit CacheSizes(const Settings& settings);

  std::int64_t first_level;
  double second_level;  ///< 32 to 64 times the first, so that a small setting shrinks both.
  std::int64_t without_prefetch;
};

}  // namespace poolcheck::optimized
