#pragma once

#include <string>

namespace poolcheck {

/// Linux names no model on most Arm machines, so there it is the architecture.
std::string processor_name();

}  // namespace poolcheck
