#pragma once

#include <string>

#include "poolcheck/reports/digest.hpp"
#include "poolcheck/reports/page/markup.hpp"

// The parts of report.html. Each fills one slot of the template, and is empty if it has nothing
// to say.
namespace poolcheck::reports {

/// A line for each of the first new findings.
Html findings_overview(const Result& result);
Html matrix_section(const Result& result);
Html findings_sections(const Result& result);
Html targets_section(const Result& result);
Html reach_section(const Result& result);

/// The numbered link by which other parts refer to one of `result.findings`.
Html finding_link(const Result& result, const Finding& finding);

/// The symbol that tells a verdict from the others without colour.
Html verdict_symbol(const Verdict& verdict);

/// The input of the shrunk case, and the expected answer beside the actual one.
Html drawn_case(const Finding& finding);

}  // namespace poolcheck::reports
