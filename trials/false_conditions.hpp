#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "poolcheck/suites/finding.hpp"
#include "poolcheck/trials/slip.hpp"

namespace poolcheck::trials {

/// One condition that a finding of a slip states, in the words that its reader gets.
struct Claim {
  const Slip* slip;
  const Finding* finding;
  std::string condition;
};

/// Those that some failure among the first `cases` of `seed` does not meet. A finding with a cause
/// answers for the failures that the cause reproduces, and one with none for the others of its
/// operators and kind.
std::vector<Claim> false_conditions(const std::vector<Claim>& claims, std::uint64_t seed,
                                    std::int64_t cases);

}  // namespace poolcheck::trials
