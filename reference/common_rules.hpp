#pragma once

#include <string>
#include <vector>

#include "poolcheck/core/plan.hpp"
#include "poolcheck/core/rule.hpp"

namespace poolcheck {

class Lowerer;

/// The rules of a family: its `own`, which go by short names and must include "output-size", and
/// those that every family shares, with `source`, unless it has its own of that name.
std::vector<Rule> with_common_rules(const std::string& family, const std::string& source,
                                    std::vector<Rule> own);

/// The shared rules of the families that have windows, as opposed to global pools only.
std::vector<Rule> with_window_rules(const std::string& source, std::vector<Rule> own);

/// For the families whose maximum has indices.
Rule nan_index_rule(const std::string& source);

/// For the families with adaptive pools.
Rule adaptive_window_rule(Standing standing, const std::string& source,
                          const std::string& versions);

/// Records that the plan's windows follow "output-size" and, where they have gaps, "dilation".
void follow_window_rules(Lowerer& lowerer, const Plan& plan);

/// Records that the plan's windows follow "adaptive-window".
void follow_adaptive_rule(Lowerer& lowerer, const Plan& plan);

}  // namespace poolcheck
