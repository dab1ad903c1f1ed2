#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <ostream>
#include <vector>

#include "poolcheck/trials/slip.hpp"

namespace poolcheck::trials {

struct WrongTrial {
  std::vector<Slip> slips;
  std::uint64_t seeds = 10;  ///< From 1 to this.
  std::int64_t cases = 20'000;
  /// Of the gate that shrinks and diagnoses. It runs at least up to the first failure.
  std::int64_t gate_cases = 2000;
  std::int64_t jobs = 1;
  std::optional<std::filesystem::path> backend_tests;
  /// Of another seed, against whose failures the findings' conditions are held.
  std::int64_t fresh_cases = 0;
  bool lists_findings = false;
};

/// Prints a line for each slip, and totals. True if every slip is caught on every seed, none
/// gets a wrong name, and the median shrunk input has at most 8 elements.
bool run_wrong_trial(const WrongTrial& trial, std::ostream& out);

}  // namespace poolcheck::trials
