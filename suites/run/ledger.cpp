#include "poolcheck/suites/run/ledger.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <string_view>
#include <tuple>

#include "poolcheck/generators/shrink.hpp"

namespace poolcheck {
namespace {

/// Only the simplest failure of a group is investigated, so a fault across planes would hide one
/// within them, or be hidden by it.
std::string_view proportions_of(const Plan& plan) {
  constexpr std::int64_t kMany = 8;
  const std::int64_t planes = plan.batch * plan.channels;
  const bool is_plane_large = element_count(input_shape(plan)).value() > planes * kMany;
  if (is_plane_large == (planes >= kMany)) return "";
  return is_plane_large ? " large-plane" : " many-planes";
}

std::string group_key(const std::string& target, const Expectation& expectation, const Fault& fault,
                      const Baseline& baseline) {
  const Case& question = expectation.question();
  std::string key = fmt::format("{} {} {} {}", target, question.opset.family, question.op,
                                name(fault.failure.kind));
  if (fault.suspects.empty() || fault.failure.mixes_readings())
    key += " " + fault.failure.rule().id;
  if (fault.suspects.empty() && !fault.failure.wrong_elements.empty() && fault.entries.empty())
    key += proportions_of(expectation.lowering().plan());
  for (const Explanation& suspect : fault.suspects) {
    for (const Cause* cause : suspect) key += (cause == suspect.front() ? " " : "+") + cause->name;
  }
  for (const BaselineEntry* entry : fault.entries)
    key += fmt::format(" #{}", entry - baseline.entries().data());
  return key;
}

bool could_fire(const BaselineEntry& entry, const NumberedCase& item) {
  if (!entry.describes(item.stored.value, item.situations)) return false;
  const Lowering& lowering = item.expectation.lowering();
  return entry.cause == nullptr || (lowering.violation ? entry.cause->scope == Cause::Scope::any
                                                       : entry.cause->concerns(lowering.plan()));
}

}  // namespace

void Ledger::TargetCounts::count_paths(const std::vector<std::string>& agreeing) {
  if (last_paths == nullptr || last_paths->first != agreeing)
    last_paths = &*paths.try_emplace(agreeing).first;
  ++last_paths->second;
}

Ledger::Ledger(const Targets& targets, const Baseline& baseline)
    : targets_(&targets), baseline_(&baseline), counts_(targets.size()) {
  for (std::size_t target = 0; target < targets.size(); ++target) {
    for (const BaselineEntry& entry : baseline.entries()) {
      if (!entry.is_shipped && entry.is_about(targets[target]->name(), targets[target]->version()))
        counts_[target].tried.emplace_back(&entry, 0);
    }
  }
}

void Ledger::add_case(NumberedCase& item) {
  const Case& question = item.stored.value;
  ++cases_;
  item.tallies = &tallies_[{question.opset, question.op}];
  item.tallies->resize(targets_->size());
  item.situations = situations_of(item.expectation);
  if (item.expectation.lowering().violation) {
    ++invalid_cases_;
  } else if (!item.expectation.too_large()) {
    coverage_.add(question, item.situations);
    item.open_rules = item.expectation.open_rules();
  }
}

void Ledger::add_verdict(NumberedCase& item, std::size_t target, const Outcome& outcome,
                         Verdict verdict) {
  TargetCounts& counts = counts_[target];
  if (const auto* replies = std::get_if<std::vector<Reply>>(&outcome)) {
    for (const Reply& reply : *replies) counts.count_paths(reply.paths);
  }
  const Judgement& judgement = verdict.judgement;
  if (judgement.accepted_invalid) ++counts.accepted_invalid;
  if (!judgement.supported) return add_undeclared(item, target);
  for (auto& [entry, tried] : counts.tried) tried += could_fire(*entry, item) ? 1 : 0;
  if (judgement.failure)
    return add_faults(item, (*targets_)[target]->name(), std::move(verdict.faults));
  ++(*item.tallies)[target].passed;
  add_readings(item, judgement, counts);
}

void Ledger::add_readings(NumberedCase& item, const Judgement& pass, TargetCounts& counts) {
  for (const Reading& reading : pass.departures) ++counts.readings[{reading.rule, reading.number}];
  const auto is_refusal = [&](const Reading& reading) {
    return reading == item.expectation.refusal();
  };
  // A refusal says nothing on the other open rules of its case.
  if (std::ranges::any_of(pass.departures, is_refusal)) return;
  for (const Rule* rule : item.open_rules) {
    if (std::ranges::count(pass.departures, rule, &Reading::rule) == 0)
      ++counts.readings[{rule, 0}];
  }
}

void Ledger::add_stored_verdict(NumberedCase& item, Verdict verdict) {
  ++stored_answers_;
  if (!verdict.faults.empty())
    add_faults(item, std::string(kStoredAnswers), std::move(verdict.faults));
}

void Ledger::add_undeclared(const NumberedCase& item, std::size_t target) {
  ++(*item.tallies)[target].unsupported;
}

void Ledger::add_not_run(const NumberedCase& item, std::size_t target, std::string note) {
  ++(*item.tallies)[target].not_run;
  add_note(std::move(note));
}

void Ledger::add_faults(NumberedCase& item, const std::string& target, std::vector<Fault> faults) {
  const Case& question = item.stored.value;
  std::string origin = item.stored.place;
  if (!question.name.empty() && !item.stored.backend) origin += " (" + question.name + ")";
  std::vector<double> rank = complexity_of(question);
  rank.push_back(static_cast<double>(item.number));
  FailedVerdicts verdicts{question.opset, question.op, target};
  for (Fault& fault : faults) {
    const std::string key = group_key(target, item.expectation, fault, *baseline_);
    if (std::ranges::count(verdicts.groups, key) > 0) continue;
    verdicts.groups.push_back(key);
    FailureGroup group{
        rank, {{item.number, origin}}, circumstances_of(item.expectation, fault.failure)};
    if (is_to_investigate(key, group))
      examples_.insert_or_assign(key, Example{target, question, std::move(fault)});
    evidence_.groups[key].merge(std::move(group));
  }
  ++evidence_.counts[verdicts];
}

bool Ledger::is_to_investigate(const std::string& key, const FailureGroup& group) const {
  const auto present = evidence_.groups.find(key);
  return present == evidence_.groups.end() ||
         (present->second.contributions.empty() && group.rank < present->second.rank);
}

void Ledger::merge(Ledger other) {
  cases_ += other.cases_;
  invalid_cases_ += other.invalid_cases_;
  stored_answers_ += other.stored_answers_;
  for (const auto& [key, tallies] : other.tallies_) {
    std::vector<Tally>& sums = tallies_[key];
    sums.resize(tallies.size());
    for (std::size_t target = 0; target < tallies.size(); ++target) sums[target] += tallies[target];
  }
  for (std::size_t target = 0; target < counts_.size(); ++target) {
    TargetCounts& sum = counts_[target];
    const TargetCounts& more = other.counts_[target];
    sum.accepted_invalid += more.accepted_invalid;
    for (const auto& [paths, count] : more.paths) sum.paths[paths] += count;
    for (const auto& [reading, count] : more.readings) sum.readings[reading] += count;
    for (std::size_t entry = 0; entry < sum.tried.size(); ++entry)
      sum.tried[entry].second += more.tried[entry].second;
  }
  coverage_.merge(other.coverage_);
  for (auto& [key, example] : other.examples_) {
    if (is_to_investigate(key, other.evidence_.groups.at(key)))
      examples_.insert_or_assign(key, std::move(example));
  }
  evidence_.merge(std::move(other.evidence_));
  notes_.merge(other.notes_);
}

Result Ledger::counts() const {
  Result result{
      .cases = cases_, .invalid_cases = invalid_cases_, .stored_answers = stored_answers_};
  std::map<const BaselineEntry*, std::int64_t> tried;
  for (std::size_t number = 0; number < targets_->size(); ++number) {
    const Target& target = *(*targets_)[number];
    const TargetCounts& counts = counts_[number];
    TargetSummary summary{.name = target.name(),
                          .version = target.version(),
                          .accepted_invalid = counts.accepted_invalid,
                          .capabilities = target.capabilities().text};
    for (const auto& [paths, count] : counts.paths) {
      for (const std::string& path : paths) summary.paths[path] += count;
    }
    for (const auto& [reading, count] : counts.readings)
      summary.readings[reading.first->id][reading.first->readings[reading.second]] += count;
    result.targets.push_back(std::move(summary));
    for (const auto& [entry, count] : counts.tried) tried[entry] += count;
    for (const auto& [key, tallies] : tallies_)
      result.cells.push_back({key.first, key.second, target.name(), tallies[number]});
  }
  std::ranges::sort(result.cells, {},
                    [](const Cell& cell) { return std::tie(cell.opset, cell.op, cell.target); });
  for (const auto& [entry, count] : tried)
    result.baseline.push_back({entry->place, entry->target, entry->reason, count});
  result.notes.assign(notes_.begin(), notes_.end());
  result.coverage = coverage_;
  return result;
}

}  // namespace poolcheck
