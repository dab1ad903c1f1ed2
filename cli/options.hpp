#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "poolcheck/cli/arguments.hpp"
#include "poolcheck/generators/schedule.hpp"
#include "poolcheck/suites/runner.hpp"

// The options that several commands take, and what they mean.
namespace poolcheck {

/// Those that say who answers a case, and what counts as right.
std::vector<Option> judging_options();
/// Those and all others of a run, with the command's `own` after those that select.
std::vector<Option> running_options(const std::vector<Option>& own);
Option timeout_option();
Option out_option();

Selection selection_of(const Arguments& arguments);
Seconds timeout_of(const Arguments& arguments);
std::optional<std::int64_t> cases_of(const Arguments& arguments);
std::optional<std::uint64_t> seed_of(const Arguments& arguments);
std::filesystem::path out_of(const Arguments& arguments);
RunOptions run_options_of(const Arguments& arguments);
/// The words that `replay` needs to judge a case in the same way.
std::vector<std::string> judging_options_of(const Arguments& arguments);

/// Starts them.
Targets targets_of(const Arguments& arguments,
                   const std::vector<std::string>& usual = {"optimized", "libtorch"});
Focus focus_of(const Arguments& arguments, const Targets& targets);

}  // namespace poolcheck
