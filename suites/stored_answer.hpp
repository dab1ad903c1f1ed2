#pragma once

#include <optional>

#include "poolcheck/formats/stored_case.hpp"
#include "poolcheck/suites/verdict.hpp"

namespace poolcheck {

/// Holds the answer stored with a case to the reference. Nothing if the case stores none, or
/// stores "unsupported", which claims nothing. `expectation` is that of the case, and not too
/// large.
std::optional<Verdict> judge_stored_answer(Expectation& expectation, const StoredCase& stored,
                                           Readings readings);

}  // namespace poolcheck
