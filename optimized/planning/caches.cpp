#include "poolcheck/optimized/planning/caches.hpp"

#if __has_include(<unistd.h>)
#include <unistd.h>
#endif

#include <algorithm>

namespace poolcheck::optimized {
namespace {

constexpr std::int64_t kMebibyte = 1 << 20;

/// 0 where the system does not tell.
std::int64_t reported_cache_bytes([[maybe_unused]] int level) {
#ifdef _SC_LEVEL3_CACHE_SIZE
  return sysconf(level == 2 ? _SC_LEVEL2_CACHE_SIZE : _SC_LEVEL3_CACHE_SIZE);
#else
  return 0;
#endif
}

/// Other cores, and other guests of a host, take most of the third-level cache.
std::int64_t share_of_last_cache() {
#if defined(__x86_64__)
  // A core reaches only the 32 MiB of its complex, but some systems report those of the package.
  if (__builtin_cpu_is("amd")) return 8 * kMebibyte;
#endif
  return std::clamp(reported_cache_bytes(3) / 4, 2 * kMebibyte, 64 * kMebibyte);
}

double second_level_beside(double first_level) {
  static const auto reported = static_cast<double>(reported_cache_bytes(2));
  return std::clamp(reported, 32 * first_level, 64 * first_level);
}

}  // namespace

std::int64_t default_prefetch_bytes() {
  static const std::int64_t bytes = share_of_last_cache();
  return bytes;
}

CacheSizes::CacheSizes(const Settings& settings)
    : first_level(settings.cache_bytes),
      second_level(second_level_beside(static_cast<double>(first_level))),
      without_prefetch(settings.prefetch_bytes) {}

}  // namespace poolcheck::optimized
