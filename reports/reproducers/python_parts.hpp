#pragma once

#include <string>

#include "poolcheck/reports/reproducers/subject.hpp"

namespace poolcheck::reports {

/// Installs what the subject's script imports, with the runtime in the version that failed.
std::string pip_command(const Subject& subject);

/// One file from `head`, the `constants` of the finding, and the modules of python/ that call the
/// subject and check its answer.
std::string joined_script(const Subject& subject, const std::string& head,
                          const std::string& constants);

}  // namespace poolcheck::reports
