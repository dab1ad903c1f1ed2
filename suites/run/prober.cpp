#include "poolcheck/suites/run/prober.hpp"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <stdexcept>
#include <utility>

namespace poolcheck {
namespace {

// Budgets count probes and not seconds, so that a finding is the same on any machine.
constexpr std::int64_t kMostElementsProbed = 100'000'000;

/// Each probe that hangs costs a timeout.
int hangs_allowed(Seconds timeout) { return timeout > Seconds(1) ? 3 : 24; }

/// An interruption ends the cases of a run, but not its report. Nothing if the target's host
/// process is gone, as after a scheduler has signalled every process.
std::optional<Outcome> run_to_the_end(Worker& worker, const Case& question,
                                      const std::string& path) {
  while (true) {
    try {
      return worker.run(question, path);
    } catch (const Abandoned&) {
      Target::resume();
    } catch (const std::runtime_error&) {
      return std::nullopt;
    }
  }
}

}  // namespace

Prober::Prober(Target& target, const Policy& policy, Patience& patience, Seconds timeout,
               std::string path)
    : target_(target),
      policy_(policy),
      patience_(patience),
      worker_(target, timeout),
      path_(std::move(path)),
      timeouts_left_(hangs_allowed(timeout)) {}

std::optional<Outcome> Prober::ask(Expectation& expectation) {
  if (timeouts_left_ == 0 || !patience_.allows_probes() || expectation.too_large() ||
      !target_.capabilities().includes(expectation))
    return std::nullopt;
  const auto start = std::chrono::steady_clock::now();
  std::optional<Outcome> outcome = run_to_the_end(worker_, expectation.question(), path_);
  if (!outcome) {
    patience_.charge_probe(Seconds(HUGE_VAL));
    return std::nullopt;
  }
  const auto* breakdown = std::get_if<Breakdown>(&*outcome);
  if (std::exchange(is_restarting_, breakdown != nullptr) || breakdown != nullptr)
    patience_.charge_probe(std::chrono::steady_clock::now() - start);
  if (breakdown != nullptr && breakdown->kind == Breakdown::Kind::timeout) --timeouts_left_;
  return outcome;
}

std::optional<Fault> Prober::find_fault(const Case& question,
                                        const std::function<bool(const Fault&)>& is_wanted) {
  Expectation expectation(question, policy_.accumulation);
  const std::optional<Outcome> outcome = ask(expectation);
  if (!outcome) return std::nullopt;
  for (Fault& fault : reach_verdict(expectation, *outcome, target_, policy_).faults) {
    if (is_wanted(fault)) return std::move(fault);
  }
  return std::nullopt;
}

std::optional<Observation> Prober::observe(Expectation& expectation) {
  std::optional<Outcome> outcome = ask(expectation);
  if (!outcome) return std::nullopt;
  auto* replies = std::get_if<std::vector<Reply>>(&*outcome);
  if (replies == nullptr) return Observation{std::nullopt, true};
  const auto on_path = std::ranges::find_if(
      *replies, [&](const Reply& reply) { return std::ranges::count(reply.paths, path_) > 0; });
  // A target may choose its one path by the case.
  if (on_path == replies->end() && replies->size() > 1) return std::nullopt;
  Answer& answer = (on_path == replies->end() ? replies->front() : *on_path).answer;
  const bool fails = judge(expectation, answer).failure.has_value();
  return Observation{std::move(answer), fails};
}

Witness Prober::as_witness(const Case& example) {
  const std::int64_t wanted = target_.gate_cases() >= 5000 ? 8 : 4;
  return {
      [this](Expectation& expectation) { return observe(expectation); }, target_.capabilities(),
      std::clamp<std::int64_t>(kMostElementsProbed / 10 / (example.input.size() + 1), 2, wanted)};
}

std::int64_t Prober::shrinking_budget(const Case& example) const {
  return std::min(std::clamp<std::int64_t>(target_.gate_cases() / 10, 150, 5000),
                  (kMostElementsProbed / (example.input.size() + 1)) + 40);
}

}  // namespace poolcheck
