#include "poolcheck/suites/judge.hpp"

#include <fmt/format.h>

#include <tuple>
#include <utility>

#include "poolcheck/core/spelling.hpp"

namespace poolcheck {
namespace {

/// Smaller for a failure that got further through the comparison, and then for fewer wrong
/// elements.
auto remoteness(const Failure& failure) {
  // A fault in the form of the indices is found only once the output has the right shape.
  const bool is_misshapen =
      failure.kind == FailureKind::shape && !failure.rule().id.ends_with("/outputs");
  return std::tuple(is_misshapen, failure.kind != FailureKind::index,
                    failure.wrong_elements.size());
}

/// The first interpretation that the outputs fit, or else the one that they come closest to.
Comparison best_comparison(Expectation& expectation, const Outputs& outputs) {
  const std::vector<Interpretation>& interpretations = expectation.lowering().interpretations;
  Comparison best = compare(expectation, 0, outputs, Readings::any);
  for (std::size_t number = 1; best.failure && number < interpretations.size(); ++number) {
    Comparison other = compare(expectation, number, outputs, Readings::any);
    if (!other.failure || remoteness(*other.failure) < remoteness(*best.failure))
      best = std::move(other);
  }
  if (best.failure) {
    for (const Reading& reading : interpretations[best.failure->interpretation].departures) {
      best.failure->message += fmt::format(", taking {} as '{}'", reading.rule->id, reading.text());
    }
  }
  return best;
}

/// Names the rule on accumulation if the outputs would pass without it, and otherwise what is still
/// wrong without it.
void blame_narrow_sums(const Expectation& expectation, const Outputs& outputs, Failure& failure) {
  const Plan& plan = expectation.lowering().plan();
  const bool is_widened = traits(plan.type).bytes == 2 && plan.reduction != Reduction::maximum &&
                          expectation.accumulation() == Accumulation::at_least_f32;
  if (failure.kind != FailureKind::value || !is_widened) return;
  Expectation relaxed(expectation.question(), Accumulation::element_type);
  std::optional<Failure> remaining = best_comparison(relaxed, outputs).failure;
  if (!remaining) {
    // The relaxed bound of a large window is wide enough to hold other faults too.
    failure.rules.push_back(&expectation.lowering().family->rule("accumulation"));
    failure.suspects = 2;
  } else if (&remaining->rule() != &failure.rule()) {
    failure = std::move(*remaining);
    failure.message += ", even with --narrow-sums";
  }
}

Judgement strictly(Failure failure, const Reading& departure) {
  failure.rules.push_back(departure.rule);
  failure.message += fmt::format("; that is the reading '{}', and --strict accepts only '{}'",
                                 departure.text(), departure.rule->readings.front());
  return {.failure = std::move(failure)};
}

Judgement judge_outputs(Expectation& expectation, const Outputs& outputs, Readings readings) {
  Comparison best = best_comparison(expectation, outputs);
  if (best.failure) {
    blame_narrow_sums(expectation, outputs, *best.failure);
    return {.failure = std::move(best.failure)};
  }
  if (readings == Readings::any || best.departures.empty())
    return {.departures = std::move(best.departures)};
  return strictly(compare(expectation, 0, outputs, readings).failure.value(),
                  best.departures.front());
}

Judgement judge_refusal(Expectation& expectation, const Invalid& refusal, Readings readings) {
  Failure failure{FailureKind::refusal,
                  {&expectation.lowering().family->rule("valid-case")},
                  "refused a valid case: " + in_quotes(refusal.why)};
  const std::optional<Reading> allowed = expectation.refusal();
  if (!allowed) return {.failure = std::move(failure)};
  return readings == Readings::any ? Judgement{.departures = {*allowed}}
                                   : strictly(std::move(failure), *allowed);
}

}  // namespace

Judgement judge(Expectation& expectation, const Answer& answer, Readings readings) {
  if (std::holds_alternative<Unsupported>(answer)) return {.supported = false};
  const auto* refusal = std::get_if<Invalid>(&answer);
  if (const auto& violation = expectation.lowering().violation) {
    Judgement judgement{.accepted_invalid = refusal == nullptr};
    if (judgement.accepted_invalid && readings == Readings::principal_only) {
      judgement.failure = {FailureKind::accepted_invalid,
                           {violation->rule},
                           "answered an invalid case: " + violation->why};
    }
    return judgement;
  }
  return refusal != nullptr ? judge_refusal(expectation, *refusal, readings)
                            : judge_outputs(expectation, std::get<Outputs>(answer), readings);
}

}  // namespace poolcheck
