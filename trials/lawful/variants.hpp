#pragma once

#include <vector>

#include "poolcheck/core/answer.hpp"
#include "poolcheck/core/plan.hpp"

namespace poolcheck::trials {

/// Adds a path for each style of computing the plan's reduction. Its output has elements.
void add_styles(std::vector<Reply>& replies, const Plan& plan, const Tensor& input,
                bool may_skip_nan);

}  // namespace poolcheck::trials
