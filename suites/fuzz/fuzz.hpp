#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>

#include "poolcheck/generators/schedule.hpp"
#include "poolcheck/suites/replay.hpp"
#include "poolcheck/suites/runner.hpp"

namespace poolcheck {

struct Campaign {
  Schedule schedule;
  /// It ends with the first of these, or when it is interrupted.
  std::optional<Seconds> time;
  std::optional<std::int64_t> cases;  ///< Generated ones, over all shards.
  Replay corpus;                      ///< Runs first.
  std::optional<Result> earlier;      ///< The run that this one continues.
  /// Gets the result so far soon after each new failure, and otherwise every few seconds.
  /// It is marked as incomplete, so that what a killed run leaves does not pass.
  std::function<void(Result)> on_checkpoint;
};

/// The selected cases of a corpus. One that cannot be read goes to `take_bad` and gets a note, and
/// makes the run incomplete.
Replay load_corpus(const std::filesystem::path& folder, const Selection& selection,
                   const TakeBadCase& take_bad);

/// Generated cases, steered toward the pairs of situations that have been rarest so far. They
/// depend on the seed and the corpus, and not on the number of jobs.
Result run_fuzz(const Campaign& campaign, const Targets& targets, const RunOptions& options);

}  // namespace poolcheck
