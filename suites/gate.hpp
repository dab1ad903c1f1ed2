#pragma once

#include <cstdint>

#include "poolcheck/generators/schedule.hpp"
#include "poolcheck/suites/runner.hpp"
#include "poolcheck/targets/known_target.hpp"

namespace poolcheck {

inline constexpr std::uint64_t kDefaultSeed = 1;

/// The gate: the first `cases` cases of the schedule.
Result run_gate(const Schedule& schedule, std::int64_t cases, const Targets& targets,
                const RunOptions& options);

}  // namespace poolcheck
