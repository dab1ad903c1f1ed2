#pragma once

#include <bitset>
#include <string_view>
#include <vector>

#include "poolcheck/reference/expectation.hpp"

namespace poolcheck {

/// Something that a case exercises. Baselines state their conditions in these.
struct Situation {
  std::string_view name;
  std::string_view description;
  /// For a valid case that is not too large.
  bool (*occurs)(Expectation&);
};

const std::vector<Situation>& situations();

/// Throws an InputError with the nearest name.
const Situation& situation_named(std::string_view name);

/// Never for a case that is invalid or too large.
bool occurs_in(const Situation& situation, Expectation& expectation);

/// Bit i stands for situations()[i].
using SituationSet = std::bitset<256>;

/// Empty for a case that is invalid or too large.
SituationSet situations_of(Expectation& expectation);

}  // namespace poolcheck
