#include "poolcheck/reports/digest.hpp"

#include <algorithm>
#include <tuple>

#include "poolcheck/reports/text.hpp"

namespace poolcheck::reports {
namespace {

Findings ordered_findings(const Result& result, bool accepted) {
  Findings chosen;
  for (const Finding& finding : result.findings) {
    if (finding.accepted() == accepted) chosen.push_back(&finding);
  }
  std::ranges::sort(chosen, [](const Finding* a, const Finding* b) {
    return std::tie(a->shrunk.opset, a->shrunk.op, a) < std::tie(b->shrunk.opset, b->shrunk.op, b);
  });
  return chosen;
}

}  // namespace

Findings new_findings(const Result& result) { return ordered_findings(result, false); }
Findings accepted_findings(const Result& result) { return ordered_findings(result, true); }

Findings findings_of(const Result& result, const Cell& cell) {
  Findings matching;
  for (const Finding& finding : result.findings) {
    const bool is_here =
        finding.target == cell.target &&
        (finding.shrunk.op == cell.op || std::ranges::count(finding.ops, cell.op) > 0) &&
        std::ranges::count(finding.opsets, cell.opset) > 0;
    const bool is_counted = (cell.tally.failed > 0 && !finding.accepted()) ||
                            (cell.tally.accepted > 0 && finding.accepted_count > 0);
    if (is_here && is_counted) matching.push_back(&finding);
  }
  return matching;
}

std::vector<std::string> target_names(const Result& result) {
  std::vector<std::string> names;
  for (const TargetSummary& target : result.targets) {
    if (std::ranges::count(result.cells, target.name, &Cell::target) > 0) {
      names.push_back(target.name);
    }
  }
  for (const Cell& cell : result.cells) {
    if (std::ranges::count(names, cell.target) == 0) names.push_back(cell.target);
  }
  return names;
}

std::string headline(const Result& result) {
  const Tally total = result.total();
  std::vector<std::string> faults;
  if (const std::int64_t hazards = std::ranges::count_if(result.layers, &Layer::is_hazard)) {
    faults.push_back(counted(hazards, "hazard"));
  }
  if (total.failed > 0) {
    const std::int64_t findings = std::ssize(new_findings(result));
    faults.push_back(findings > 0 ? counted(findings, "new finding")
                                  : counted(total.failed, "failure"));
  }
  if (!faults.empty()) return joined(faults, " and ");
  if (result.judged_nothing()) return "nothing was judged";
  if (result.run.is_incomplete) return "the run is incomplete";
  if (total.judged() == 0) return "no hazards";
  const std::string hazards = result.layers.empty() ? "" : "no hazards and ";
  return hazards + (total.accepted > 0 ? "no new findings" : "no findings");
}

std::string run_text(const Result& result) {
  const RunInfo& run = result.run;
  std::string text = counted(result.cases, "case");
  if (result.invalid_cases > 0) text += " (" + grouped(result.invalid_cases) + " invalid)";
  if (result.stored_answers > 0) text += " and " + counted(result.stored_answers, "stored answer");
  if (run.suite == "scan") {
    text = counted(std::ssize(result.layers), "pooling layer") +
           (result.cases > 0 ? " and " + text : "");
  }
  text += " in " + duration_text(run.seconds);
  if (run.seed) text += ", seed " + std::to_string(*run.seed);
  if (run.shard_count > 1) {
    text += ", shard " + std::to_string(run.shard) + "/" + std::to_string(run.shard_count);
  }
  return text;
}

std::string tally_text(const Tally& tally) {
  std::vector<std::string> parts;
  for (const Verdict& verdict : kVerdicts) {
    const std::int64_t count = tally.*verdict.count;
    if (count > 0) parts.push_back(grouped(count) + " " + std::string(verdict.label));
  }
  return parts.empty() ? "no cases" : joined(parts);
}

std::string group_name(const Finding& finding) {
  return to_string(finding.shrunk.opset) + " " + finding.shrunk.op;
}

std::string_view symptom(FailureKind kind) {
  switch (kind) {
    case FailureKind::shape: return "wrong shape";
    case FailureKind::value: return "wrong value";
    case FailureKind::index: return "wrong index";
    case FailureKind::type: return "wrong type";
    case FailureKind::refusal: return "valid case refused";
    case FailureKind::accepted_invalid: return "invalid case answered";
    case FailureKind::memory: return "memory failure";
    case FailureKind::protocol: return "protocol error";
    case FailureKind::crash:
    case FailureKind::timeout: break;
  }
  return name(kind);
}

std::string count_text(const Finding& finding) {
  std::string text = counted(finding.count, "failure");
  if (finding.accepted_count > 0 && !finding.accepted()) {
    text += ", " + grouped(finding.accepted_count) + " of them accepted";
  }
  return finding.flaky ? text + ", flaky" : text;
}

std::string cause_text(const Finding& finding) {
  const std::string conditions =
      finding.conditions.empty() ? "" : "only " + joined(finding.conditions);
  if (!finding.cause) return conditions.empty() ? "none known" : "none known; fails " + conditions;
  if (finding.explanation.empty()) return *finding.cause;
  return finding.explanation + " (" + *finding.cause + ")" +
         (conditions.empty() ? "" : "; " + conditions);
}

std::vector<std::string> all_notes(const Result& result) {
  std::vector<std::string> notes = result.notes;
  for (const EntryUse& use : result.baseline) {
    if (!use.is_stale()) continue;
    notes.push_back("A baseline entry no longer fires, in " + counted(use.tried, "case") +
                    " that it describes: " + use.place + " (" + use.reason + ").");
  }
  return notes;
}

std::vector<Reach> reach_of(const Result& result) {
  // A model's layers are not meant to reach anything.
  if (result.run.suite == "scan") return {};
  return result.coverage.reach(result.run.types, result.run.is_large);
}

std::string reach_text(const std::vector<Reach>& reaches) {
  std::int64_t reached = 0;
  std::int64_t possible = 0;
  std::int64_t reached_pairs = 0;
  std::int64_t possible_pairs = 0;
  for (const Reach& reach : reaches) {
    reached += std::ssize(reach.reached);
    possible += std::ssize(reach.reached) + std::ssize(reach.missed);
    reached_pairs += reach.reached_pairs;
    possible_pairs += reach.reached_pairs + std::ssize(reach.missed_pairs);
  }
  if (reaches.empty()) return {};
  return "Reached, over " + counted(std::ssize(reaches), "operator version") + ": " +
         grouped(reached) + " of " + counted(possible, "situation") + ", and " +
         grouped(reached_pairs) + " of " + counted(possible_pairs, "pair") + ".";
}

std::string opsets_text(const Finding& finding) {
  std::vector<std::string> names;
  names.reserve(finding.opsets.size());
  for (const Opset& opset : finding.opsets) names.push_back(to_string(opset));
  return joined(names);
}

}  // namespace poolcheck::reports
