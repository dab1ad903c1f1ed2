#pragma once

#include <optional>
#include <string>
#include <vector>

#include "poolcheck/suites/baseline.hpp"
#include "poolcheck/suites/judge.hpp"
#include "poolcheck/targets/outcome.hpp"
#include "poolcheck/targets/target.hpp"

namespace poolcheck {

/// How answers are judged.
struct Policy {
  Readings readings = Readings::any;
  Accumulation accumulation = Accumulation::at_least_f32;
  Baseline baseline;
};

/// Of one target on one case, over all its code paths.
struct Verdict {
  /// A failure beyond the baseline if any path has one, else one within it if any path has one.
  Judgement judgement;
  /// The entry that covers the failure, if one does.
  const BaselineEntry* cover = nullptr;
  /// The reply that failed, unless there was none.
  std::optional<Reply> reply;

  bool timed_out() const {
    return judgement.failure && judgement.failure->kind == FailureKind::timeout;
  }
};

Verdict reach_verdict(Expectation& expectation, const Outcome& outcome, const Target& target,
                      const Policy& policy);

}  // namespace poolcheck
