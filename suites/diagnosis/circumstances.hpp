#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>

namespace poolcheck {

class Expectation;
struct Capabilities;
struct Failure;
struct Finding;

/// What some failures have in common.
struct Circumstances {
  std::int64_t failures = 0;
  std::set<std::string> situations;  ///< Those that every case has.
  std::set<std::string> types;       ///< Those that some case has.
  /// The parts of the output that hold every wrong element, each with the number of failures whose
  /// output has other elements too.
  std::map<std::string, std::int64_t> places;
  std::map<std::string, std::int64_t> least;  ///< Of each size that every case has.

  /// Commutative.
  void merge(const Circumstances& other);
  bool operator==(const Circumstances&) const = default;
};

Circumstances circumstances_of(Expectation& expectation, const Failure& failure);

/// Sets the conditions, situations and types of a finding. They are those that its shrunk case has
/// too, since what a small number of failures share is mostly chance. None is what `all`, the
/// cases that could have failed, have anyway.
void state_conditions(Circumstances failures, const Circumstances& shrunk, const Circumstances& all,
                      Finding& finding);

/// What a sample shares of the cases that a target declares in the finding's opsets and operators.
Circumstances circumstances_of_any_case(const Finding& finding, const Capabilities& target);

}  // namespace poolcheck
