#pragma once

#include <string>

#include "poolcheck/suites/result.hpp"

namespace poolcheck {

/// All of `result`, in the released format that docs/results.md describes.
std::string results_json(const Result& result);

}  // namespace poolcheck
