#include "poolcheck/suites/findings.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "poolcheck/generators/shrink.hpp"
#include "poolcheck/targets/worker.hpp"

namespace poolcheck {
namespace {

// Budgets count probes and not seconds, so that the shrunk case is the same on any machine.
constexpr std::int64_t kMostProbes = 5000;
constexpr int kMostProbeTimeouts = 6;

/// Fewer probes for a large case, each of which may take long.
std::int64_t probe_budget(const Case& question) {
  constexpr std::int64_t kMostElementsProbed = 100'000'000;
  return std::min(kMostProbes, kMostElementsProbed / (question.input.size() + 1));
}

bool fails_alike(const Verdict& candidate, const Verdict& present) {
  const std::optional<Failure>& failure = candidate.judgement.failure;
  const Failure& known = *present.judgement.failure;
  return failure && failure->kind == known.kind && candidate.cover == present.cover &&
         std::ranges::count(known.rules, &failure->rule()) > 0;
}

/// FNV-1a, which is the same everywhere, as std::hash is not.
std::string finding_id(const FailureGroup& group) {
  const Case& example = group.example.stored.value;
  const Failure& failure = *group.verdict.judgement.failure;
  std::uint64_t hash = 0xcbf29ce484222325;
  for (const char letter : fmt::format("{}\n{}\n{}\n{}\n{}", group.target, example.opset.family,
                                       example.op, name(failure.kind), failure.rule().id)) {
    hash = (hash ^ static_cast<unsigned char>(letter)) * 0x100000001b3;
  }
  return fmt::format("{:012x}", hash >> 16U);
}

/// The answer to show beside the target's: that of the interpretation that it came closest to.
Answer expected_answer(const Case& question, const Failure& failure, const Policy& policy) {
  Expectation expectation(question, policy.accumulation);
  if (failure.interpretation == 0) return expectation.principal();
  return expectation.evaluation(failure.interpretation).principal;
}

Finding to_finding(std::string id, std::vector<FailureGroup> groups, const Policy& policy) {
  Finding finding{std::move(id)};
  std::set<std::string> reasons;
  FailureGroup& all = groups.front();
  for (const FailureGroup& group : groups) {
    if (group.verdict.cover == nullptr) continue;
    finding.accepted_count += group.count;
    reasons.insert(group.verdict.cover->reason);
  }
  for (std::size_t other = 1; other < groups.size(); ++other) all.absorb(std::move(groups[other]));

  Failure& failure = *all.verdict.judgement.failure;
  finding.target = all.target;
  finding.kind = failure.kind;
  finding.rule = failure.rule();
  finding.flaky = all.flaky;
  finding.count = all.count;
  finding.reasons.assign(reasons.begin(), reasons.end());
  finding.opsets.assign(all.opsets.begin(), all.opsets.end());
  for (auto& [number, origin] : all.origins) finding.origins.push_back(std::move(origin));
  finding.shrunk = std::move(all.example.stored.value);
  finding.expected = expected_answer(finding.shrunk, failure, policy);
  finding.message = std::move(failure.message);
  finding.wrong_elements = std::move(failure.wrong_elements);
  if (std::optional<Reply>& reply = all.verdict.reply) {
    finding.paths = std::move(reply->paths);
    finding.actual = std::move(reply->answer);
    // As it was judged, so that the case fails the same way when replayed by itself.
    if (all.target == kStoredAnswers) finding.shrunk.expected = finding.actual;
  }
  return finding;
}

}  // namespace

void confirm_and_shrink(FailureGroup& group, Target& target, const Policy& policy,
                        Seconds timeout) {
  Worker worker(target, timeout);
  int timeouts = 0;
  const auto still_fails = [&](const Case& candidate) {
    if (timeouts == kMostProbeTimeouts) return false;
    Expectation expectation(candidate, policy.accumulation);
    if (expectation.too_large()) return false;
    Verdict verdict = reach_verdict(expectation, worker.run(candidate), target, policy);
    if (verdict.timed_out()) ++timeouts;
    if (!fails_alike(verdict, group.verdict)) return false;
    group.verdict = std::move(verdict);
    return true;
  };
  Case& example = group.example.stored.value;
  example.name.clear();
  example.expected.reset();
  group.flaky = !still_fails(example);
  if (group.flaky) return;
  example = minimise(example, probe_budget(example), still_fails);

  // Padding can stay in a small case only because it stands in for input, as when a fault needs a
  // wide output. If a more general rule breaks without it, that is the rule to name.
  const Verdict padded = group.verdict;
  for (const Case& unpadded : unpadded_cases(example)) {
    if (still_fails(unpadded) &&
        &group.verdict.judgement.failure->rule() != &padded.judgement.failure->rule()) {
      example = minimise(unpadded, probe_budget(unpadded), still_fails);
      return;
    }
    group.verdict = padded;
  }
}

std::vector<Finding> to_findings(std::vector<FailureGroup> groups, const Policy& policy) {
  std::map<std::string, std::vector<FailureGroup>> by_id;
  for (FailureGroup& group : groups) {
    std::vector<FailureGroup>& alike = by_id[finding_id(group)];
    alike.push_back(std::move(group));
  }
  std::vector<Finding> findings;
  findings.reserve(by_id.size());
  for (auto& [id, alike] : by_id) findings.push_back(to_finding(id, std::move(alike), policy));
  std::ranges::sort(findings, {}, [](const Finding& finding) {
    return std::tuple(finding.accepted(), finding.shrunk.opset, finding.shrunk.op, finding.id);
  });
  return findings;
}

}  // namespace poolcheck
