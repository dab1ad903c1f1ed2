#include <algorithm>

#include "poolcheck/reports/page/attributes.hpp"
#include "poolcheck/reports/page/drawing.hpp"
#include "poolcheck/reports/page/latitude.hpp"
#include "poolcheck/reports/page/reproduce.hpp"
#include "poolcheck/reports/page/sections.hpp"
#include "poolcheck/reports/text.hpp"

namespace poolcheck::reports {
namespace {

constexpr const char* kFindingTemplate =
#include "finding.html.inc"
    ;
constexpr const char* kFindingsTemplate =
#include "findings.html.inc"
    ;

constexpr std::size_t kLongestName = 48;
constexpr std::size_t kLongestPhrase = 200;
constexpr std::size_t kLongestMessage = 4000;

std::string_view state(const Finding& finding) {
  return finding.accepted() ? "accepted" : "failed";
}

std::string standing_text(Standing standing) {
  if (standing == Standing::stated) return "stated: the specification decides";
  if (standing == Standing::open) return "open: several readings are defensible";
  return "settled: the owner's tests or runtime decide";
}

std::string plain_deed(FailureKind kind) {
  switch (kind) {
    case FailureKind::refusal: return "refuses a valid case";
    case FailureKind::accepted_invalid: return "answers an invalid case";
    case FailureKind::crash: return "crashes";
    case FailureKind::timeout: return "runs out of time";
    case FailureKind::memory: return "has a memory failure";
    case FailureKind::protocol: return "breaks the protocol";
    default: return "gives a " + std::string(symptom(kind));
  }
}

/// Completes a sentence that starts with the target.
std::string deed(const Finding& finding) {
  if (!finding.explanation.empty()) return finding.explanation;
  return plain_deed(finding.kind) + " in " + finding.shrunk.op;
}

Html conditions_line(const Finding& finding) {
  std::string text = finding.cause ? "" : "No known cause explains it. ";
  text += "Seen in " + opsets_text(finding);
  text += finding.conditions.empty() ? ". " : ", and only " + joined(finding.conditions) + ". ";
  if (finding.flaky) text += "The failure did not repeat when run again.";
  Html html = markup(R"(<p class="conditions">{}</p>)", {text});
  for (const std::string& reason : finding.reasons) {
    html += markup(R"(<p class="reason"><b>In the baseline:</b> {}</p>)", {reason});
  }
  return html;
}

Html rule_facts(const Rule& rule) {
  std::vector<std::string> readings = rule.readings;
  if (!readings.empty()) readings.front() += " (principal)";
  Html facts = fact("Holds for", rule.versions == "all" ? "all versions" : rule.versions);
  facts += fact("Source", rule.source);
  facts += fact("Readings", joined(readings, "; "));
  return facts;
}

Html finding_facts(const Finding& finding) {
  Html facts = fact("Operators", joined(finding.ops));
  facts += fact("Types", joined(finding.types));
  facts += fact("Code paths", joined(finding.paths));
  facts += fact("First seen", joined(finding.origins));
  facts += fact("Target", finding.target.size() > kLongestName ? finding.target : "");
  if (finding.cause) facts += fact("Cause", markup("<code>{}</code>", {*finding.cause}));
  facts += fact("Id", markup("<code>{}</code>", {finding.id}));
  return facts;
}

Html finding_article(const Result& result, const Finding& finding, Room room) {
  return fill(
      kFindingTemplate,
      {{"anchor", finding_anchor(result, finding)},
       {"state", state(finding)},
       {"badge", finding.accepted() ? "◆ Accepted" : "✕ New"},
       {"symptom", symptom(finding.kind)},
       {"group", group_name(finding)},
       {"count", count_text(finding)},
       {"link", finding_link(result, finding)},
       {"target", abridged(finding.target, kLongestName)},
       {"deed", deed(finding)},
       {"conditions", conditions_line(finding)},
       {"statement", finding.rule.statement},
       {"rule", finding.rule.id},
       {"standing", standing_text(finding.rule.standing)},
       {"rule_facts", rule_facts(finding.rule)},
       {"attributes",
        attribute_list(finding.shrunk.op, finding.shrunk.attributes, finding.shrunk.indices)},
       {"message", cut(finding.message, room == Room::ample ? kLongestMessage : kLongestPhrase)},
       {"drawing",
        drawn_case(finding, room, room == Room::ample ? latitude_text({result, finding}) : "")},
       {"reproduce", ways_to_reproduce(result, finding, room)},
       {"facts", finding_facts(finding)}});
}

/// The values by which findings.js filters, one a line.
Html facet(const char* name, std::vector<std::string> values) {
  for (std::string& value : values) value = visible_line(value);
  return attribute(name, joined(values, "\n"));
}

Html index_entry(const Result& result, const Finding& finding, bool names_target) {
  std::vector<std::string> opsets;
  opsets.reserve(finding.opsets.size());
  for (const Opset& opset : finding.opsets) opsets.push_back(to_string(opset));
  Html facets = facet("data-number", {finding_number(result, finding)});
  facets += facet("data-state", {finding.accepted() ? "accepted" : "new"});
  facets += facet("data-target", {finding.target});
  facets += facet("data-opsets", opsets);
  facets += facet("data-ops", finding.ops.empty() ? std::vector{finding.shrunk.op} : finding.ops);
  facets += facet("data-kind", {std::string(symptom(finding.kind))});
  const std::string target = names_target ? abridged(finding.target, kLongestName / 2) + " · " : "";
  return markup(R"(<a href="#{}"{}><span class="number {}">#{}</span> <b>{}</b> )"
                "<small>{}{} · {} · {}×</small></a>\n",
                {finding_anchor(result, finding), facets, state(finding),
                 finding_number(result, finding), cut(deed(finding), kLongestPhrase), target,
                 symptom(finding.kind), group_name(finding), grouped(finding.count)});
}

Html index_group(const Result& result, const char* id, const char* title,
                 const Findings& findings) {
  if (findings.empty()) return {};
  const bool names_target = target_names(result).size() != 1;
  Html entries;
  for (const Finding* finding : findings) entries += index_entry(result, *finding, names_target);
  return markup(R"(<div id="{}"><h2>{} <span>{}</span></h2>{}</div>)",
                {id, title, grouped(std::ssize(findings)), entries});
}

}  // namespace

std::string finding_number(const Result& result, const Finding& finding) {
  return std::to_string(&finding - result.findings.data() + 1);
}

std::string finding_anchor(const Result& result, const Finding& finding) {
  const std::int64_t earlier =
      std::ranges::count(result.findings.data(), &finding, finding.id, &Finding::id);
  return "finding-" + finding.id + (earlier > 0 ? "-" + std::to_string(earlier + 1) : "");
}

Html finding_link(const Result& result, const Finding& finding) {
  return markup(R"(<a class="number {}" href="#{}">#{}</a>)",
                {state(finding), finding_anchor(result, finding), finding_number(result, finding)});
}

Html findings_section(const Result& result, std::size_t most_bytes) {
  if (result.findings.empty()) return {};
  Findings findings = new_findings(result);
  const Findings accepted = accepted_findings(result);
  Html index = index_group(result, "new", "New findings", findings);
  index += index_group(result, "accepted", "Accepted in the baseline", accepted);
  findings.insert(findings.end(), accepted.begin(), accepted.end());

  std::vector<Html> tight;
  std::size_t bytes = index.source().size();
  for (const Finding* finding : findings) {
    bytes += tight.emplace_back(finding_article(result, *finding, Room::tight)).source().size();
  }
  Html articles;
  bool has_room = true;
  for (std::size_t i = 0; i < findings.size(); ++i) {
    const Html ample = has_room ? finding_article(result, *findings[i], Room::ample) : Html();
    bytes = bytes - tight[i].source().size() + ample.source().size();
    has_room = has_room && bytes <= most_bytes;
    articles += has_room ? ample : tight[i];
  }
  return fill(kFindingsTemplate, {{"index", index}, {"articles", articles}});
}

}  // namespace poolcheck::reports
