#pragma once

#include <vector>

#include "poolcheck/suites/ledger.hpp"
#include "poolcheck/targets/target.hpp"

namespace poolcheck {

/// Repeats the group's example in a fresh worker, and replaces it with the simplest case that fails
/// in the same way. If it does not fail again, the group is marked flaky.
///
/// A simpler case may break a more general rule of the same chain. So a fault that has nothing to
/// do with padding is not named after padding, even if it was first seen in a padded window.
void confirm_and_shrink(FailureGroup& group, Target& target, const Policy& policy, Seconds timeout);

/// Merges the groups whose examples break the same rule in the same way, and orders them.
std::vector<Finding> to_findings(std::vector<FailureGroup> groups, const Policy& policy);

}  // namespace poolcheck
