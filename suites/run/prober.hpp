#pragma once

#include <exception>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "poolcheck/suites/diagnosis/confirmation.hpp"
#include "poolcheck/suites/run/laboratory.hpp"

namespace poolcheck {

/// Thrown in place of a probe once Patience::is_cut_short. What half a trial shows is not to be
/// trusted, so this ends the whole of it.
struct CutShort : std::exception {};

/// Puts single cases to a worker of a target, after the run.
class Prober {
 public:
  using Wanted = std::function<bool(const Fault&)>;

  /// Only `path` is of interest, unless it is empty.
  Prober(Laboratory& laboratory, Seconds timeout, std::string path);
  Prober(const Prober&) = delete;
  Prober& operator=(const Prober&) = delete;
  ~Prober();

  /// The first fault that `is_wanted`, if the target can be asked and has one.
  std::optional<Fault> find_fault(const Case& question, const Wanted& is_wanted);
  /// Nothing if the target cannot be asked, or does not support the case.
  std::optional<std::vector<Fault>> faults_in(const Case& question);
  /// On the path of interest, and without a search for suspects.
  std::optional<Observation> respond(const Case& question);
  /// Whether there is one now, whatever the target answered before.
  bool repeats(const Case& question, const Wanted& is_wanted);
  /// Replaces a worker that has served another prober. False if its own has not.
  bool renew_worker();

  /// `fault` is that of `example`.
  Witness as_witness(const Case& example, const Fault& fault);
  /// How often to try a simpler case than `example`.
  std::int64_t shrinking_budget(const Case& example, bool is_accepted) const;
  /// How many probes may try to refute the conditions of a finding.
  std::int64_t refuting_budget(const Fault& fault, bool is_accepted) const;

 private:
  bool is_slow() const;
  std::optional<Outcome> ask(Expectation& expectation);
  std::optional<Outcome> ask_anew(Expectation& expectation);
  std::optional<Fault> fault_in(Expectation& expectation, const std::optional<Outcome>& outcome,
                                const Wanted& is_wanted) const;
  std::optional<Observation> respond(Expectation& expectation, Readings readings);

  Laboratory& laboratory_;
  Seconds timeout_;
  std::string path_;
  int timeouts_left_;
  std::unique_ptr<Worker> worker_;
  bool is_worker_used_;
  RestartMeter restarts_;
};

}  // namespace poolcheck
