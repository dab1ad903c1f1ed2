#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "poolcheck/core/case.hpp"
#include "poolcheck/generators/selection.hpp"

namespace poolcheck {

/// The cases of a gate. Each is a function of the selection, the seed and its index alone.
class Schedule {
 public:
  /// Throws InputError if the selection is wrong or empty.
  Schedule(const Selection& selection, std::uint64_t seed);

  /// Safe to call from several threads.
  Case at(std::int64_t index) const;
  std::uint64_t seed() const { return seed_; }

 private:
  std::uint64_t seed_;
  /// One turn through all subjects, the more intricate ones several times.
  std::vector<std::function<Case(std::int64_t index)>> round_;
};

}  // namespace poolcheck
