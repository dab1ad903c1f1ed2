#pragma once

#include <bitset>
#include <cstddef>
#include <string_view>
#include <vector>

#include "poolcheck/reference/expectation.hpp"

namespace poolcheck {

struct SituationFacts;

/// Something that a case exercises. Baselines state their conditions in these.
struct Situation {
  std::string_view name;
  std::string_view description;
  /// Completes "only ...": "with dilation".
  std::string_view phrase;
  bool (*holds)(const SituationFacts&);
  /// What must be known of a case to tell, each dearer than the one before.
  enum class Needs { plan, values, windows } needs = Needs::plan;
  /// A smallest case has it anyway, so it says nothing about a failure.
  bool is_plain = false;
  /// For a valid case that is not too large. A situation of your own needs only this, or `holds`.
  bool (*occurs)(Expectation&) = nullptr;
};

const std::vector<Situation>& situations();

/// Throws an InputError with the nearest name.
const Situation& situation_named(std::string_view name);

/// Its place in situations(), of which it is an element.
std::size_t number_of(const Situation& situation);

/// Never for a case that is invalid or too large.
bool occurs_in(const Situation& situation, Expectation& expectation);

/// Bit i stands for situations()[i].
using SituationSet = std::bitset<256>;

/// Empty for a case that is invalid or too large.
SituationSet situations_of(Expectation& expectation);

}  // namespace poolcheck
