#pragma once

#include <cstdint>

namespace poolcheck::optimized {

__extension__ using Int128 = __int128;
__extension__ using Uint128 = unsigned __int128;

inline Int128 join_words(std::int64_t high, std::int64_t low) {
  return (Int128{high} << 64) | static_cast<std::uint64_t>(low);
}

}  // namespace poolcheck::optimized
