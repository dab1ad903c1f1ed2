#pragma once

#include <filesystem>
#include <string>

#include "poolcheck/suites/changes.hpp"
#include "poolcheck/suites/result.hpp"

namespace poolcheck {

/// One screen, which ends with the absolute path of the HTML report in `out_dir` and the next
/// command to type. The layers of a scan come before it.
std::string terminal_summary(const Result& result, const std::filesystem::path& out_dir,
                             bool colour);

/// One line, without its end.
std::string finding_line(const Finding& finding);

std::string changes_text(const Changes& changes);

}  // namespace poolcheck
