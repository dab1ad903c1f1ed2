#include "poolcheck/reports/results_json.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "poolcheck/reports/digest.hpp"
#include "poolcheck/reports/lean_json.hpp"
#include "poolcheck/reports/scan/layers_json.hpp"

namespace poolcheck {
namespace {

template <class Item, class Convert>
Json array_of(const std::vector<Item>& items, Convert convert) {
  Json array = Json::array();
  for (const Item& item : items) array.push_back(convert(item));
  return array;
}

void add_tally(Json& json, const Tally& tally) {
  for (const reports::Verdict& verdict : reports::kVerdicts) {
    json[std::string(verdict.key)] = tally.*verdict.count;
  }
}

Json summary_json(const Result& result) {
  Json json;
  json["cases"] = result.cases;
  add_tally(json, result.total());
  json["invalid_cases"] = result.invalid_cases;
  json["stored_answers"] = result.stored_answers;
  return json;
}

Json run_json(const RunInfo& run) {
  Json json;
  json["suite"] = run.suite;
  json["command"] = run.command;
  json["judging_options"] = run.judging_options;
  json["poolcheck_version"] = run.poolcheck_version;
  // A string, since many readers round a number above 2^53.
  json["seed"] = run.seed ? Json(std::to_string(*run.seed)) : Json();
  json["shard"] = run.shard;
  json["shard_count"] = run.shard_count;
  json["seconds"] = run.seconds;
  json["incomplete"] = run.is_incomplete;
  json["next_case"] = run.next_case;
  json["dtypes"] = array_of(run.types, [](ElementType type) { return name(type); });
  json["large"] = run.is_large;
  json["cpu"] = run.cpu;
  return json;
}

Json target_json(const TargetSummary& target) {
  Json json;
  json["name"] = target.name;
  json["version"] = target.version;
  json["paths"] = target.paths;
  json["accepted_invalid"] = target.accepted_invalid;
  json["readings"] = target.readings;
  json["capabilities"] = target.capabilities.empty() ? Json() : Json::parse(target.capabilities);
  json["left_out"] = target.left_out;
  return json;
}

Json cell_json(const Cell& cell) {
  Json json;
  json["opset"] = to_string(cell.opset);
  json["op"] = cell.op;
  json["target"] = cell.target;
  add_tally(json, cell.tally);
  return json;
}

Json finding_json(const Finding& finding) {
  Json json;
  json["id"] = finding.id;
  json["target"] = finding.target;
  json["opset"] = to_string(finding.shrunk.opset);
  json["op"] = finding.shrunk.op;
  json["kind"] = std::string(name(finding.kind));
  json["rule"] = finding.rule.id;
  json["cause"] = finding.cause ? Json(*finding.cause) : Json();
  json["accepted"] = finding.accepted();
  json["flaky"] = finding.flaky;
  json["count"] = finding.count;
  json["accepted_count"] = finding.accepted_count;
  json["reasons"] = finding.reasons;
  json["opsets"] = array_of(finding.opsets, [](const Opset& opset) { return to_string(opset); });
  json["origins"] = finding.origins;
  json["case"] = reports::lean_json(finding.shrunk);
  json["message"] = finding.message;
  json["paths"] = finding.paths;
  json["expected"] = reports::lean_json(finding.expected);
  json["actual"] = finding.actual ? reports::lean_json(*finding.actual) : Json();
  json["wrong_elements"] = finding.wrong_elements;
  json["explanation"] = finding.explanation;
  json["conditions"] = finding.conditions;
  json["situations"] = finding.situations;
  json["dtypes"] = finding.types;
  json["ops"] = finding.ops;
  json["aliases"] = finding.aliases;
  if (!finding.parts.empty()) json["parts"] = finding.parts;
  return json;
}

Json entry_json(const EntryUse& use) {
  return {{"place", use.place}, {"target", use.target},   {"reason", use.reason},
          {"tried", use.tried}, {"covered", use.covered}, {"stale", use.is_stale()}};
}

Json reach_json(const Reach& reach) {
  const auto name_of = [](const Situation* situation) { return situation->name; };
  Json reached = Json::object();
  for (const auto& [situation, count] : reach.reached)
    reached[std::string(situation->name)] = count;
  return {{"opset", to_string(reach.opset)},
          {"op", reach.op},
          {"cases", reach.cases},
          {"reached", reached},
          {"missed", array_of(reach.missed, name_of)},
          {"impossible", array_of(reach.impossible, name_of)},
          {"reached_pairs", reach.reached_pairs},
          {"missed_pairs", reach.missed_pairs.size()},
          {"impossible_pairs", reach.impossible_pairs}};
}

Json circumstances_json(const Circumstances& shared) {
  return {{"failures", shared.failures},
          {"situations", shared.situations},
          {"dtypes", shared.types},
          {"places", shared.places},
          {"least", shared.least}};
}

/// A long case is written once: such a contribution points to its finding, and takes that case.
Json contribution_json(const Contribution& contribution, const std::vector<Finding>& findings) {
  const Finding& own = contribution.finding;
  const auto whole = std::ranges::find_if(
      findings, [&](const Finding& one) { return one.id == own.id && one.target == own.target; });
  Json json = Json::object();
  if (whole != findings.end() && whole->parts.empty() && reports::is_long(own.shrunk.input)) {
    json["like_finding"] = whole - findings.begin();
    json["reasons"] = own.reasons;
  } else {
    json["finding"] = finding_json(own);
  }
  json["entries"] = contribution.entries;
  json["shrunk"] = circumstances_json(contribution.shrunk);
  json["preference"] = contribution.preference;
  if (contribution.is_doubtful) json["doubtful"] = true;
  if (!contribution.rivals.empty()) json["rivals"] = contribution.rivals;
  return json;
}

Json evidence_json(const Result& result) {
  const Evidence& evidence = result.evidence;
  const auto json_of = [&](const Contribution& one) {
    return contribution_json(one, result.findings);
  };
  Json groups = Json::array();
  for (const auto& [key, group] : evidence.groups) {
    groups.push_back({{"key", key},
                      {"rank", group.rank},
                      {"origins", group.origins},
                      {"circumstances", circumstances_json(group.circumstances)},
                      {"contributions", array_of(group.contributions, json_of)}});
  }
  Json counts = Json::array();
  for (const auto& [verdicts, count] : evidence.counts) {
    counts.push_back({{"opset", to_string(verdicts.opset)},
                      {"op", verdicts.op},
                      {"target", verdicts.target},
                      {"groups", verdicts.groups},
                      {"count", count}});
  }
  return {{"groups", groups}, {"counts", counts}};
}

Json rules_json(const Result& result) {
  Json rules = Json::object();
  const auto add = [&](const Rule& rule) {
    Json& json = rules[rule.id];
    json["standing"] = std::string(name(rule.standing));
    json["statement"] = rule.statement;
    json["source"] = rule.source;
    json["versions"] = rule.versions;
    json["readings"] = rule.readings;
  };
  for (const Finding& finding : result.findings) add(finding.rule);
  for (const auto& [key, group] : result.evidence.groups) {
    for (const Contribution& contribution : group.contributions) add(contribution.finding.rule);
  }
  return rules;
}

}  // namespace

std::string results_json(const Result& result) {
  std::string text;
  const auto add = [&](const std::string& key, const Json& value, int levels) {
    text += (text.empty() ? "{\n  \"" : ",\n  \"") + key + "\": ";
    reports::append_json(text, value, levels, "  ");
  };
  add("format", kResultsFormat, 0);
  add("verdict", result.passed() ? "passed" : "failed", 0);
  add("summary", summary_json(result), 1);
  add("run", run_json(result.run), 1);
  add("notes", result.notes, 1);
  add("layers", array_of(result.layers, reports::layer_json), 2);
  add("findings", array_of(result.findings, finding_json), 2);
  add("rules", rules_json(result), 2);
  add("targets", array_of(result.targets, target_json), 2);
  add("cells", array_of(result.cells, cell_json), 1);
  add("baseline", array_of(result.baseline, entry_json), 1);
  add("coverage", result.coverage.to_json(), 2);
  add("reach", array_of(reports::reach_of(result), reach_json), 1);
  add("evidence", evidence_json(result), 2);
  text += "\n}\n";
  return text;
}

}  // namespace poolcheck
