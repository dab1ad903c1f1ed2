#include "poolcheck/suites/run/prober.hpp"

#include <algorithm>
#include <stdexcept>
#include <utility>

namespace poolcheck {
namespace {

// Budgets count probes and not seconds, so that a finding is the same on any machine.
constexpr std::int64_t kMostElementsProbed = 100'000'000;
constexpr std::int64_t kMostGateCasesOfSlowTarget = 10'000;
/// For a finding of a slow target that nobody has to act on.
constexpr std::int64_t kShortShrinkingBudget = 30;

/// Each probe that hangs costs a timeout.
int hangs_allowed(Seconds timeout) { return timeout > Seconds(1) ? 3 : 24; }

/// An interruption ends the cases of a run, but leaves its probes a little longer.
Outcome run_to_the_end(Worker& worker, const Case& question, const std::string& path,
                       const Patience& patience) {
  while (true) {
    try {
      return worker.run(question, path);
    } catch (const Abandoned&) {
      if (patience.is_cut_short()) throw CutShort();
      Target::resume();
    }
  }
}

}  // namespace

Prober::Prober(Laboratory& laboratory, Seconds timeout, std::string path)
    : laboratory_(laboratory),
      timeout_(timeout),
      path_(std::move(path)),
      timeouts_left_(hangs_allowed(timeout)),
      worker_(timeout == laboratory.timeout() ? laboratory.idle_worker() : nullptr),
      is_worker_used_(worker_ != nullptr) {
  if (!worker_) worker_ = std::make_unique<Worker>(laboratory.target(), timeout);
}

Prober::~Prober() {
  if (timeout_ == laboratory_.timeout()) laboratory_.keep(std::move(worker_));
}

bool Prober::renew_worker() {
  if (!std::exchange(is_worker_used_, false)) return false;
  worker_ = std::make_unique<Worker>(laboratory_.target(), timeout_);
  return true;
}

bool Prober::is_slow() const {
  return laboratory_.target().gate_cases() <= kMostGateCasesOfSlowTarget;
}

std::optional<Outcome> Prober::ask(Expectation& expectation) {
  if (laboratory_.patience().is_cut_short()) throw CutShort();
  if (auto known = laboratory_.recall(expectation.question(), path_)) return known;
  return ask_anew(expectation);
}

std::optional<Outcome> Prober::ask_anew(Expectation& expectation) {
  Patience& patience = laboratory_.patience();
  if (patience.is_cut_short()) throw CutShort();
  if (timeouts_left_ == 0 || !patience.allows_probes() || expectation.too_large() ||
      !laboratory_.target().capabilities().includes(expectation))
    return std::nullopt;
  restarts_.start();
  Outcome outcome;
  try {
    outcome = run_to_the_end(*worker_, expectation.question(), path_, patience);
  } catch (const std::runtime_error& error) {
    // The host is gone, or the system has no process to spare. The verdicts are still worth having.
    patience.end_probes(error.what());
    return std::nullopt;
  }
  patience.charge_probe(restarts_.lost_to(outcome));
  const auto* breakdown = std::get_if<Breakdown>(&outcome);
  if (breakdown != nullptr && breakdown->kind == Breakdown::Kind::timeout) --timeouts_left_;
  laboratory_.remember(expectation.question(), path_, outcome);
  return outcome;
}

std::optional<Fault> Prober::fault_in(Expectation& expectation,
                                      const std::optional<Outcome>& outcome,
                                      const Wanted& is_wanted) const {
  if (!outcome) return std::nullopt;
  Verdict verdict =
      reach_verdict(expectation, *outcome, laboratory_.target(), laboratory_.policy());
  for (Fault& fault : verdict.faults) {
    if (is_wanted(fault)) return std::move(fault);
  }
  return std::nullopt;
}

std::optional<Fault> Prober::find_fault(const Case& question, const Wanted& is_wanted) {
  Expectation expectation(question, laboratory_.policy().accumulation);
  return fault_in(expectation, ask(expectation), is_wanted);
}

bool Prober::repeats(const Case& question, const Wanted& is_wanted) {
  Expectation expectation(question, laboratory_.policy().accumulation);
  return fault_in(expectation, ask_anew(expectation), is_wanted).has_value();
}

std::optional<std::vector<Fault>> Prober::faults_in(const Case& question) {
  Expectation expectation(question, laboratory_.policy().accumulation);
  const std::optional<Outcome> outcome = ask(expectation);
  if (!outcome) return std::nullopt;
  Verdict verdict =
      reach_verdict(expectation, *outcome, laboratory_.target(), laboratory_.policy());
  if (!verdict.judgement.supported) return std::nullopt;
  return std::move(verdict.faults);
}

std::optional<Observation> Prober::respond(const Case& question) {
  Expectation expectation(question, laboratory_.policy().accumulation);
  return respond(expectation, laboratory_.policy().readings);
}

std::optional<Observation> Prober::respond(Expectation& expectation, Readings readings) {
  std::optional<Outcome> outcome = ask(expectation);
  if (!outcome) return std::nullopt;
  auto* replies = std::get_if<std::vector<Reply>>(&*outcome);
  if (replies == nullptr)
    return Observation{std::nullopt, failure_of(expectation, std::get<Breakdown>(*outcome))};
  const auto on_path = std::ranges::find_if(
      *replies, [&](const Reply& reply) { return std::ranges::count(reply.paths, path_) > 0; });
  // A target may choose its one path by the case.
  if (on_path == replies->end() && replies->size() > 1) return std::nullopt;
  Answer& answer = (on_path == replies->end() ? replies->front() : *on_path).answer;
  std::optional<Failure> failure = judge(expectation, answer, readings).failure;
  return Observation{std::move(answer), std::move(failure)};
}

Witness Prober::as_witness(const Case& example, const Fault& fault) {
  const Target& target = laboratory_.target();
  const std::int64_t wanted = target.gate_cases() >= 5000 ? 8 : 4;
  Witness witness{
      [this](Expectation& expectation) { return respond(expectation, Readings::any); },
      target.capabilities(),
      std::clamp<std::int64_t>(kMostElementsProbed / 10 / (example.input.size() + 1), 2, wanted)};
  witness.is_slow = is_slow();
  witness.edition = laboratory_.policy().baseline.edition();
  for (const BaselineEntry* entry : fault.entries) {
    if (entry->cause == nullptr) continue;
    witness.known.push_back(entry->cause);
    witness.is_vouched_for = witness.is_vouched_for || entry->is_shipped;
  }
  return witness;
}

std::int64_t Prober::shrinking_budget(const Case& example, bool is_accepted) const {
  if (is_accepted && is_slow()) return kShortShrinkingBudget;
  return std::min(std::clamp<std::int64_t>(laboratory_.target().gate_cases() / 10, 150, 5000),
                  (kMostElementsProbed / (example.input.size() + 1)) + 40);
}

std::int64_t Prober::refuting_budget(const Fault& fault, bool is_accepted) const {
  // Each probe that breaks down costs a new worker.
  if (is_accepted) return is_slow() || !fault.reply ? 12 : 150;
  return std::clamp<std::int64_t>(laboratory_.target().gate_cases() / 40, 100,
                                  fault.reply ? 500 : 100);
}

}  // namespace poolcheck
