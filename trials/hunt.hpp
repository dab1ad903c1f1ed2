#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "poolcheck/generators/schedule.hpp"
#include "poolcheck/trials/slip.hpp"

namespace poolcheck::trials {

/// What `poolcheck check --opset` generates for the slip's opset.
Schedule schedule_for(const Slip& slip, std::uint64_t seed);

/// How many cases it took to see a failure, the failing one included. Nothing for a miss.
using Catch = std::optional<std::int64_t>;

/// One catch for each slip, within `most_cases` of its schedule. The slips of an opset share each
/// case and its expectation. No other thread may be running.
std::vector<Catch> hunt(std::span<const Slip> slips, std::uint64_t seed, std::int64_t most_cases);

}  // namespace poolcheck::trials
