#pragma once

#include "poolcheck/generators/capabilities.hpp"
#include "poolcheck/suites/judge.hpp"

namespace poolcheck {

/// As `judge`, but inside what a target has declared, "unsupported" is a refusal.
inline Judgement judge_as_declared(Expectation& expectation, const Answer& answer,
                                   const Capabilities& declared, Readings readings) {
  const auto* unsupported = std::get_if<Unsupported>(&answer);
  if (unsupported == nullptr || !declared.is_declared || expectation.lowering().violation ||
      !declared.includes(expectation))
    return judge(expectation, answer, readings);
  Judgement judgement = judge(expectation, Invalid{unsupported->why}, readings);
  if (judgement.failure) judgement.failure->message += ", which it has declared to support";
  return judgement;
}

}  // namespace poolcheck
