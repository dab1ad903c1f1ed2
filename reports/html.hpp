#pragma once

#include <string>

#include "poolcheck/suites/result.hpp"

namespace poolcheck {

/// One page that requests nothing. Without its scripts it lacks only filters, keys and buttons, and
/// each drawing lights one window.
std::string html_report(const Result& result);

}  // namespace poolcheck
