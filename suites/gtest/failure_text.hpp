#pragma once

#include <string>

#include "poolcheck/suites/result.hpp"

namespace poolcheck::gtest {

/// A finding of the suite that its target names, and how to run its case under a debugger.
std::string failure_text(const Finding& finding);

}  // namespace poolcheck::gtest
