#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "poolcheck/cli/command.hpp"
#include "poolcheck/generators/selection.hpp"
#include "poolcheck/suites/runner.hpp"

// What the commands that run targets have in common.
namespace poolcheck {

/// The shared options, with the command's `own` after those that select.
std::vector<Option> running_options(const std::vector<Option>& own);
Option timeout_option();

Selection selection_of(const Arguments& arguments);
Seconds timeout_of(const Arguments& arguments);
std::optional<std::int64_t> cases_of(const Arguments& arguments);
std::optional<std::uint64_t> seed_of(const Arguments& arguments);

/// Starts the targets, runs `suite` on them with progress shown, and writes the reports.
ExitStatus run_and_report(const Arguments& arguments,
                          const std::function<Result(const Targets&, const RunOptions&)>& suite);

}  // namespace poolcheck
