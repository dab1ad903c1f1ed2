#include "poolcheck/suites/verdict.hpp"

#include <algorithm>
#include <utility>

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

}  // namespace

Verdict reach_verdict(Expectation& expectation, const Outcome& outcome, const Target& target,
                      const Policy& policy) {
  const auto cover_of = [&](const Failure& failure, const std::vector<std::string>& paths) {
    return policy.baseline.cover_of({target.name(), target.version(), expectation, failure, paths});
  };
  if (const auto* breakdown = std::get_if<Breakdown>(&outcome)) {
    const Failure failure{kind_of(*breakdown),
                          {&expectation.lowering().family->rule("termination")},
                          "the target " + breakdown->what};
    return {{.failure = failure}, cover_of(failure, {})};
  }

  Judgement passes{.supported = false};
  std::optional<Verdict> covered;
  for (const Reply& reply : std::get<std::vector<Reply>>(outcome)) {
    Judgement judgement = judge(expectation, reply.answer, policy.readings);
    if (!judgement.failure) {
      add_pass(passes, judgement);
      continue;
    }
    const BaselineEntry* cover = cover_of(*judgement.failure, reply.paths);
    if (cover == nullptr) return {std::move(judgement), nullptr, reply};
    if (!covered) covered = {std::move(judgement), cover, reply};
  }
  return covered ? std::move(*covered) : Verdict{std::move(passes)};
}

}  // namespace poolcheck
