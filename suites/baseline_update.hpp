#pragma once

#include <filesystem>
#include <string>

#include "poolcheck/suites/result.hpp"

namespace poolcheck {

/// The text of the baseline `file`, which need not exist yet, with an entry for each finding of
/// `result` that it does not cover. Stale entries move to its list of retired ones, where their
/// reasons wait for the fault to come back. Other entries stay as they are.
///
/// `result` must come from a run with that file. It becomes what the run would now give, and gets
/// a note on what changed.
std::string update_baseline(const std::filesystem::path& file, Result& result);

}  // namespace poolcheck
