#pragma once

#include "poolcheck/suites/result.hpp"

namespace poolcheck {

/// A fault with no known cause can have several findings. This adds a note for each set of
/// new ones whose shrunk cases have the same sizes and wrong elements, and drops older such notes.
void note_kindred_findings(Result& result);

}  // namespace poolcheck
