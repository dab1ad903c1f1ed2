#pragma once

#include <string>
#include <vector>

#include "poolcheck/core/case.hpp"
#include "poolcheck/reference/translation/translation.hpp"
#include "poolcheck/suites/compare/compare.hpp"

// What `translate`, `compare` and `list` print.
namespace poolcheck::reports {

/// `source` in the translation's equivalent spelling, with its name and data. A stored answer goes
/// along unless an open rule touches the source, as it may then follow another reading.
Case translated_case(const Case& source, const translation::Translation& translation);

/// For a person. `place` says where the source came from.
std::string translation_text(const std::string& place, const translation::Translation& translation);
/// One line.
std::string translation_json(const Case& source, const translation::Translation& translation);

std::string comparison_text(const translation::OpsetComparison& comparison);
std::string comparison_json(const translation::OpsetComparison& comparison);

/// docs/rules.md
std::string rules_page();
/// docs/differences.md: each pair of families at their newest versions, and each version of a
/// family against the one before.
std::string differences_page();

}  // namespace poolcheck::reports
