#pragma once

#include <string>

#include "poolcheck/suites/result.hpp"

namespace poolcheck {

/// One page that requests nothing, and reads the same without its script.
std::string html_report(const Result& result);

}  // namespace poolcheck
