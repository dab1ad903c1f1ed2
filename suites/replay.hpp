#pragma once

#include <filesystem>
#include <optional>
#include <vector>

#include "poolcheck/generators/selection.hpp"
#include "poolcheck/suites/runner.hpp"

namespace poolcheck {

/// The stored cases of a replay.
struct Replay {
  std::vector<StoredCase> cases;
  std::vector<std::string> notes;  ///< On what was left out.
};

/// Reads everything first, so that a wrong file is an InputError before any case has run. Keeps the
/// selected cases, and of those the first `most` if given.
Replay load_replay(const std::vector<std::filesystem::path>& paths, const Selection& selection,
                   std::optional<std::int64_t> most);

Result run_replay(const Replay& replay, const Targets& targets, const RunOptions& options);

}  // namespace poolcheck
