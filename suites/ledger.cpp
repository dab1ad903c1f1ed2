#include "poolcheck/suites/ledger.hpp"

#include <algorithm>
#include <utility>

#include "poolcheck/generators/shrink.hpp"

namespace poolcheck {
namespace {

constexpr std::size_t kMostOrigins = 10;

void add_counts(std::map<std::string, std::int64_t>& sum,
                const std::map<std::string, std::int64_t>& more) {
  for (const auto& [name, count] : more) sum[name] += count;
}

/// An example beyond the baseline is what the reader has to act on, however large it is.
bool is_better_example(const FailureGroup& candidate, const FailureGroup& present) {
  const bool is_new = candidate.verdict.cover == nullptr;
  if (is_new != (present.verdict.cover == nullptr)) return is_new;
  if (candidate.flaky != present.flaky) return present.flaky;
  if (is_simpler(candidate.example.stored.value, present.example.stored.value)) return true;
  return candidate.example.number < present.example.number &&
         !is_simpler(present.example.stored.value, candidate.example.stored.value);
}

}  // namespace

void FailureGroup::absorb(FailureGroup&& other) {
  count += other.count;
  opsets.merge(other.opsets);
  origins.merge(other.origins);
  while (origins.size() > kMostOrigins) origins.erase(std::prev(origins.end()));
  if (!is_better_example(other, *this)) return;
  example = std::move(other.example);
  verdict = std::move(other.verdict);
  flaky = other.flaky;
}

void Ledger::add_case(const Expectation& expectation) {
  ++cases_;
  if (expectation.lowering().violation) ++invalid_cases_;
}

void Ledger::add_verdict(const NumberedCase& item, Expectation& expectation,
                         const std::string& target, Verdict verdict) {
  const Judgement& judgement = verdict.judgement;
  TargetSummary& summary = targets_[target];
  if (judgement.accepted_invalid) ++summary.accepted_invalid;
  if (judgement.failure) return add_failure(item, target, std::move(verdict));
  Tally& tally = tally_of(item.stored.value, target);
  ++(judgement.supported ? tally.passed : tally.unsupported);
  if (!judgement.supported) return;

  for (const Reading& reading : judgement.departures)
    ++summary.readings[reading.rule->id][reading.text()];
  const auto is_refusal = [&](const Reading& reading) { return reading == expectation.refusal(); };
  // A refusal says nothing on the other open rules of its case.
  if (std::ranges::any_of(judgement.departures, is_refusal)) return;
  for (const Rule* rule : expectation.open_rules()) {
    if (std::ranges::count(judgement.departures, rule, &Reading::rule) == 0)
      ++summary.readings[rule->id][rule->readings.front()];
  }
}

void Ledger::add_paths(const std::string& target, const Outcome& outcome) {
  const auto* replies = std::get_if<std::vector<Reply>>(&outcome);
  if (replies == nullptr) return;
  auto& counts = targets_[target].paths;
  for (const Reply& reply : *replies) {
    for (const std::string& path : reply.paths) ++counts[path];
  }
}

void Ledger::add_stored_verdict(const NumberedCase& item, Verdict verdict) {
  ++stored_answers_;
  if (verdict.judgement.failure) add_failure(item, std::string(kStoredAnswers), std::move(verdict));
}

void Ledger::add_not_run(const Case& question, const std::string& target, std::string note) {
  ++tally_of(question, target).not_run;
  notes_.insert(std::move(note));
}

Tally& Ledger::tally_of(const Case& question, const std::string& target) {
  return cells_[{question.opset, question.op, target}];
}

void Ledger::add_failure(const NumberedCase& item, const std::string& target, Verdict verdict) {
  const Case& question = item.stored.value;
  Tally& tally = tally_of(question, target);
  ++(verdict.cover != nullptr ? tally.accepted : tally.failed);
  if (verdict.cover == nullptr) ++failed_;
  const Failure& failure = *verdict.judgement.failure;
  const GroupKey key{target, question.op, failure.kind, &failure.rule(), verdict.cover};
  std::string origin = item.stored.place;
  if (!question.name.empty() && !item.stored.backend) origin += " (" + question.name + ")";
  add_group(
      key,
      {target, 1, {question.opset}, {{item.number, std::move(origin)}}, item, std::move(verdict)});
}

void Ledger::add_group(const GroupKey& key, FailureGroup&& group) {
  const auto present = failures_.find(key);
  if (present == failures_.end()) {
    failures_.emplace(key, std::move(group));
  } else {
    present->second.absorb(std::move(group));
  }
}

void Ledger::merge(Ledger other) {
  cases_ += other.cases_;
  invalid_cases_ += other.invalid_cases_;
  stored_answers_ += other.stored_answers_;
  failed_ += other.failed_;
  for (const auto& [key, tally] : other.cells_) cells_[key] += tally;
  for (const auto& [name, more] : other.targets_) {
    TargetSummary& summary = targets_[name];
    summary.accepted_invalid += more.accepted_invalid;
    add_counts(summary.paths, more.paths);
    for (const auto& [rule, counts] : more.readings) add_counts(summary.readings[rule], counts);
  }
  for (auto& [key, group] : other.failures_) add_group(key, std::move(group));
  notes_.merge(other.notes_);
}

Result Ledger::counts(const Targets& targets) const {
  Result result{
      .cases = cases_, .invalid_cases = invalid_cases_, .stored_answers = stored_answers_};
  for (const auto& target : targets) {
    const auto summary = targets_.find(target->name());
    result.targets.push_back(summary == targets_.end() ? TargetSummary() : summary->second);
    result.targets.back().name = target->name();
    result.targets.back().version = target->version();
  }
  for (const auto& [key, tally] : cells_) {
    const auto& [opset, op, target] = key;
    result.cells.push_back({opset, op, target, tally});
  }
  result.notes.assign(notes_.begin(), notes_.end());
  return result;
}

std::vector<FailureGroup> Ledger::take_failures() {
  std::vector<FailureGroup> groups;
  groups.reserve(failures_.size());
  for (auto& [key, group] : failures_) groups.push_back(std::move(group));
  failures_.clear();
  return groups;
}

}  // namespace poolcheck
