#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "poolcheck/core/plan.hpp"
#include "poolcheck/core/rule.hpp"
#include "poolcheck/reference/family.hpp"

namespace poolcheck {

/// One reading of an open rule.
struct Reading {
  const Rule* rule = nullptr;
  std::size_t number = 0;  ///< Into Rule::readings, so 0 is the principal one.

  const std::string& text() const { return rule->readings.at(number); }
  bool operator==(const Reading&) const = default;
};

/// A plan, and the readings other than the principal ones that it rests on.
struct Interpretation {
  Plan plan;
  std::vector<Reading> departures;
};

/// Why a case is invalid.
struct Violation {
  const Rule* rule = nullptr;
  std::string why;
};

/// Rules that bear on one aspect of an answer, from the most general to the most specific.
using RuleChain = std::vector<const Rule*>;

/// What an opset's rules make of a case. Only `family` and `violation` are set for an invalid one.
struct Lowering {
  const Family* family = nullptr;
  std::optional<Violation> violation;

  /// The principal one first.
  std::vector<Interpretation> interpretations;
  /// Open rules that give the case several plans, or let it be refused.
  std::vector<const Rule*> open_rules;
  /// A reading under which refusing the case is right.
  std::optional<Reading> refusal;

  RuleChain shape_rules;
  RuleChain index_rules;
  /// Rules beyond the general one that decide which taps a window has, or what is done to them.
  RuleChain value_rules;
  /// Decides the value of a window with overhang, where the rule for padding does not.
  const Rule* overhang_rule = nullptr;

  /// The principal plan.
  const Plan& plan() const { return interpretations.front().plan; }
};

}  // namespace poolcheck
