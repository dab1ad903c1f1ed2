#pragma once

#include <string>
#include <vector>

#include "poolcheck/suites/result.hpp"

namespace poolcheck {

struct NamedResult {
  std::string name;  ///< Where it came from, for messages.
  Result result;
};

/// The shards of one run give that run's counts and findings. Other results are added up, and their
/// findings joined by id. A missing shard is named in a note, and leaves the result incomplete.
/// A repeated one is an InputError, and so is one run that comes split in two ways.
Result merge_results(std::vector<NamedResult> parts);

/// Adds `more` to `sum`, which keeps its own account of the run but for the time.
void add_result(Result& sum, Result more);

/// The arguments of a run without those that cannot change what it finds, such as --jobs, and in
/// an order that does not depend on how they were typed.
std::vector<std::string> settings_of(const RunInfo& run);

}  // namespace poolcheck
