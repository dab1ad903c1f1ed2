#pragma once

#include <optional>
#include <vector>

#include "poolcheck/reference/expectation.hpp"
#include "poolcheck/suites/comparison.hpp"
#include "poolcheck/suites/failure.hpp"

namespace poolcheck {

/// An answer passes if it is supported and has no failure.
struct Judgement {
  bool supported = true;
  std::optional<Failure> failure;
  /// Of an answer that passes: the readings that it follows other than the principal ones.
  std::vector<Reading> departures;
  /// The case is invalid and got outputs, which fails only with Readings::principal_only.
  bool accepted_invalid = false;
};

/// Decides whether `answer` is acceptable. The case must not be too large.
Judgement judge(Expectation& expectation, const Answer& answer, Readings readings = Readings::any);

}  // namespace poolcheck
