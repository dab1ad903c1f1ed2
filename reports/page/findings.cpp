#include <algorithm>

#include "poolcheck/formats/case_json.hpp"
#include "poolcheck/reports/commands.hpp"
#include "poolcheck/reports/page/sections.hpp"
#include "poolcheck/reports/text.hpp"

namespace poolcheck::reports {
namespace {

constexpr const char* kFindingTemplate =
#include "finding.html.inc"
    ;

constexpr std::size_t kMostInOverview = 10;
constexpr std::size_t kLongestBriefMessage = 160;
constexpr std::size_t kLongestMessage = 4000;

std::string_view state(const Finding& finding) {
  return finding.accepted() ? "accepted" : "failed";
}

std::string_view meaning(Standing standing) {
  if (standing == Standing::stated) return "the specification decides";
  if (standing == Standing::open) return "several readings are defensible";
  return "the tests or the runtime of the opset's owner decide";
}

Html readings_list(const Rule& rule) {
  Html items;
  for (const std::string& reading : rule.readings) {
    items += markup("<li>{}{}</li>", {reading, items.empty() ? " (principal)" : ""});
  }
  return items.empty() ? items : markup("<ul>{}</ul>", {items});
}

Html finding_facts(const Finding& finding) {
  Html facts = fact("Cause", cause_text(finding));
  facts += fact("Count", count_text(finding));
  if (finding.flaky) facts += fact("Flaky", "The failure did not repeat when run again.");
  facts += fact("Seen in", opsets_text(finding));
  facts += fact("Operators", finding.ops.size() > 1 ? joined(finding.ops) : "");
  facts += fact("Code paths", joined(finding.paths));
  facts += fact("First seen", joined(finding.origins));
  for (const std::string& reason : finding.reasons) facts += fact("Baseline", reason);
  facts += fact("Id", markup("<code>{}</code>", {finding.id}));
  return facts;
}

std::string scalar_text(const Scalar& value) {
  if (const auto* flag = std::get_if<bool>(&value)) return *flag ? "true" : "false";
  if (const auto* integer = std::get_if<std::int64_t>(&value)) return std::to_string(*integer);
  if (const auto* real = std::get_if<double>(&value)) return element_text(ElementType::f64, *real);
  if (const auto* text = std::get_if<std::string>(&value)) return '"' + *text + '"';
  return "null";
}

std::string attribute_text(const Attribute& value) {
  std::vector<std::string> items;
  items.reserve(value.items.size());
  for (const Scalar& item : value.items) items.push_back(scalar_text(item));
  return value.is_list ? "[" + joined(items) + "]" : joined(items);
}

Html attribute_list(const Case& shrunk) {
  Html items;
  for (const auto& [key, value] : shrunk.attributes) {
    items += markup("<li><span>{}</span> {}</li>",
                    {key, cut(attribute_text(value), kLongestBriefMessage)});
  }
  if (items.empty()) items = Html::verbatim("<li><span>no attributes</span></li>");
  if (shrunk.indices) items += Html::verbatim("<li><span>with indices</span></li>");
  return items;
}

Html finding_card(const Result& result, const Finding& finding) {
  const Rule& rule = finding.rule;
  const auto line = case_line(finding);
  return fill(kFindingTemplate,
              {{"id", finding.id},
               {"state", state(finding)},
               {"open", Html::verbatim(finding.accepted() ? "" : R"( open="")")},
               {"link", finding_link(result, finding)},
               {"target", finding.target},
               {"symptom", symptom(finding.kind)},
               {"count", count_text(finding)},
               {"message", cut(finding.message, kLongestMessage)},
               {"rule", rule.id},
               {"statement", rule.statement},
               {"standing", name(rule.standing)},
               {"meaning", meaning(rule.standing)},
               {"source", fact("Source", rule.source)},
               {"versions", fact("Versions", rule.versions)},
               {"readings", fact("Readings", readings_list(rule))},
               {"facts", finding_facts(finding)},
               {"attributes", attribute_list(finding.shrunk)},
               {"drawing", drawn_case(finding)},
               {"case", line ? copyable(*line)
                             : Html::verbatim("<p>Too long to show. The command takes it from "
                                              "results.json, so run it in that folder.</p>")},
               {"replay", copyable(replay_command(result.run, finding))}});
}

Html grouped_cards(const Result& result, const Findings& findings, const char* id,
                   const char* title) {
  if (findings.empty()) return {};
  Html cards;
  std::string group;
  for (const Finding* finding : findings) {
    if (group != group_name(*finding)) {
      group = group_name(*finding);
      cards += markup("<h3>{}</h3>\n", {group});
    }
    cards += finding_card(result, *finding);
  }
  return markup("<section id=\"{}\"><h2>{}</h2>\n{}</section>\n", {id, title, cards});
}

}  // namespace

Html finding_link(const Result& result, const Finding& finding) {
  const std::string number = std::to_string(&finding - result.findings.data() + 1);
  return markup(R"(<a class="number {}" href="#finding-{}" title="{}">#{}</a>)",
                {state(finding), finding.id, finding.rule.id, number});
}

Html findings_overview(const Result& result) {
  const Findings findings = new_findings(result);
  if (findings.empty()) return {};
  const std::size_t shown = std::min(findings.size(), kMostInOverview);
  Html items;
  for (std::size_t i = 0; i < shown; ++i) {
    const Finding& finding = *findings[i];
    items += markup(R"(<li>{}<div><a href="#finding-{}"><b>{}</b>: {} in {}</a><p>{}</p></div>)"
                    R"(<div class="aside"><code>{}</code><p>{}</p></div></li>)"
                    "\n",
                    {finding_link(result, finding), finding.id, finding.target,
                     symptom(finding.kind), group_name(finding),
                     cut(finding.explanation.empty() ? finding.message : finding.explanation,
                         kLongestBriefMessage),
                     finding.rule.id, count_text(finding)});
  }
  if (const auto rest = static_cast<std::int64_t>(findings.size() - shown); rest > 0) {
    items += markup(R"(<li><a href="#finding-{}">and {}</a></li>)",
                    {findings[shown]->id, counted(rest, "more new finding")});
  }
  return markup(R"(<ol class="card overview" aria-label="New findings">{}</ol>)", {items});
}

Html findings_sections(const Result& result) {
  Html sections = grouped_cards(result, new_findings(result), "new", "New findings");
  sections += grouped_cards(result, accepted_findings(result), "accepted",
                            "Findings accepted in the baseline");
  return sections;
}

}  // namespace poolcheck::reports
