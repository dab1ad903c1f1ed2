#pragma once

#include <functional>
#include <optional>
#include <string>

#include "poolcheck/suites/diagnosis/confirmation.hpp"
#include "poolcheck/suites/run/patience.hpp"
#include "poolcheck/targets/worker.hpp"

namespace poolcheck {

/// Puts single cases to a fresh worker of a target, after the run.
class Prober {
 public:
  /// Only `path` is of interest, unless it is empty.
  Prober(Target& target, const Policy& policy, Patience& patience, Seconds timeout,
         std::string path);

  /// The first fault that `is_wanted`, if the target can be asked and has one.
  std::optional<Fault> find_fault(const Case& question,
                                  const std::function<bool(const Fault&)>& is_wanted);
  Witness as_witness(const Case& example);
  /// How often to try a simpler case than `example`.
  std::int64_t shrinking_budget(const Case& example) const;

 private:
  std::optional<Outcome> ask(Expectation& expectation);
  std::optional<Observation> observe(Expectation& expectation);

  Target& target_;
  const Policy& policy_;
  Patience& patience_;
  Worker worker_;
  std::string path_;
  int timeouts_left_;
  bool is_restarting_ = false;
};

}  // namespace poolcheck
