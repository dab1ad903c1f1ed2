#include "poolcheck/reports/results_json.hpp"

#include <nlohmann/json.hpp>

#include "poolcheck/formats/case_json.hpp"
#include "poolcheck/reports/digest.hpp"

namespace poolcheck {
namespace {

constexpr int kFormat = 1;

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
  return json;
}

Json target_json(const TargetSummary& target) {
  Json json;
  json["name"] = target.name;
  json["version"] = target.version;
  json["paths"] = target.paths;
  json["accepted_invalid"] = target.accepted_invalid;
  json["readings"] = target.readings;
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
  json["case"] = to_json(finding.shrunk);
  json["message"] = finding.message;
  json["paths"] = finding.paths;
  json["expected"] = to_json(finding.expected);
  json["actual"] = finding.actual ? to_json(*finding.actual) : Json();
  json["wrong_elements"] = finding.wrong_elements;
  return json;
}

Json rules_json(const std::vector<Finding>& findings) {
  Json rules = Json::object();
  for (const Finding& finding : findings) {
    Json& json = rules[finding.rule.id];
    json["standing"] = std::string(name(finding.rule.standing));
    json["statement"] = finding.rule.statement;
    json["source"] = finding.rule.source;
    json["versions"] = finding.rule.versions;
    json["readings"] = finding.rule.readings;
  }
  return rules;
}

/// The outer `levels` of `json` get a line for each member. Deeper ones, tensors among them, stay
/// on that line.
std::string laid_out(const Json& json, int levels, const std::string& indent) {
  if (levels == 0 || !json.is_structured() || json.empty()) return to_text(json);
  const std::string inner = indent + "  ";
  std::string text = json.is_object() ? "{" : "[";
  for (auto member = json.begin(); member != json.end(); ++member) {
    text += member == json.begin() ? "\n" : ",\n";
    text += inner;
    if (json.is_object()) text += to_text(Json(member.key())) + ": ";
    text += laid_out(*member, levels - 1, inner);
  }
  return text + "\n" + indent + (json.is_object() ? "}" : "]");
}

}  // namespace

std::string results_json(const Result& result) {
  std::string text;
  const auto add = [&](const std::string& key, const Json& value, int levels) {
    text += (text.empty() ? "{\n  \"" : ",\n  \"") + key + "\": " + laid_out(value, levels, "  ");
  };
  add("format", kFormat, 0);
  add("verdict", result.passed() ? "passed" : "failed", 0);
  add("summary", summary_json(result), 1);
  add("run", run_json(result.run), 1);
  add("notes", result.notes, 1);
  add("findings", array_of(result.findings, finding_json), 2);
  add("rules", rules_json(result.findings), 2);
  add("targets", array_of(result.targets, target_json), 2);
  add("cells", array_of(result.cells, cell_json), 1);
  return text + "\n}\n";
}

}  // namespace poolcheck
