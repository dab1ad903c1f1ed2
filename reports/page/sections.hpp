#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

#include "poolcheck/reports/digest.hpp"
#include "poolcheck/reports/page/markup.hpp"

// The parts of report.html. Each is a <section>, or empty if it has nothing to say.
namespace poolcheck::reports {

/// Every finding is drawn. As far as `most_bytes` allows, new findings first, they get larger
/// drawings and the text of their reproducers.
Html findings_section(const Result& result, std::size_t most_bytes);
Html layers_section(const Result& result);
Html matrix_section(const Result& result);
Html readings_section(const Result& result);
Html reach_section(const Result& result);
Html targets_section(const Result& result);

/// The numbered link by which other parts refer to one of `result.findings`.
Html finding_link(const Result& result, const Finding& finding);

/// Its number in such a link, from 1.
std::string finding_number(const Result& result, const Finding& finding);

/// The id of its element. Two builds of one runtime share their findings' ids, so the second
/// gets "-2".
std::string finding_anchor(const Result& result, const Finding& finding);

/// The symbol that tells a verdict from the others without colour.
Html verdict_symbol(const Verdict& verdict);

/// A bar that is filled to `part` of `whole`.
Html share_bar(std::int64_t part, std::int64_t whole);

}  // namespace poolcheck::reports
