#pragma once

#include <cstddef>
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

  /// Whether the ids of its contributions were settled without shrinking.
  bool awaits_shrinking() const { return !causes_.empty() || is_routine_; }
  void shrink(std::size_t contribution);

  const FailureGroup& group() const { return group_; }

 private:
  using Wanted = Prober::Wanted;

  Prober new_prober(Seconds timeout) const;
  Diagnosis confirm_suspects(Prober& prober, const Example& example) const;
  /// False if there are none.
  bool name_causes(const Explanation& causes);
  /// For a failure that has not repeated, if it could be tried at all.
  void add_flaky();
  void diagnose_hang();
  void add_unexplained(Prober& prober, Example example);
  /// To the simplest case with a fault that is wanted, and no better covered.
  void minimise_example(Prober& prober, Example& example, const Wanted& is_wanted,
                        bool is_accepted = false) const;
  void generalise(Prober& prober, Example& example, const Wanted& is_wanted) const;
  Contribution contribution_of(Example example, const Cause* cause, bool is_shrunk) const;

  FailureGroup& group_;
  Example example_;
  Laboratory* laboratory_;
  const Policy& policy_;
  Explanation causes_;
  bool is_routine_ = false;  ///< A refusal or crash that a plain baseline entry covers.
};

}  // namespace poolcheck
