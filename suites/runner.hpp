#pragma once

#include <cstdint>
#include <functional>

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
};

/// The cases of a suite, over all shards.
struct CaseSource {
  std::int64_t count = 0;
  /// Called from several threads.
  std::function<StoredCase(std::int64_t number)> at;
  /// How many go to a worker in one message.
  std::int64_t batch_size = 1;
};

/// Runs this shard's cases on every target, judges the answers and shrinks the failures.
/// The result does not depend on the number of jobs, unless a target times out or is flaky.
Result run_cases(const CaseSource& source, const Targets& targets, const RunOptions& options);

}  // namespace poolcheck
