#include "poolcheck/suites/explain.hpp"

#include <map>

#include "poolcheck/suites/declared.hpp"
#include "poolcheck/suites/replay.hpp"

namespace poolcheck {

Account account_for(const StoredCase& stored, const Targets& targets, const RunOptions& options) {
  // One case takes one job.
  std::map<const Target*, Outcome> outcomes;
  RunOptions observed = options;
  observed.on_outcome = [&](const Target& target, const Outcome& outcome) {
    outcomes.emplace(&target, outcome);
    if (options.on_outcome) options.on_outcome(target, outcome);
  };
  Account account{.result = run_replay({{stored}}, targets, observed)};
  Expectation expectation(stored.value, options.policy.accumulation);
  if (expectation.too_large()) return account;
  for (const auto& target : targets) {
    const auto outcome = outcomes.find(target.get());
    if (outcome == outcomes.end()) {
      const bool is_declared = target->capabilities().includes(expectation);
      account.answers.push_back({target->name(),
                                 {},
                                 Unsupported{is_declared ? "it was not run" : "it is not declared"},
                                 {.supported = false}});
    } else if (const auto* replies = std::get_if<std::vector<Reply>>(&outcome->second)) {
      for (const Reply& reply : *replies) {
        account.answers.push_back(
            {target->name(), reply.paths, reply.answer,
             judge_as_declared(expectation, reply.answer, target->capabilities(),
                               options.policy.readings)});
      }
    } else {
      account.answers.push_back(
          {target->name(),
           {},
           std::nullopt,
           reach_verdict(expectation, outcome->second, *target, options.policy).judgement});
    }
  }
  return account;
}

}  // namespace poolcheck
