#pragma once

#include <string>

#include "poolcheck/reports/reproducers/exhibit.hpp"

namespace poolcheck::reports {

/// Installs what the exhibit's script imports, with the runtime in the version that failed.
std::string pip_command(const Exhibit& exhibit);

/// One file from `head`, the `constants` of the finding, and the modules of python/ that call the
/// target and check its answer.
std::string joined_script(const Exhibit& exhibit, const std::string& head,
                          const std::string& constants);

}  // namespace poolcheck::reports
