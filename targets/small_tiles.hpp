#pragma once

// Generated cases are too small for `optimized` to cut into tiles or share among threads. So its
// target runs the larger ones a second time, for a cache that is small in proportion.

#include <cstdint>
#include <optional>

#include "poolcheck/core/tensor.hpp"

namespace poolcheck {

inline constexpr int kSmallShares = 3;
inline constexpr std::int64_t kSmallPrefetchBytes = 2048;

inline std::optional<std::int64_t> small_cache_for(const Tensor& input) {
  constexpr std::int64_t kLeastElements = 128;
  if (input.size() < kLeastElements) return std::nullopt;
  return input.size() / 8;
}

}  // namespace poolcheck
