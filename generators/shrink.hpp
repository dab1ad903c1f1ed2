#pragma once

#include <rapidcheck/Seq.h>

#include <cstdint>
#include <functional>
#include <vector>

#include "poolcheck/core/case.hpp"

namespace poolcheck {

/// The order that shrinking descends, so it always ends: fewer elements first, but some rather than
/// none, then lower rank, plainer attributes, no indices, f32, plainer values, and a smaller batch.
bool is_simpler(const Case& left, const Case& right);

/// That order but for its last step, as numbers, which compare lexicographically and can be stored.
std::vector<double> complexity_of(const Case& question);

/// Cases simpler than `question`, of the same opset and operator, and valid exactly if it is.
rc::Seq<Case> simpler_cases(const Case& question);

/// The simplest case found that `still_fails` accepts, in at most `budget` calls to it. A case
/// that stays large gets fewer: 500 at 2^16 elements, and a dozen at 2^24.
Case minimise(Case question, std::int64_t budget,
              const std::function<bool(const Case&)>& still_fails);

/// Larger cases with the windows of `question` and no padding, to tell whether padding matters.
std::vector<Case> unpadded_cases(const Case& question);

}  // namespace poolcheck
