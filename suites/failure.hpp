#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "poolcheck/reference/lowering.hpp"
#include "poolcheck/suites/result.hpp"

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

  const Rule& rule() const { return *rules.back(); }
};

}  // namespace poolcheck
