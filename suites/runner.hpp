#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <memory>
#include <string_view>

#include "poolcheck/formats/stored_case.hpp"
#include "poolcheck/suites/result.hpp"
#include "poolcheck/suites/verdict.hpp"
#include "poolcheck/targets/target.hpp"

namespace poolcheck {

struct RunOptions {
  Policy policy;
  std::int64_t jobs = 1;
  Seconds timeout{10};  ///< For one case.
  std::int64_t shard = 0;
  std::int64_t shard_count = 1;
  /// Called by one job at a time with the cases done, their total, and the failed verdicts.
  std::function<void(std::int64_t, std::int64_t, std::int64_t)> on_progress;
  /// Once it is true no more cases run. What has been seen is still shrunk and reported.
  const std::atomic<bool>* interrupted = nullptr;
  /// Called with the outcome of each case, but not of a probe. Several jobs may call it at once.
  std::function<void(const Target&, const Outcome&)> on_outcome{};
};

/// The cases of a suite, over all shards.
struct CaseSource {
  std::int64_t count = 0;
  /// Called from several threads.
  std::function<StoredCase(std::int64_t number)> at;
  /// How many go to a worker in one message.
  std::int64_t batch_size = 1;
};

/// The least of the targets' default numbers of cases.
std::int64_t gate_cases_of(const Targets& targets);

/// A batch that the slowest of the targets answers in a fraction of a second.
std::int64_t batch_size_for(const Targets& targets);

/// A result with this note is incomplete.
inline constexpr std::string_view kCutShortNote =
    "The interruption cut diagnosis short, so some findings are not confirmed or shrunk, and may "
    "have other ids than usual. Replay their cases to finish it.";

/// A run that is given its cases in stages. It keeps references to its arguments.
class Runner {
 public:
  Runner(const Targets& targets, const RunOptions& options);
  ~Runner();

  /// Runs the cases with the numbers from `first` up to `end`, and judges the answers.
  void judge(const CaseSource& source, std::int64_t first, std::int64_t end);
  /// Whether a failure has been seen that is unlike any before the last conclusion.
  bool has_news() const;
  /// Whether no target gets cases any more, as all keep hanging.
  bool has_given_up() const;
  const Coverage& coverage() const;
  const Evidence& evidence() const;
  /// Diagnoses and shrinks what is new, and sums up all stages so far.
  Result conclude();

 private:
  class State;
  std::unique_ptr<State> state_;
};

/// Runs this shard's cases on every target, judges the answers, and diagnoses and shrinks the
/// failures. The result does not depend on the number of jobs, unless a target times out or is
/// flaky.
Result run_cases(const CaseSource& source, const Targets& targets, const RunOptions& options);

}  // namespace poolcheck
