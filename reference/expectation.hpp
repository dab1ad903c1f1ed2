#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "poolcheck/core/answer.hpp"
#include "poolcheck/core/case.hpp"
#include "poolcheck/reference/evaluation.hpp"
#include "poolcheck/reference/lowering.hpp"

namespace poolcheck {

/// The set of acceptable answers to a case. Each plan is evaluated when it is first needed.
class Expectation {
 public:
  /// Keeps a reference to `question`. Throws InputError for an unknown opset or operator.
  explicit Expectation(const Case& question,
                       Accumulation accumulation = Accumulation::at_least_f32);
  explicit Expectation(Case&&, Accumulation = Accumulation::at_least_f32) = delete;

  const Case& question() const { return question_; }
  Accumulation accumulation() const { return accumulation_; }
  const Lowering& lowering() const { return lowering_; }

  /// Why a valid case is too large to judge, if it is under any reading.
  const std::optional<std::string>& too_large() const { return too_large_; }

  /// Of lowering().interpretations[number], for a valid case that is not too large.
  const Evaluation& evaluation(std::size_t number);

  /// The answer under the principal readings: outputs, Invalid, or Unsupported if too large.
  Answer principal();

  /// The open rules that touch the case, in its plans or in some element.
  std::vector<const Rule*> open_rules();

  /// A reading under which a target may refuse this valid case.
  std::optional<Reading> refusal();

 private:
  const Case& question_;
  Accumulation accumulation_;
  Lowering lowering_;
  std::optional<std::string> too_large_;
  std::vector<std::optional<Evaluation>> evaluations_;
};

}  // namespace poolcheck
