#pragma once

#include <optional>
#include <string>
#include <vector>

#include "poolcheck/suites/result.hpp"

namespace poolcheck::reports {

/// A command line from which POSIX sh gets `words` back byte for byte. It holds only visible text
/// and line feeds, so it survives being shown and copied.
std::string shell_command(const std::vector<std::string>& words);

/// The shrunk case as one line of visible JSON, unless it is too long to show.
std::optional<std::string> case_line(const Finding& finding);

/// poolcheck, as the run called it.
std::string program_of(const RunInfo& run);

/// The target of `finding` and the options that judge it as the run did, quoted for the shell.
std::string judging_words(const RunInfo& run, const Finding& finding);

/// The same with an --out: what follows the case in a replay command.
std::string replay_options(const RunInfo& run, const Finding& finding);

/// A command that fails as `finding` did. It takes a case too long to show from results.json.
std::string replay_command(const RunInfo& run, const Finding& finding);

}  // namespace poolcheck::reports
