#pragma once

// Include this before any Highway header.

// Left out: the flavours of AVX-512 and SSSE3, which add nothing these kernels use, and the
// scalable targets, whose vectors cannot be members of a struct.
#ifndef HWY_DISABLED_TARGETS
#define HWY_DISABLED_TARGETS \
  ((HWY_AVX3 - 1) | HWY_SSSE3 | HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128 | HWY_RVV)
#endif

#include <hwy/targets.h>

#include <cstdint>
#include <iterator>

namespace poolcheck::optimized {

/// The entry for `target` in a HWY_DISPATCH_TABLE. Highway's process-wide choice is not involved.
template <class Table>
auto entry_for(std::int64_t target, const Table& table) {
  if (std::size(table) == 1) return table[0];
  hwy::ChosenTarget chosen;
  chosen.Update(target);
  return table[chosen.GetIndex()];
}

}  // namespace poolcheck::optimized
