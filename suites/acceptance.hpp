#pragma once

#include <cmath>

#include "poolcheck/reference/evaluation.hpp"

// Whether one element of an answer is right. `departs(rule)` says whether the second reading of a
// rule, given by its short name, is allowed.
namespace poolcheck {

inline bool is_same_value(Number left, Number right) {
  return left == right || (std::isnan(left) && std::isnan(right));
}

template <class Departs>
bool is_acceptable_value(const Plan& plan, const ElementExpectation& expected, Number principal,
                         Number value, const Departs& departs) {
  const auto& [values, alternative, facts] = expected;
  if (values.contains(value)) {
    const bool is_other_zero = plan.reduction == Reduction::maximum && value == 0 &&
                               std::signbit(value) != std::signbit(principal);
    return !is_other_zero || departs("tie");
  }
  const bool is_stand_in = value == 0 || value == traits(plan.type).lowest || std::isnan(value);
  if (facts.undefined) return is_stand_in && departs("empty-window");
  if (facts.nan) {
    const bool skips_nan =
        std::isnan(alternative) ? is_stand_in || value == -kInfinity : value == alternative;
    return skips_nan && departs("nan-maximum");
  }
  return plan.reduction == Reduction::average && value == alternative;
}

/// For an acceptable `value`. `points_at_value()` says whether the index is that of a tap with it.
template <class PointsAtValue, class Departs>
bool is_acceptable_index(const ElementExpectation& expected, Number value, bool is_principal,
                         const PointsAtValue& points_at_value, const Departs& departs) {
  const bool skips_nan = expected.facts.nan && !std::isnan(value);
  if (expected.facts.undefined || (skips_nan && std::isnan(expected.alternative))) return true;
  if (!skips_nan && is_principal) return true;
  return points_at_value() && (skips_nan || departs(expected.facts.nan ? "nan-index" : "tie"));
}

}  // namespace poolcheck
