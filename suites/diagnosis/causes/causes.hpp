#pragma once

#include <vector>

#include "poolcheck/suites/diagnosis/cause.hpp"

// The parts of the catalogue. Each is defined in the file of its name, and registered in cause.cpp.
namespace poolcheck {

std::vector<Cause> attribute_causes();
std::vector<Cause> size_causes();
std::vector<Cause> window_causes();
std::vector<Cause> divisor_causes();
std::vector<Cause> maximum_causes();
std::vector<Cause> index_causes();
std::vector<Cause> lp_causes();
std::vector<Cause> precision_causes();
std::vector<Cause> trigger_causes();

/// For a float type.
Number round_toward_zero(ElementType type, Number value);

}  // namespace poolcheck
