#pragma once

#include <cstddef>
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

/// For each slip, its catch within `most_cases` on each seed from 1 to `seeds`. The slips of an
/// opset share each case and its expectation. No other thread may be running.
std::vector<std::vector<Catch>> hunt(std::span<const Slip> slips, std::size_t seeds,
                                     std::int64_t most_cases, std::int64_t jobs);

}  // namespace poolcheck::trials
