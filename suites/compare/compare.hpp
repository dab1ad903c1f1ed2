#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "poolcheck/reference/translation/discrepancy.hpp"

// Where attributes that look the same mean different things in two opsets. Small layers are
// enumerated, spelt in both and lowered, and those that differ are grouped by the rules at work.
namespace poolcheck::translation {

struct Difference {
  Aspect aspect = Aspect::validity;
  std::vector<const Rule*> rules;
  /// "the stride", if the opsets agree until that is left to their defaults.
  std::string omitted;
  /// Set if the principal readings agree, but one opset also allows this one.
  std::optional<Reading> reading;
  /// 0 or 1: the opset that allows the reading, or in which the case is invalid.
  std::size_t side = 0;

  std::array<std::vector<std::string>, 2> operators;
  /// Empty if f32 is among them.
  std::vector<ElementType> types;
  /// Statements that are all true of every layer that differs so.
  std::vector<std::string> condition;
  /// Whether every enumerated layer that meets the condition differs, in this way or one that hides
  /// it.
  bool is_exact = true;
  std::int64_t layers = 0;  ///< How many of the enumerated ones differ so.
  Counterexample example;   ///< Under the reading, if there is one.
};

/// Something that only one of the opsets can say.
struct Gap {
  std::size_t side = 0;  ///< The one that can.
  std::string what;      ///< "dilations", "windowed Lp pool"
  std::vector<std::string> operators;
};

struct OpsetComparison {
  std::array<Opset, 2> opsets;
  std::int64_t layers = 0;  ///< That both can spell, and at least one allows.
  /// Wrong answers first, then validity, then what open rules allow.
  std::vector<Difference> differences;
  std::vector<Gap> gaps;
};

/// Each has a version if its family has any.
OpsetComparison compare(const Opset& first, const Opset& second);

}  // namespace poolcheck::translation
