#pragma once

#include <string_view>
#include <vector>

#include "poolcheck/suites/finding.hpp"
#include "poolcheck/trials/slip.hpp"

namespace poolcheck::trials {

/// The causes whose sentences say what the slip does, in all the cases that it spoils or in a part.
/// Any other name is wrong, even if that cause gives the same answers to some cases.
std::vector<std::string_view> right_names_of(const Slip& slip);

/// To have no name is never wrong.
bool is_rightly_named(const Finding& finding, const Slip& slip);

}  // namespace poolcheck::trials
