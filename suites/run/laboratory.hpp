#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "poolcheck/suites/run/patience.hpp"
#include "poolcheck/targets/worker.hpp"

namespace poolcheck {

/// What the investigations of one target share. A worker of a program or a Python function takes
/// long to start and to answer, so for such a target it keeps idle workers and small outcomes.
/// Safe to use from several threads.
class Laboratory {
 public:
  /// Keeps the references.
  Laboratory(Target& target, const Policy& policy, Patience& patience, Seconds timeout)
      : target_(target), policy_(policy), patience_(patience), timeout_(timeout) {}

  Target& target() const { return target_; }
  const Policy& policy() const { return policy_; }
  Patience& patience() const { return patience_; }
  Seconds timeout() const { return timeout_; }

  /// One with the usual timeout that has answered other probes, or null.
  std::unique_ptr<Worker> idle_worker();
  void keep(std::unique_ptr<Worker> worker);

  std::optional<Outcome> recall(const Case& question, const std::string& path);
  void remember(const Case& question, const std::string& path, const Outcome& outcome);

 private:
  bool is_thrifty() const;
  bool is_worth_keeping(const Case& question) const;

  Target& target_;
  const Policy& policy_;
  Patience& patience_;
  Seconds timeout_;

  std::mutex mutex_;  ///< Guards the rest.
  std::vector<std::unique_ptr<Worker>> idle_;
  std::map<std::pair<std::string, std::string>, Outcome> outcomes_;  ///< By path and case.
};

}  // namespace poolcheck
