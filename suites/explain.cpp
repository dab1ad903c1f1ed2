#include "poolcheck/suites/explain.hpp"

#include "poolcheck/suites/replay.hpp"
#include "poolcheck/targets/worker.hpp"

namespace poolcheck {

Account account_for(const StoredCase& stored, const Targets& targets, const RunOptions& options) {
  Account account{.result = run_replay({{stored}}, targets, options)};
  Expectation expectation(stored.value, options.policy.accumulation);
  if (expectation.too_large()) return account;
  for (const auto& target : targets) {
    if (!target->capabilities().includes(expectation)) {
      account.answers.push_back(
          {target->name(), {}, Unsupported{"it is not declared"}, {.supported = false}});
      continue;
    }
    Worker worker(*target, options.timeout);
    const Outcome outcome = worker.run(stored.value);
    const auto judgement_of = [&](const Outcome& part) {
      return reach_verdict(expectation, part, *target, options.policy).judgement;
    };
    if (const auto* replies = std::get_if<std::vector<Reply>>(&outcome)) {
      for (const Reply& reply : *replies) {
        account.answers.push_back(
            {target->name(), reply.paths, reply.answer, judgement_of(std::vector{reply})});
      }
    } else {
      account.answers.push_back({target->name(), {}, std::nullopt, judgement_of(outcome)});
    }
  }
  return account;
}

}  // namespace poolcheck
