#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <vector>

#include "poolcheck/formats/case_files.hpp"
#include "poolcheck/generators/selection.hpp"
#include "poolcheck/suites/runner.hpp"

namespace poolcheck {

class CaseSpool;

/// The stored cases of a replay.
struct Replay {
  std::vector<StoredCase> cases;
  std::vector<std::string> notes;  ///< On what was left out.
  /// The cases that follow `cases`, if stream_replay had too many to keep in memory.
  std::shared_ptr<CaseSpool> spooled;
  /// Some could not be read, so its result is incomplete.
  bool has_bad_cases = false;

  std::int64_t size() const;
  StoredCase at(std::int64_t number) const;
};

/// Reads everything first, so that a wrong file is an InputError before any case has run. Keeps the
/// selected cases, and of those the first `most` if given.
Replay load_replay(const std::vector<std::filesystem::path>& paths, const Selection& selection,
                   std::optional<std::int64_t> most);

/// The same in little memory, however many cases there are. Those that cannot be read go to
/// `take_bad`, and the others are kept.
Replay stream_replay(const std::vector<std::filesystem::path>& paths, const Selection& selection,
                     std::optional<std::int64_t> most, const TakeBadCase& take_bad);

Result run_replay(const Replay& replay, const Targets& targets, const RunOptions& options);

}  // namespace poolcheck
