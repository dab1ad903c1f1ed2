#include "poolcheck/suites/diagnosis/confirmation.hpp"

#include <algorithm>
#include <iterator>
#include <utility>

#include "poolcheck/suites/diagnosis/search.hpp"

namespace poolcheck {

bool Witness::knows(const Explanation& suspect) const {
  return std::ranges::all_of(
      suspect, [&](const Cause* cause) { return std::ranges::count(known, cause) > 0; });
}

Diagnosis confirm(const std::vector<Explanation>& suspects, Expectation& example,
                  const Answer* answer, const Witness& witness) {
  if (suspects.empty()) return {};
  if (suspects[0][0]->symptom == Cause::Symptom::observed) return {suspects[0]};
  if (example.lowering().violation) return confirm_invalidity(suspects[0], example, witness);
  std::vector<const Cause*> triggers;
  std::vector<Explanation> models;
  for (const Explanation& suspect : suspects) {
    if (suspect.front()->symptom == Cause::Symptom::wrong_answer) {
      models.push_back(suspect);
    } else {
      triggers.push_back(suspect.front());
    }
  }
  std::ranges::stable_partition(triggers, [&](const Cause* one) { return witness.knows({one}); });
  // A misreading that the target is seen to have says more than the trigger that it leads to.
  if (witness.edition > 1 && !triggers.empty() && !witness.knows({triggers.front()})) {
    keep_confirmed_shapes(models, example, witness);
    if (!models.empty()) return {choose_suspect(models, example, witness)};
  }
  if (const Cause* trigger = confirm_trigger(triggers, example, witness)) return {{trigger}};

  const auto* outputs = std::get_if<Outputs>(answer);
  const bool is_about_shape =
      outputs == nullptr || !gives_shape({}, example, outputs->output.shape());
  std::vector<Explanation> known;
  std::ranges::copy_if(models, std::back_inserter(known),
                       [&](const Explanation& one) { return witness.knows(one); });
  // Two probes cannot tell a rival from the known cause, whose entry would then hide it.
  const bool has_rivals = known.size() < models.size() && !witness.is_vouched_for;
  if (witness.is_slow && !known.empty() && !has_rivals) {
    Explanation causes = is_about_shape ? known[0] : confirm_known(known, example, witness);
    if (!causes.empty()) return {std::move(causes)};
  }
  if (is_about_shape) keep_confirmed_shapes(models, example, witness);
  if (models.empty()) return {};
  // A shape has few ways to be wrong.
  if (is_about_shape)
    return {.causes = choose_suspect(models, example, witness), .is_doubtful = true};
  return confirm_values(models, example, *answer, witness);
}

}  // namespace poolcheck
