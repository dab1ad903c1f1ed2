#pragma once

#include <cstddef>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "poolcheck/suites/evidence.hpp"
#include "poolcheck/suites/run/ledger.hpp"
#include "poolcheck/suites/run/prober.hpp"

namespace poolcheck {

/// Turns the simplest failure of a group into the group's contributions.
class Investigation {
 public:
  /// `laboratory` is null for a stored answer, which cannot be asked again.
  Investigation(FailureGroup& group, Example example, Laboratory* laboratory, const Policy& policy);

  /// Repeats the failure, and names its causes. With none it shrinks the case
  /// too, since the id then depends on what the shrunk case breaks.
  void diagnose();
  /// Whether a baseline entry describes the failure, so that it is the less urgent.
  bool may_be_known() const { return !example_.fault.entries.empty(); }

  /// In place of a diagnosis that was cut short. It takes a suspect for the cause only if the
  /// baseline names it, or it is that of one of the `confirmed` findings of the target.
  void presume(const std::set<std::string>& confirmed);

  /// Whether its contributions have their ids, and still lack their conditions.
  bool awaits_finishing() const { return !named_.causes.empty() || is_routine_ || shrunk_; }
  /// Whether it has no cause, and so was shrunk to find its id.
  bool is_shrunk() const { return shrunk_.has_value(); }
  /// Shrinks the case unless that is done, and tries to refute its conditions.
  void finish(std::size_t contribution);

  const std::string& target() const { return example_.target; }
  /// Whether an interruption has left any of that undone.
  bool was_cut_short() const { return was_cut_short_; }
  const FailureGroup& group() const { return group_; }

 private:
  using Wanted = Prober::Wanted;

  void seek_causes();
  Prober new_prober(Seconds timeout) const;
  Diagnosis confirm_suspects(Prober& prober, const Example& example) const;
  /// False if there are none.
  bool name_causes(Diagnosis diagnosis);
  /// For a failure that has not repeated, if it could be tried at all.
  void add_flaky();
  void diagnose_hang();
  void add_unexplained(Prober& prober, Example example);
  /// To the simplest case with a fault that is wanted, and no better covered.
  void minimise_example(Prober& prober, Example& example, const Wanted& is_wanted,
                        bool is_accepted = false) const;
  void generalise(Prober& prober, Example& example, const Wanted& is_wanted) const;
  void shrink(Prober& prober, Example& example, const Cause* cause, bool is_accepted) const;
  Circumstances test_conditions(Prober& prober, const Example& shrunk, const Cause* cause,
                                bool is_accepted) const;
  Finding finding_of(const Example& example, const Cause* cause) const;
  Contribution contribution_of(Example example, const Cause* cause,
                               Circumstances tested = {}) const;

  FailureGroup& group_;
  Example example_;
  Laboratory* laboratory_;
  const Policy& policy_;
  Diagnosis named_;
  bool is_routine_ = false;  ///< A refusal or crash that a plain baseline entry covers.
  // Of a failure with no cause.
  std::optional<Example> shrunk_;
  std::string root_id_;  ///< Empty for the id of the shrunk case's own operator, kind and rule.
  bool was_cut_short_ = false;
};

}  // namespace poolcheck
