#pragma once

#include "poolcheck/core/plan.hpp"

namespace poolcheck::optimized {

/// Throws std::invalid_argument, naming the fault, unless the kernels can run `plan`.
void validate(const Plan& plan);

}  // namespace poolcheck::optimized
