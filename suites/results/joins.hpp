#pragma once

#include <map>
#include <string>
#include <utility>
#include <vector>

#include "poolcheck/suites/evidence.hpp"

// One fault with no cause can have several roots, as shrinking ends in different places. But the
// conditions under which it shows are the same from wherever they are tested.
namespace poolcheck {

/// The target and the id. Two builds of one runtime have the same ids.
using FindingKey = std::pair<std::string, std::string>;

inline FindingKey key_of(const Finding& finding) { return {finding.target, finding.id}; }

/// For each finding that becomes a part of another, the id of that.
using Joins = std::map<FindingKey, std::string>;

/// `findings` were drawn from `evidence`.
Joins joins_among(const std::vector<Finding>& findings, const Evidence& evidence);

}  // namespace poolcheck
