#pragma once

#include <atomic>
#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <utility>

#include "poolcheck/suites/verdict.hpp"

namespace poolcheck {

/// Keeps a target that hangs or crashes again and again from stretching a run without limit.
/// Safe to use from several threads.
class Patience {
 public:
  Patience(const Target& target, const Policy& policy) : target_(target), policy_(policy) {}

  /// Notes a breakdown.
  void count(const Case& question, const Verdict& verdict);
  /// Notes the time that a crash took, or the start of the next worker.
  void charge_restart(Seconds lost);
  /// Why the target does not get this case, if it does not.
  std::optional<std::string> reason_to_skip(Expectation& expectation);
  /// It gets no case at all that the baseline does not expect to hang.
  bool is_spent();

  /// The same for the probes of diagnosis and shrinking, which have a budget of their own.
  void charge_probe(Seconds lost);
  bool allows_probes();

 private:
  const Target& target_;
  const Policy& policy_;
  std::atomic<bool> may_skip_ = false;

  std::mutex mutex_;  ///< Guards the rest.
  /// By the entry that covers them, or null, and by operator, or empty for all.
  std::map<std::pair<const BaselineEntry*, std::string>, int> timeouts_;
  std::map<std::string, int> crashes_;  ///< Those beyond the baseline, by operator.
  Seconds lost_to_restarts_{0};
  Seconds lost_in_probes_{0};
};

}  // namespace poolcheck
