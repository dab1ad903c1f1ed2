#pragma once

#include <cstdint>
#include <ostream>

namespace poolcheck::trials {

struct LawfulTrial {
  std::int64_t cases = 1'000'000;
  std::uint64_t seed = 1;
  std::int64_t jobs = 1;
};

/// Runs the gate over all opsets on make_lawful(), and prints the cases of each path and any
/// finding. True if it passed.
bool run_lawful_trial(const LawfulTrial& trial, std::ostream& out);

}  // namespace poolcheck::trials
