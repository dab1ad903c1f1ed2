#include "poolcheck/generators/situations.hpp"

#include "poolcheck/core/input_error.hpp"
#include "poolcheck/core/spelling.hpp"
#include "poolcheck/generators/situation_facts.hpp"

namespace poolcheck {
namespace {

bool has_situations(const Expectation& expectation) {
  return !expectation.lowering().violation && !expectation.too_large();
}

}  // namespace

const Situation& situation_named(std::string_view name) {
  std::vector<std::string> known;
  for (const Situation& situation : situations()) {
    if (situation.name == name) return situation;
    known.emplace_back(situation.name);
  }
  throw InputError(unknown_name("situation", name, known));
}

std::size_t number_of(const Situation& situation) {
  return static_cast<std::size_t>(&situation - situations().data());
}

SituationSet situations_of(Expectation& expectation) {
  if (!has_situations(expectation)) return {};
  return situations_of(SituationFacts(expectation, Situation::Needs::windows));
}

bool occurs_in(const Situation& situation, Expectation& expectation) {
  if (!has_situations(expectation)) return false;
  if (situation.holds == nullptr) return situation.occurs(expectation);
  return situation.holds(SituationFacts(expectation, situation.needs));
}

}  // namespace poolcheck
