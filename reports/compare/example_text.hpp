#pragma once

#include <string>
#include <vector>

#include "poolcheck/suites/compare/compare.hpp"

namespace poolcheck::reports {

/// The input, and then each opset's layer with its answer.
std::vector<std::string> example_lines(const translation::Counterexample& example);

/// "The divisor differs", "Only torch allows it"
std::string difference_title(const translation::OpsetComparison& comparison,
                             const translation::Difference& difference);
/// "when the size is rounded up and padding counts in the divisor", "always"
std::string condition_text(const translation::Difference& difference);
/// "MaxPool against max_pool1d, max_pool2d"
std::string operators_text(const translation::Difference& difference);
/// "dilations (AveragePool, LpPool)"
std::string gap_text(const translation::Gap& gap);

std::vector<std::string> rule_ids(const std::vector<const Rule*>& rules);

}  // namespace poolcheck::reports
