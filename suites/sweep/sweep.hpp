#pragma once

#include "poolcheck/generators/sweep/sweep.hpp"
#include "poolcheck/suites/runner.hpp"

namespace poolcheck {

/// Runs the sweep's cases. The first notes of the result say what they cover, alike in each shard.
Result run_sweep(const Sweep& sweep, const Targets& targets, const RunOptions& options);

}  // namespace poolcheck
