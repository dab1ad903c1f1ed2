#include <optional>
#include <utility>

#include "poolcheck/reference/opsets.hpp"
#include "poolcheck/suites/diagnosis/confirmation.hpp"
#include "poolcheck/suites/diagnosis/probes.hpp"

namespace poolcheck {
namespace {

bool is_set_off(const Cause& cause, const Case& question) {
  const Lowering lowering = lower(question);
  return !lowering.violation && cause.trigger(question, lowering.plan());
}

Case remedied(Case question, const Cause& cause, int variant) {
  if (is_set_off(cause, question)) cause.remedy(question, lower(question).plan(), variant);
  return question;
}

/// Nothing if the target cannot be asked, or fails in the other way that hides this one.
std::optional<bool> has_symptom(const Case& question, Cause::Symptom symptom,
                                const Witness& witness) {
  Expectation expectation(question);
  const std::optional<Observation> seen =
      expectation.lowering().violation ? std::nullopt : witness.ask(expectation);
  if (!seen) return std::nullopt;
  if (symptom == Cause::Symptom::breakdown) return !seen->answer;
  if (!seen->answer) return std::nullopt;
  return !std::holds_alternative<Outputs>(*seen->answer);
}

}  // namespace

Diagnosis confirm_invalidity(const Explanation& suspect, const Expectation& example,
                             const Witness& witness) {
  std::optional<Case> valid = valid_neighbour(example.question(), witness.capabilities);
  if (valid && has_symptom(*valid, Cause::Symptom::breakdown, witness) == true)
    return {{}, std::move(valid)};
  return {suspect};
}

const Cause* confirm_trigger(const std::vector<const Cause*>& triggers, const Expectation& example,
                             const Witness& witness) {
  for (const Cause* cause : triggers) {
    const auto is_cured = [&](const Case& question) {
      for (int variant = 0; variant < cause->variants; ++variant) {
        if (has_symptom(remedied(question, *cause, variant), cause->symptom, witness) != false)
          return false;
      }
      return true;
    };
    // Another trigger of the case may be enough too, and would hide the cure.
    Case alone = example.question();
    for (const Cause* other : triggers) {
      Case without = other == cause ? alone : remedied(alone, *other, 0);
      Expectation expectation(without);
      if (is_set_off(*cause, without) && witness.capabilities.includes(expectation))
        alone = std::move(without);
    }
    const bool fails_alone =
        alone == example.question() || has_symptom(alone, cause->symptom, witness) == true;
    if (is_cured(fails_alone ? alone : example.question())) return cause;
  }
  return nullptr;
}

}  // namespace poolcheck
