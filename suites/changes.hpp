#pragma once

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
  /// Absent from the later result, which judged no case of their target and operator.
  std::vector<const Finding*> untested;
};

/// Findings are matched by id, so another build of the same runtime counts as the same target.
Changes changes_between(const Result& earlier, const Result& later);

}  // namespace poolcheck
