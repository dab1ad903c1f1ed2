#include <algorithm>
#include <map>
#include <set>

#include "poolcheck/reference/opsets.hpp"
#include "poolcheck/reports/page/sections.hpp"
#include "poolcheck/reports/text.hpp"

namespace poolcheck::reports {
namespace {

constexpr std::size_t kLongestColumnHead = 32;

/// By id: the open rules of the families that ran, and any other for which a target has counts.
std::map<std::string, Rule> open_rules_of(const Result& result) {
  std::set<std::string> ran;
  for (const Cell& cell : result.cells) ran.insert(cell.opset.family);
  std::map<std::string, Rule> rules;
  for (const Family& family : families()) {
    for (const Rule& rule : family.rules) {
      if (rule.standing == Standing::open && ran.contains(family.name)) rules[rule.id] = rule;
    }
  }
  for (const TargetSummary& target : result.targets) {
    for (const auto& [id, counts] : target.readings) {
      Rule& rule = rules.try_emplace(id, Rule{id, Standing::open}).first->second;
      for (const auto& [reading, count] : counts) {
        if (std::ranges::count(rule.readings, reading) == 0) rule.readings.push_back(reading);
      }
    }
  }
  return rules;
}

Html reading_cell(const TargetSummary& target, const Rule& rule, const std::string& reading) {
  const auto counts = target.readings.find(rule.id);
  if (counts == target.readings.end()) {
    return markup(R"(<td class="none">{}</td>)",
                  {&reading == &rule.readings.front() ? "no passed case" : ""});
  }
  const auto followed = counts->second.find(reading);
  if (followed == counts->second.end()) return Html::verbatim(R"(<td class="none">–</td>)");
  std::int64_t all = 0;
  for (const auto& [other, count] : counts->second) all += count;
  return markup("<td>{} {}</td>", {share_bar(followed->second, all), grouped(followed->second)});
}

Html rule_rows(const Result& result, const Rule& rule) {
  Html rows;
  for (const std::string& reading : rule.readings) {
    Html row;
    if (rows.empty()) {
      row = markup(R"(<th scope="rowgroup" rowspan="{}"><code>{}</code><p>{}</p></th>)",
                   {std::to_string(rule.readings.size()), rule.id, rule.statement});
    }
    const bool is_principal = rows.empty() && !rule.statement.empty();
    row += markup(is_principal ? R"(<th scope="row">{} <small>principal</small></th>)"
                               : R"(<th scope="row">{}</th>)",
                  {reading});
    for (const TargetSummary& target : result.targets) row += reading_cell(target, rule, reading);
    rows += markup("<tr>{}</tr>", {row});
  }
  return markup("<tbody>{}</tbody>\n", {rows});
}

bool departs(const TargetSummary& target, const Rule& rule) {
  const auto counts = target.readings.find(rule.id);
  return counts != target.readings.end() &&
         std::ranges::any_of(counts->second, [&](const auto& followed) {
           return followed.first != rule.readings.front();
         });
}

/// Open if some target follows a reading that is not the principal one.
Html family_card(const Result& result, const std::string& family, const std::vector<Rule>& rules) {
  Html heads;
  std::vector<std::string> departures;
  for (const TargetSummary& target : result.targets) {
    const std::string title = abridged(target.name, kLongestColumnHead);
    heads += markup(R"(<th scope="col">{}</th>)", {title});
    const std::int64_t count =
        std::ranges::count_if(rules, [&](const Rule& rule) { return departs(target, rule); });
    if (count > 0) departures.push_back(title + " takes another reading of " + grouped(count));
  }
  Html rows;
  for (const Rule& rule : rules) rows += rule_rows(result, rule);
  return markup(
      R"(<details class="card"{}><summary><b>{}</b> <span class="hint">{}; {}</span></summary>)"
      R"(<div class="scroll"><table><thead><tr><th scope="col">Open rule</th>)"
      "<th scope=\"col\">Reading</th>{}</tr></thead>\n{}</table></div></details>",
      {attribute("open", departures.empty() ? "" : "open"), family,
       counted(std::ssize(rules), "open rule"),
       departures.empty() ? "only principal readings seen" : joined(departures), heads, rows});
}

}  // namespace

Html readings_section(const Result& result) {
  const std::map<std::string, Rule> rules = open_rules_of(result);
  if (result.targets.empty() || rules.empty()) return {};
  std::map<std::string, std::vector<Rule>> by_family;
  for (const auto& [id, rule] : rules) by_family[id.substr(0, id.find('/'))].push_back(rule);
  Html cards;
  for (const auto& [family, own] : by_family) cards += family_card(result, family, own);
  return markup(R"(<section id="readings"><h2>Readings of open rules</h2><p class="lead">Where a )"
                "specification leaves room, every listed reading passes, and <code>--strict</code> "
                "accepts only the principal one. The counts are passed cases.</p>{}</section>",
                {cards});
}

}  // namespace poolcheck::reports
