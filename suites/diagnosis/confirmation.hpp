#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "poolcheck/generators/capabilities.hpp"
#include "poolcheck/suites/diagnosis/cause.hpp"
#include "poolcheck/suites/failure.hpp"

namespace poolcheck {

/// What a target made of a probe.
struct Observation {
  std::optional<Answer> answer;  ///< None after a breakdown.
  std::optional<Failure> failure;
};

/// A target, as diagnosis sees it.
struct Witness {
  /// On the code path that failed. Nothing if the case cannot be put to it.
  std::function<std::optional<Observation>(Expectation&)> ask;
  const Capabilities& capabilities;
  /// How many probes of each sort to make.
  std::int64_t probes = 0;
  /// The causes that its baseline names for this failure.
  std::vector<const Cause*> known{};
  /// Probes cost so much that a known cause is spared most of them.
  bool is_slow = false;
  int edition = kNewestEdition;  ///< Of the catalogue, and of the rules of a trial.
  /// A known cause is from a shipped baseline, so this runtime is known to have it.
  bool is_vouched_for = false;

  bool knows(const Explanation& suspect) const;
};

struct Diagnosis {
  Explanation causes;  ///< Empty if no suspect stands up.
  /// A probe that the target fails for no cause in the catalogue.
  std::optional<Case> unexplained;
  bool is_doubtful = false;          ///< Few fresh cases bear one cause out, or many others do not.
  std::vector<const Cause*> rivals;  ///< Those that no probe has told from its one cause.
};

/// Tries the suspects for the failure of `example` on other cases, and keeps the one that goes on
/// predicting the target's answers where its rivals do not. It depends on nothing else.
/// `answer` is the wrong one, or null after a breakdown.
Diagnosis confirm(const std::vector<Explanation>& suspects, Expectation& example,
                  const Answer* answer, const Witness& witness);

/// The part of that for wrong values and indices.
Diagnosis confirm_values(const std::vector<Explanation>& suspects, Expectation& example,
                         const Answer& answer, const Witness& witness);

/// The same in two probes, for suspects that the witness knows. Empty if none stands up.
Explanation confirm_known(const std::vector<Explanation>& suspects, Expectation& example,
                          const Witness& witness);

/// The best of some suspects that have all been borne out by their shapes.
Explanation choose_suspect(const std::vector<Explanation>& suspects, Expectation& example,
                           const Witness& witness);

/// The part of `confirm` for a wrong shape, or a refusal that may come of one.
void keep_confirmed_shapes(std::vector<Explanation>& suspects, const Expectation& example,
                           const Witness& witness);

/// The part of that for an invalid case: the breakdown must go when the case is put right.
Diagnosis confirm_invalidity(const Explanation& suspect, const Expectation& example,
                             const Witness& witness);

/// The part of that for refusals and breakdowns: the first trigger that fails the case by itself,
/// and whose remedies all cure it. Null if there is none.
const Cause* confirm_trigger(const std::vector<const Cause*>& triggers, const Expectation& example,
                             const Witness& witness);

}  // namespace poolcheck
