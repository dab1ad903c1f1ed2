#include <fmt/format.h>

#include <nlohmann/json.hpp>
#include <type_traits>

#include "poolcheck/core/input_error.hpp"
#include "poolcheck/core/parse.hpp"
#include "poolcheck/core/spelling.hpp"
#include "poolcheck/formats/case_json.hpp"
#include "poolcheck/formats/files.hpp"
#include "poolcheck/formats/json_stream.hpp"
#include "poolcheck/formats/tensor_json.hpp"
#include "poolcheck/reports/digest.hpp"
#include "poolcheck/reports/report_files.hpp"
#include "poolcheck/reports/results_json.hpp"
#include "poolcheck/reports/scan/layers_json.hpp"

// Unknown keys are passed over, as a later release may add some to the same format.
namespace poolcheck {
namespace {

const Json& object_member(const Json& json, const char* key) {
  const Json& member = expect_member(json, key);
  if (!member.is_object()) throw InputError(fmt::format("{} must be an object", key));
  return member;
}

/// The library's own conversion would cut a fraction off, and is undefined for a huge number.
// NOLINTNEXTLINE(misc-no-recursion): the scanner limits the depth
void require_integers(const Json& json, const char* key) {
  if (json.is_number()) expect_integer(json, key);
  if (!json.is_structured()) return;
  for (const Json& item : json) require_integers(item, key);
}

/// Leaves `value` as it is where an earlier release did not write the key.
template <class Value>
void read_optional(const Json& json, const char* key, Value& value) {
  const Json* member = find_member(json, key);
  if (member == nullptr) return;
  if constexpr (!std::is_same_v<Value, double> && !std::is_same_v<Value, std::vector<double>>)
    require_integers(*member, key);
  try {
    member->get_to(value);
  } catch (const Json::exception&) {
    throw InputError(fmt::format("{} has the wrong type", key));
  }
}

template <class Value>
void read_required(const Json& json, const char* key, Value& value) {
  expect_member(json, key);
  read_optional(json, key, value);
}

/// Low enough that sums of them cannot overflow.
std::int64_t read_count(const Json& json, const char* key) {
  const std::int64_t count = expect_integer(expect_member(json, key), key);
  if (count < 0 || count > (std::int64_t{1} << 50))
    throw InputError(fmt::format("{} is out of range", key));
  return count;
}

Opset read_opset(const Json& json) {
  return parse_opset(expect_string(expect_member(json, "opset"), "opset"));
}

template <class Read>
auto read_each(const Json& json, const char* key, Read read) {
  std::vector<decltype(read(json))> items;
  for (const Json& item : expect_array(json, key))
    items.push_back(at_place(fmt::format("{}[{}]", key, items.size()), [&] { return read(item); }));
  return items;
}

RunInfo read_run(const Json& json) {
  RunInfo run{.shard = read_count(json, "shard"), .shard_count = read_count(json, "shard_count")};
  if (run.shard >= run.shard_count || run.shard_count > kMostShards)
    throw InputError("shard and shard_count do not name a shard");
  read_required(json, "suite", run.suite);
  read_required(json, "command", run.command);
  read_required(json, "judging_options", run.judging_options);
  read_required(json, "poolcheck_version", run.poolcheck_version);
  read_required(json, "seconds", run.seconds);
  read_optional(json, "incomplete", run.is_incomplete);
  read_optional(json, "next_case", run.next_case);
  read_optional(json, "large", run.is_large);
  read_optional(json, "cpu", run.cpu);
  std::vector<std::string> types;
  read_optional(json, "dtypes", types);
  for (const std::string& type : types) run.types.push_back(parse_element_type(type));
  if (run.next_case < 0 || run.next_case > INT64_MAX / 2 || run.seconds < 0 || run.seconds > 1e12)
    throw InputError("next_case or seconds is out of range");
  if (const Json* seed = find_member(json, "seed")) {
    run.seed = parse_whole<std::uint64_t>(expect_string(*seed, "seed"));
    if (!run.seed) throw InputError("seed is not a whole number");
  }
  return run;
}

TargetSummary read_target(const Json& json) {
  TargetSummary target{.accepted_invalid = read_count(json, "accepted_invalid")};
  read_required(json, "name", target.name);
  read_required(json, "version", target.version);
  read_required(json, "paths", target.paths);
  read_required(json, "readings", target.readings);
  read_optional(json, "left_out", target.left_out);
  if (const Json* declared = find_member(json, "capabilities"))
    target.capabilities = to_text(*declared);
  return target;
}

Cell read_cell(const Json& json) {
  Cell cell{read_opset(json)};
  read_required(json, "op", cell.op);
  read_required(json, "target", cell.target);
  for (const reports::Verdict& verdict : reports::kVerdicts)
    cell.tally.*verdict.count = read_count(json, std::string(verdict.key).c_str());
  return cell;
}

Rule read_rule(const Json& rules, const std::string& id) {
  const Json* json = find_member(rules, id.c_str());
  if (json == nullptr) throw InputError("the rule " + in_quotes(id) + " is not among the rules");
  Rule rule{id};
  const std::string standing = expect_string(expect_member(*json, "standing"), "standing");
  for (const Standing known : {Standing::settled, Standing::open}) {
    if (standing == name(known)) rule.standing = known;
  }
  read_required(*json, "statement", rule.statement);
  read_required(*json, "source", rule.source);
  read_required(*json, "versions", rule.versions);
  read_required(*json, "readings", rule.readings);
  return rule;
}

Finding read_finding(const Json& json, const Json& rules) {
  Finding finding{.kind = kind_named(expect_string(expect_member(json, "kind"), "kind")),
                  .rule = read_rule(rules, expect_string(expect_member(json, "rule"), "rule")),
                  .count = read_count(json, "count"),
                  .accepted_count = read_count(json, "accepted_count")};
  read_required(json, "id", finding.id);
  // It names a file in a corpus.
  if (!is_finding_id(finding.id)) throw InputError("id is not hexadecimal");
  read_required(json, "target", finding.target);
  read_required(json, "flaky", finding.flaky);
  read_required(json, "reasons", finding.reasons);
  read_required(json, "origins", finding.origins);
  read_required(json, "message", finding.message);
  read_required(json, "paths", finding.paths);
  read_required(json, "wrong_elements", finding.wrong_elements);
  read_optional(json, "explanation", finding.explanation);
  read_optional(json, "conditions", finding.conditions);
  read_optional(json, "situations", finding.situations);
  read_optional(json, "dtypes", finding.types);
  read_optional(json, "ops", finding.ops);
  read_optional(json, "aliases", finding.aliases);
  read_optional(json, "parts", finding.parts);
  if (const Json* cause = find_member(json, "cause"))
    finding.cause = expect_string(*cause, "cause");
  finding.opsets = read_each(
      json, "opsets", [](const Json& opset) { return parse_opset(expect_string(opset, "opset")); });
  finding.shrunk = case_from_json(expect_member(json, "case"));
  const ElementType type = finding.shrunk.input.type();
  finding.expected = answer_from_json(expect_member(json, "expected"), type);
  if (const Json* actual = find_member(json, "actual"))
    finding.actual = answer_from_json(*actual, type);
  return finding;
}

EntryUse read_use(const Json& json) {
  EntryUse use{.tried = read_count(json, "tried"), .covered = read_count(json, "covered")};
  read_required(json, "place", use.place);
  read_required(json, "target", use.target);
  read_required(json, "reason", use.reason);
  return use;
}

Circumstances read_circumstances(const Json& json) {
  Circumstances shared{read_count(json, "failures")};
  read_required(json, "situations", shared.situations);
  read_required(json, "dtypes", shared.types);
  read_required(json, "places", shared.places);
  read_required(json, "least", shared.least);
  return shared;
}

/// That of a contribution, which has none of what is drawn from all failures.
Finding read_part(const Json& json, const Json& rules, const std::vector<Finding>& findings) {
  if (find_member(json, "like_finding") == nullptr)
    return read_finding(expect_member(json, "finding"), rules);
  const std::int64_t number = read_count(json, "like_finding");
  if (number >= std::ssize(findings)) throw InputError("like_finding is out of range");
  Finding part = findings[number];
  part.count = part.accepted_count = 0;
  part.opsets.clear();
  part.origins = part.conditions = part.situations = part.types = part.ops = {};
  if (part.cause) part.aliases.clear();
  read_required(json, "reasons", part.reasons);
  return part;
}

Evidence read_evidence(const Json& json, const Json& rules, const std::vector<Finding>& findings) {
  const auto read_contribution = [&](const Json& item) {
    Contribution contribution{
        read_part(item, rules, findings), {}, read_circumstances(expect_member(item, "shrunk"))};
    read_required(item, "entries", contribution.entries);
    read_required(item, "preference", contribution.preference);
    read_optional(item, "doubtful", contribution.is_doubtful);
    read_optional(item, "rivals", contribution.rivals);
    return contribution;
  };
  Evidence evidence;
  for (const Json& item : expect_array(json, "groups")) {
    FailureGroup& group = evidence.groups[expect_string(expect_member(item, "key"), "key")];
    read_required(item, "rank", group.rank);
    read_required(item, "origins", group.origins);
    group.circumstances = read_circumstances(expect_member(item, "circumstances"));
    group.contributions = read_each(item, "contributions", read_contribution);
    if (group.contributions.empty()) throw InputError("a group has no contribution");
  }
  for (const Json& item : expect_array(json, "counts")) {
    FailedVerdicts verdicts{read_opset(item)};
    read_required(item, "op", verdicts.op);
    read_required(item, "target", verdicts.target);
    verdicts.groups = optional_names(item, "groups");
    for (const std::string& key : verdicts.groups) {
      if (!evidence.groups.contains(key)) throw InputError("there is no group " + in_quotes(key));
    }
    evidence.counts[verdicts] = read_count(item, "count");
  }
  return evidence;
}

Result read_result(const Json& json) {
  if (!json.is_object()) throw InputError("a result must be an object, not " + describe(json));
  expect_format(json, "results", kResultsFormat);
  const Json& summary = object_member(json, "summary");
  const Json& rules = object_member(json, "rules");
  Result result{.run = at_place("run", [&] { return read_run(object_member(json, "run")); }),
                .cases = read_count(summary, "cases"),
                .invalid_cases = read_count(summary, "invalid_cases"),
                .stored_answers = read_count(summary, "stored_answers"),
                .targets = read_each(json, "targets", read_target),
                .cells = read_each(json, "cells", read_cell),
                .findings = read_each(json, "findings",
                                      [&](const Json& one) { return read_finding(one, rules); })};
  read_required(json, "notes", result.notes);
  if (find_member(json, "layers") != nullptr)
    result.layers = read_each(json, "layers", reports::layer_from_json);
  if (find_member(json, "baseline") != nullptr)
    result.baseline = read_each(json, "baseline", read_use);
  if (const Json* coverage = find_member(json, "coverage"))
    result.coverage = at_place("coverage", [&] { return Coverage::from_json(*coverage); });
  if (const Json* evidence = find_member(json, "evidence"))
    result.evidence =
        at_place("evidence", [&] { return read_evidence(*evidence, rules, result.findings); });
  return result;
}

}  // namespace

Result read_results(std::istream& text, const std::string& source) {
  const Json json = JsonStream(text, source).only_value();
  return at_place(source, [&] { return read_result(json); });
}

Result read_results(const std::filesystem::path& path) {
  std::error_code ignored;
  const std::filesystem::path file =
      std::filesystem::is_directory(path, ignored) ? path / kResultsFile : path;
  std::ifstream text = open_for_reading(file, kMostJsonBytes);
  return read_results(text, printable(file.string()));
}

}  // namespace poolcheck
