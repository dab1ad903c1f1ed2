#include "poolcheck/suites/verdict.hpp"

#include <algorithm>
#include <utility>

#include "poolcheck/suites/declared.hpp"
#include "poolcheck/suites/diagnosis/search.hpp"

namespace poolcheck {
namespace {

FailureKind kind_of(const Breakdown& breakdown) {
  switch (breakdown.kind) {
    case Breakdown::Kind::crash: return FailureKind::crash;
    case Breakdown::Kind::timeout: return FailureKind::timeout;
    case Breakdown::Kind::memory: return FailureKind::memory;
    case Breakdown::Kind::protocol: break;
  }
  return FailureKind::protocol;
}

void add_pass(Judgement& all, const Judgement& one) {
  all.supported = all.supported || one.supported;
  all.accepted_invalid = all.accepted_invalid || one.accepted_invalid;
  for (const Reading& reading : one.departures) {
    if (std::ranges::find(all.departures, reading) == all.departures.end())
      all.departures.push_back(reading);
  }
}

Fault fault_of(Expectation& expectation, Failure failure, const Reply* reply,
               std::string_view seen_cause, const Target& target, const Policy& policy) {
  Fault fault{std::move(failure)};
  if (reply != nullptr) fault.reply = *reply;
  // Trying a trigger on a hang would cost a timeout each time.
  const FailureKind kind = fault.failure.kind;
  const bool is_probed = kind != FailureKind::timeout && kind != FailureKind::protocol &&
                         kind != FailureKind::accepted_invalid;
  const int edition = policy.baseline.edition();
  const auto seen = std::ranges::find(causes(edition), seen_cause, &Cause::name);
  if (seen != causes(edition).end() && seen->symptom == Cause::Symptom::observed) {
    fault.suspects = {{&*seen}};
  } else if (is_probed) {
    fault.suspects =
        suspects_for(expectation, reply != nullptr ? &reply->answer : nullptr, edition);
  }
  const std::vector<std::string> no_paths;
  const Incident incident{target.name(), target.version(), expectation, fault.failure,
                          reply != nullptr ? reply->paths : no_paths};
  for (const BaselineEntry& entry : policy.baseline.entries()) {
    if (entry.covers(incident)) fault.entries.push_back(&entry);
  }
  return fault;
}

const BaselineEntry* likely_cover(const Fault& fault) {
  const auto entry_for = [&](const Cause* cause) -> const BaselineEntry* {
    const auto found = std::ranges::find(fault.entries, cause, &BaselineEntry::cause);
    return found == fault.entries.end() ? nullptr : *found;
  };
  if (const BaselineEntry* causeless = entry_for(nullptr)) return causeless;
  for (const Explanation& suspect : fault.suspects) {
    if (std::ranges::all_of(suspect, entry_for)) return entry_for(suspect.front());
  }
  return nullptr;
}

}  // namespace

Failure failure_of(const Expectation& expectation, const Breakdown& breakdown) {
  return {kind_of(breakdown),
          {&expectation.lowering().family->rule("termination")},
          "the target " + breakdown.what};
}

Verdict reach_verdict(Expectation& expectation, const Outcome& outcome, const Target& target,
                      const Policy& policy) {
  Verdict verdict{{.supported = false}};
  const auto add_fault = [&](Judgement judgement, const Reply* reply, std::string_view seen = {}) {
    const Fault& fault = verdict.faults.emplace_back(
        fault_of(expectation, *judgement.failure, reply, seen, target, policy));
    const BaselineEntry* cover = likely_cover(fault);
    if (verdict.faults.size() > 1 && (cover != nullptr || verdict.cover == nullptr)) return;
    verdict.judgement = std::move(judgement);
    verdict.cover = cover;
    verdict.reply = fault.reply;
  };
  if (const auto* breakdown = std::get_if<Breakdown>(&outcome)) {
    add_fault({.failure = failure_of(expectation, *breakdown)}, nullptr, breakdown->cause);
    return verdict;
  }
  for (const Reply& reply : std::get<std::vector<Reply>>(outcome)) {
    Judgement judgement =
        judge_as_declared(expectation, reply.answer, target.capabilities(), policy.readings);
    if (judgement.failure) {
      add_fault(std::move(judgement), &reply);
    } else if (verdict.faults.empty()) {
      add_pass(verdict.judgement, judgement);
    }
  }
  return verdict;
}

}  // namespace poolcheck
