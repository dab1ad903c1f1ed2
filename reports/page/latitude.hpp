#pragma once

#include <string>

#include "poolcheck/reports/reproducers/exhibit.hpp"

namespace poolcheck::reports {

/// Sentences on the values besides the expected one that would have passed, for the finding's
/// first wrong element. Empty unless a value is wrong and there is something to say.
std::string latitude_text(const Exhibit& exhibit);

}  // namespace poolcheck::reports
