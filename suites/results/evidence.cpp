#include "poolcheck/suites/evidence.hpp"

#include <algorithm>
#include <set>
#include <tuple>
#include <utility>

#include "poolcheck/generators/capabilities.hpp"
#include "poolcheck/suites/result.hpp"
#include "poolcheck/suites/results/joins.hpp"
#include "poolcheck/suites/results/kindred.hpp"

namespace poolcheck {
namespace {

constexpr std::size_t kMostOrigins = 10;

using Origins = std::map<std::int64_t, std::string>;

void add_origins(Origins& origins, const Origins& more) {
  origins.insert(more.begin(), more.end());
  while (origins.size() > kMostOrigins) origins.erase(std::prev(origins.end()));
}

/// One finding in the making.
struct Dossier {
  std::string id;
  const Contribution* shown = nullptr;
  Circumstances circumstances;
  Origins origins;
  std::set<std::string> reasons;
  std::set<std::string> parts;
  std::set<std::string> aliases;
  std::set<Opset> opsets;
  std::set<std::string> ops;
  std::int64_t count = 0;
  std::int64_t accepted_count = 0;

  void add(const FailureGroup& group, const Contribution& contribution) {
    const auto order = [&](const Contribution& one) {
      const bool has_lost_name = one.finding.cause && one.finding.id != id;
      return std::tuple<bool, bool, bool, const std::vector<double>&>(
          has_lost_name, !one.finding.reasons.empty(), one.shrunk.failures == 0, one.preference);
    };
    if (shown == nullptr || order(contribution) < order(*shown)) shown = &contribution;
    circumstances.merge(group.circumstances);
    add_origins(origins, group.origins);
    reasons.insert(contribution.finding.reasons.begin(), contribution.finding.reasons.end());
    parts.insert(contribution.finding.id);
    aliases.insert(contribution.finding.aliases.begin(), contribution.finding.aliases.end());
  }

  Finding close(const Capabilities& declared) const {
    Finding finding = shown->finding;
    finding.id = id;
    if (parts.size() > 1 && !finding.cause) finding.parts.assign(parts.begin(), parts.end());
    finding.count = count;
    finding.accepted_count = accepted_count;
    finding.reasons.assign(reasons.begin(), reasons.end());
    finding.aliases.assign(aliases.begin(), aliases.end());
    finding.opsets.assign(opsets.begin(), opsets.end());
    finding.ops.assign(ops.begin(), ops.end());
    for (const auto& [number, origin] : origins) finding.origins.push_back(origin);
    for (const std::string& op : finding.cause ? ops : std::set<std::string>()) {
      finding.aliases.push_back(finding_id(finding.target, finding.shrunk.opset.family, op,
                                           finding.kind, finding.rule.id));
    }
    if (shown->shrunk.failures > 0) {
      state_conditions(circumstances, shown->shrunk, circumstances_of_any_case(finding, declared),
                       finding);
    } else if (!finding.flaky && finding.target != kStoredAnswers) {
      // Untested, they are not stated. But they keep an entry of a baseline narrow.
      finding.situations.assign(circumstances.situations.begin(), circumstances.situations.end());
    }
    return finding;
  }
};

Capabilities declaration_of(const std::string& target, const Result& result) {
  const auto summary = std::ranges::find(result.targets, target, &TargetSummary::name);
  if (summary == result.targets.end()) return {};
  return parse_capabilities(summary->capabilities, "the declaration of " + target);
}

Tally& tally_of(Result& result, const FailedVerdicts& verdicts) {
  const auto key = [](const auto& cell) { return std::tie(cell.opset, cell.op, cell.target); };
  auto cell = std::ranges::lower_bound(result.cells, key(verdicts), {}, key);
  if (cell == result.cells.end() || key(*cell) != key(verdicts))
    cell = result.cells.insert(cell, {verdicts.opset, verdicts.op, verdicts.target});
  return cell->tally;
}

void set_findings(const Evidence& evidence, const Joins& joins, Result& result) {
  const auto whole_of = [&](const Contribution& part) {
    const auto join = joins.find(key_of(part.finding));
    return FindingKey(part.finding.target, join == joins.end() ? part.finding.id : join->second);
  };
  std::map<FindingKey, Dossier> dossiers;
  for (const auto& [key, group] : evidence.groups) {
    for (const Contribution& contribution : group.contributions) {
      const FindingKey whole = whole_of(contribution);
      dossiers.try_emplace(whole, Dossier{whole.second}).first->second.add(group, contribution);
    }
  }
  for (Cell& cell : result.cells) cell.tally.failed = cell.tally.accepted = 0;
  std::map<std::string, std::int64_t> covered;
  for (const auto& [verdicts, count] : evidence.counts) {
    std::map<FindingKey, bool> is_new;
    std::set<std::string> entries;
    for (const std::string& group : verdicts.groups) {
      for (const Contribution& contribution : evidence.groups.at(group).contributions) {
        is_new[whole_of(contribution)] |= contribution.finding.reasons.empty();
        entries.insert(contribution.entries.begin(), contribution.entries.end());
      }
    }
    bool fails = false;
    for (const auto& [key, is_beyond_baseline] : is_new) {
      Dossier& dossier = dossiers.at(key);
      dossier.count += count;
      dossier.accepted_count += is_beyond_baseline ? 0 : count;
      dossier.opsets.insert(verdicts.opset);
      dossier.ops.insert(verdicts.op);
      fails = fails || is_beyond_baseline;
    }
    Tally& tally = tally_of(result, verdicts);
    (fails ? tally.failed : tally.accepted) += count;
    for (const std::string& place : entries) covered[place] += count;
  }
  for (EntryUse& use : result.baseline) use.covered = covered[use.place];
  result.findings.clear();
  for (const auto& [key, dossier] : dossiers)
    result.findings.push_back(dossier.close(declaration_of(key.first, result)));
  sort_findings(result.findings);
}

}  // namespace

void FailureGroup::merge(FailureGroup other) {
  add_origins(origins, other.origins);
  circumstances.merge(other.circumstances);
  if (!rank.empty() && rank <= other.rank) return;
  rank = std::move(other.rank);
  if (!other.contributions.empty()) contributions = std::move(other.contributions);
}

void Evidence::merge(Evidence other) {
  for (auto& [key, group] : other.groups) groups[key].merge(std::move(group));
  for (const auto& [verdicts, count] : other.counts) counts[verdicts] += count;
}

void draw_conclusions(const Evidence& evidence, Result& result) {
  set_findings(evidence, {}, result);
  const Joins joins = joins_among(result.findings, evidence);
  if (!joins.empty()) set_findings(evidence, joins, result);
  note_kindred_findings(result);
}

}  // namespace poolcheck
