#pragma once

#include "poolcheck/reports/page/drawing.hpp"
#include "poolcheck/suites/result.hpp"

namespace poolcheck::reports {

/// The command that replays `finding`, and links to its reproducers. With ample room it also holds
/// their text, since report.html is often passed on without the folder around it.
Html ways_to_reproduce(const Result& result, const Finding& finding, Room room);

}  // namespace poolcheck::reports
