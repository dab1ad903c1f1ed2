#pragma once

#include <optional>
#include <string>
#include <vector>

#include "poolcheck/suites/baseline.hpp"
#include "poolcheck/suites/diagnosis/cause.hpp"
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

/// One way in which a target failed one case.
struct Fault {
  Failure failure;
  std::optional<Reply> reply;  ///< None after a breakdown.
  std::vector<Explanation> suspects;
  /// Those that cover it, if diagnosis bears out their causes and ids.
  std::vector<const BaselineEntry*> entries;
};

/// Of one target on one case, over all its code paths.
struct Verdict {
  /// A failure beyond the baseline if any path has one, else one within it if any path has one.
  Judgement judgement;
  /// The entry that covers the failure, if one does. A suspect is taken for its cause here.
  const BaselineEntry* cover = nullptr;
  /// The reply that failed, unless there was none.
  std::optional<Reply> reply;
  /// One for each reply that failed.
  std::vector<Fault> faults;

  bool timed_out() const {
    return judgement.failure && judgement.failure->kind == FailureKind::timeout;
  }
};

Failure failure_of(const Expectation& expectation, const Breakdown& breakdown);

Verdict reach_verdict(Expectation& expectation, const Outcome& outcome, const Target& target,
                      const Policy& policy);

}  // namespace poolcheck
