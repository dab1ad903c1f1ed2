#pragma once

#include <rapidcheck.h>

#include <ostream>

#include "poolcheck/core/case.hpp"
#include "poolcheck/generators/selection.hpp"

// RapidCheck generators of cases. They shrink in attributes, shape and values, and ignore
// RapidCheck's size, since each case draws its own proportions.
namespace poolcheck {

rc::Gen<Case> valid_cases(const Subject& subject);
rc::Gen<Case> invalid_cases(const Subject& subject);

/// Lets RapidCheck print a counterexample as a line that `poolcheck replay` reads.
void showValue(const Case& question, std::ostream& stream);

}  // namespace poolcheck
