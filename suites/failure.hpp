#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "poolcheck/reference/lowering.hpp"
#include "poolcheck/suites/finding.hpp"

namespace poolcheck {

/// What is wrong with one answer.
struct Failure {
  FailureKind kind = FailureKind::value;
  /// The rules that bear on it. The last, most specific one is named.
  RuleChain rules;
  std::string message;
  std::vector<std::int64_t> wrong_elements;
  /// The interpretation that the answer came closest to.
  std::size_t interpretation = 0;
  /// How many of the last rules could each be the broken one. Only shrinking can tell them apart.
  std::size_t suspects = 1;

  const Rule& rule() const { return *rules.back(); }
  /// A wrong shape that mixes the readings of an open rule, which makes a poor example of its
  /// cause.
  bool mixes_readings() const {
    return kind == FailureKind::shape && rule().standing == Standing::open;
  }
  bool may_break(const Rule& candidate) const {
    return std::ranges::count(std::span(rules).last(suspects), &candidate) > 0;
  }
};

}  // namespace poolcheck
