#pragma once

#include <string>

#include "poolcheck/suites/explain.hpp"

namespace poolcheck {

/// One case for a person: its rules, windows and divisors, and each target's answer.
std::string explanation_text(const StoredCase& stored, Accumulation accumulation,
                             const Account& account);

}  // namespace poolcheck
