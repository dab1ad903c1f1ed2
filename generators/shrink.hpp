#pragma once

#include <rapidcheck/Seq.h>

#include <cstdint>
#include <functional>

#include "poolcheck/core/case.hpp"

namespace poolcheck {

/// The order that shrinking descends, so it always ends: fewer elements first, then lower rank,
/// plainer attributes, no indices, f32, and plainer values.
bool is_simpler(const Case& left, const Case& right);

/// Cases simpler than `question`, of the same opset and operator, and valid exactly if it is.
rc::Seq<Case> simpler_cases(const Case& question);

/// The simplest case found that `still_fails` accepts, in at most `budget` calls to it.
Case minimise(Case question, std::int64_t budget,
              const std::function<bool(const Case&)>& still_fails);

}  // namespace poolcheck
