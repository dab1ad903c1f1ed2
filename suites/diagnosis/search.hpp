#pragma once

#include <vector>

#include "poolcheck/suites/diagnosis/cause.hpp"

namespace poolcheck {

/// All smallest sets of causes that reproduce a wrong answer, or a wrong shape alone, or that could
/// have set off a refusal or, if `answer` is null, a breakdown. It depends on nothing but the case
/// and the answer. They are suspects only: a small case is often reproduced by chance.
std::vector<Explanation> suspects_for(Expectation& expectation, const Answer* answer,
                                      int edition = kNewestEdition);

/// Whether an implementation with exactly these causes could give `answer`.
bool reproduces(const Explanation& explanation, Expectation& expectation, const Answer& answer,
                const Variants& ruled_out = {});

/// The variants of its causes with which `explanation` does not reproduce the answer.
Variants variants_ruled_out(const Explanation& explanation, Expectation& expectation,
                            const Answer& answer);

/// Whether `outputs` are not what it gives in the very elements that it makes wrong. A second fault
/// that is unrelated mostly shows in others.
bool clashes_with(const Explanation& explanation, Expectation& expectation, const Outputs& outputs);

/// Whether its output could have this shape. Any empty one goes with a case that it has lost.
bool gives_shape(const Explanation& explanation, const Expectation& expectation,
                 const Shape& shape);

/// The outputs that such an implementation gives, one for each variant and reading.
std::vector<Outputs> predictions_of(const Explanation& explanation, const Expectation& expectation,
                                    const Variants& ruled_out = {});

}  // namespace poolcheck
