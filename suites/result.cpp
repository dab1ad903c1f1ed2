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

Tally Result::total() const {
  Tally sum;
  for (const Cell& cell : cells) sum += cell.tally;
  return sum;
}

bool Result::passed() const {
  const Tally sum = total();
  return sum.judged() > 0 && sum.failed == 0;
}

}  // namespace poolcheck
