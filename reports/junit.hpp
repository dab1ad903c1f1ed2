#pragma once

#include <string>

#include "poolcheck/suites/result.hpp"

namespace poolcheck {

/// A test suite for each opset version, and a test case for each operator and target. A scan has a
/// suite for each model too, with a test for each layer. It has a failure exactly if the result did
/// not pass.
std::string junit_xml(const Result& result);

}  // namespace poolcheck
