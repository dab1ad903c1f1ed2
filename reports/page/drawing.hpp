#pragma once

#include <string_view>

#include "poolcheck/reports/page/markup.hpp"
#include "poolcheck/suites/finding.hpp"

namespace poolcheck::reports {

/// How much of a finding the page has room for.
enum class Room { tight, ample };

/// The input of the shrunk case with its padding and overhang, the expected answer beside the
/// actual one, and the working of each output cell. The window of the first wrong cell is lit,
/// and `remark` follows its working.
///
/// For drawing.js, an output cell names its working by `data-window`, and a working names input
/// cells by `data-taps`, `data-winner` and `data-pointed`. All count from 0, in document order.
Html drawn_case(const Finding& finding, Room room, std::string_view remark = "");

}  // namespace poolcheck::reports
