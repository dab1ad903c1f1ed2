#include "poolcheck/trials/contestant.hpp"

#include <string>
#include <utility>

#include "poolcheck/suites/runner.hpp"
#include "poolcheck/trials/implementations.hpp"
#include "poolcheck/trials/runtime/runtime.hpp"

namespace poolcheck::trials {

Targets start_mutant(const Slip& slip) {
  Targets targets;
  targets.push_back(
      std::make_unique<Target>(std::string(slip.name), [slip] { return make_mutant(slip.name); }));
  return targets;
}

Contestant::Contestant(const Slip& slip) : slips_(slip.name) {
  if (slip.kind == SlipKind::crash) isolated_ = std::move(start_mutant(slip).front());
}

std::optional<Answer> Contestant::answer(const Expectation& expectation) {
  if (!isolated_) return run_layer(expectation.question(), expectation.lowering(), slips_);
  if (!worker_) worker_.emplace(*isolated_, RunOptions().timeout);
  Outcome outcome = worker_->run(expectation.question());
  auto* replies = std::get_if<std::vector<Reply>>(&outcome);
  if (replies == nullptr) return std::nullopt;
  return std::move(replies->front().answer);
}

}  // namespace poolcheck::trials
