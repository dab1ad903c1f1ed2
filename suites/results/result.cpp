#include "poolcheck/suites/result.hpp"

#include <algorithm>

namespace poolcheck {

Tally& Tally::operator+=(const Tally& other) {
  passed += other.passed;
  failed += other.failed;
  accepted += other.accepted;
  unsupported += other.unsupported;
  not_run += other.not_run;
  return *this;
}

void TargetSummary::add(const TargetSummary& other) {
  accepted_invalid += other.accepted_invalid;
  for (const auto& [path, count] : other.paths) paths[path] += count;
  for (const auto& [rule, counts] : other.readings) {
    for (const auto& [reading, count] : counts) readings[rule][reading] += count;
  }
}

Tally Result::total() const {
  Tally sum;
  for (const Cell& cell : cells) sum += cell.tally;
  return sum;
}

bool Result::judged_nothing() const {
  const bool needs_none = run.suite == "scan" && (targets.empty() || layers.empty());
  return !needs_none && total().judged() == 0;
}

bool Result::passed() const {
  return !run.is_incomplete && !judged_nothing() && total().failed == 0 &&
         std::ranges::none_of(layers, &Layer::is_hazard);
}

}  // namespace poolcheck
