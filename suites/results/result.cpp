#include "poolcheck/suites/result.hpp"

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

bool Result::passed() const {
  const Tally sum = total();
  return !run.is_incomplete && sum.judged() > 0 && sum.failed == 0;
}

}  // namespace poolcheck
