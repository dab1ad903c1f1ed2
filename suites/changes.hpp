#pragma once

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "poolcheck/suites/result.hpp"

namespace poolcheck {

/// How the findings of two results differ. It points into both.
struct Changes {
  // Of the later result.
  std::vector<const Finding*> added;
  std::vector<const Finding*> unchanged;
  // Of the earlier one.
  std::vector<const Finding*> fixed;
  /// Absent from the later result, which did not run the kind of case that showed them.
  std::vector<const Finding*> untested;
  /// The earlier and the later name, if each result has one target that the other lacks.
  std::optional<std::pair<std::string, std::string>> renamed;
};

/// Findings are matched by id, so another build of the same runtime counts as the same target. So
/// does one that is `renamed`, such as a plugin at another path.
Changes changes_between(const Result& earlier, const Result& later);

}  // namespace poolcheck
