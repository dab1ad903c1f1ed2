#pragma once

#include "poolcheck/suites/baseline.hpp"
#include "poolcheck/suites/result.hpp"

namespace poolcheck {

/// Adds a note for each failing target that has no entry, if an entry may mean it by another
/// spelling, such as another path to the same file.
void note_near_misses(const Baseline& baseline, Result& result);

}  // namespace poolcheck
