#pragma once

#include <filesystem>
#include <string>

#include "poolcheck/suites/result.hpp"

namespace poolcheck {

/// About one screen, which ends with the absolute path of the HTML report in `out_dir`.
std::string terminal_summary(const Result& result, const std::filesystem::path& out_dir,
                             bool colour);

}  // namespace poolcheck
