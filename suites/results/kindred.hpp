#pragma once

#include "poolcheck/suites/result.hpp"

namespace poolcheck {

/// A fault with no known cause has a finding for each operator. This adds a note for each set of
/// new ones whose shrunk cases have the same sizes and wrong elements, and drops older such notes.
void note_kindred_findings(Result& result);

}  // namespace poolcheck
