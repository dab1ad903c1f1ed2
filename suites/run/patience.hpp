#pragma once

#include <atomic>
#include <chrono>
#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <utility>

#include "poolcheck/suites/verdict.hpp"

namespace poolcheck {

/// Measures what breakdowns cost one worker: their own time, and the start of the next process.
class RestartMeter {
 public:
  void start() { start_ = std::chrono::steady_clock::now(); }
  /// The time since `start` if this outcome or the one before is a breakdown, and otherwise none.
  Seconds lost_to(const Outcome& outcome);

 private:
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  bool is_restarting_ = false;
};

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
  /// For a reason that need not be the target's fault.
  void end_probes(std::string why);
  /// Why it gets no more probes, if it does not.
  std::optional<std::string> reason_not_to_probe();
  bool allows_probes() { return !reason_not_to_probe(); }
  /// The run was interrupted, and someone is waiting for its report.
  void cut_short() { is_cut_short_ = true; }
  bool is_cut_short() const { return is_cut_short_; }

 private:
  const Target& target_;
  const Policy& policy_;
  std::atomic<bool> may_skip_ = false;
  std::atomic<bool> is_cut_short_ = false;

  std::mutex mutex_;  ///< Guards the rest.
  /// By the entry that covers them, or null, and by operator, or empty for all.
  std::map<std::pair<const BaselineEntry*, std::string>, int> timeouts_;
  std::map<std::string, int> crashes_;  ///< Those beyond the baseline, by operator.
  Seconds lost_to_restarts_{0};
  Seconds lost_in_probes_{0};
  std::optional<std::string> end_of_probes_;
};

}  // namespace poolcheck
