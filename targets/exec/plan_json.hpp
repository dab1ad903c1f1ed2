#pragma once

#include "poolcheck/core/plan.hpp"
#include "poolcheck/formats/json.hpp"

namespace poolcheck {

/// As docs/exec.md describes it. Every key is always there.
Json plan_to_json(const Plan& plan);

}  // namespace poolcheck
