#include <fmt/format.h>

#include <set>
#include <utility>

#include "poolcheck/reference/opsets.hpp"
#include "poolcheck/reports/compare/documents.hpp"
#include "poolcheck/reports/compare/example_text.hpp"
#include "poolcheck/reports/text.hpp"

namespace poolcheck::reports {
namespace {

std::string generated_note(std::string_view topic) {
  return fmt::format(
      "This page is generated from the code, and a test fails when it is stale. To renew it:\n\n"
      "```sh\nbuild/bin/poolcheck list {0} --markdown > docs/{0}.md\n```\n",
      topic);
}

/// Formulas have stars and bars, which Markdown would take for emphasis and for table cells.
std::string markdown_escaped(std::string_view text) {
  std::string escaped;
  for (const char letter : text) {
    if (letter == '*' || letter == '|' || letter == '<') escaped += '\\';
    escaped += letter;
  }
  return escaped;
}

std::string rule_row(const Rule& rule) {
  std::string statement = rule.statement;
  if (!rule.readings.empty()) {
    statement += fmt::format(" Principal reading: {}. Also acceptable: {}.", rule.readings.front(),
                             joined({rule.readings.begin() + 1, rule.readings.end()}, "; "));
  }
  return fmt::format("| `{}` | {} | {} | {} | {} |\n", rule.id, name(rule.standing), rule.versions,
                     markdown_escaped(statement), markdown_escaped(rule.source));
}

std::vector<std::pair<Opset, Opset>> documented_pairs() {
  std::vector<std::pair<Opset, Opset>> pairs;
  for (auto first = families().begin(); first != families().end(); ++first) {
    for (auto second = first + 1; second != families().end(); ++second)
      pairs.emplace_back(translation::definite_opset(first->name),
                         translation::definite_opset(second->name));
  }
  for (const Family& family : families()) {
    std::set<int> versions;
    for (const OperatorVersion& version : family.operators) versions.insert(version.since);
    for (auto version = std::next(versions.begin()); version != versions.end(); ++version)
      pairs.emplace_back(Opset{family.name, *std::prev(version)}, Opset{family.name, *version});
  }
  return pairs;
}

std::string comparison_section(const translation::OpsetComparison& comparison) {
  std::string text = fmt::format("\n## {} against {}\n", to_string(comparison.opsets[0]),
                                 to_string(comparison.opsets[1]));
  if (comparison.differences.empty()) text += "\nWhatever both can spell means the same.\n";
  for (const translation::Difference& difference : comparison.differences) {
    text += fmt::format("\n**{}** {}. {}. Rules: `{}`.\n\n```\n{}\n```\n",
                        difference_title(comparison, difference), condition_text(difference),
                        "Operators: " + operators_text(difference),
                        joined(rule_ids(difference.rules), "`, `"),
                        joined(example_lines(difference.example), "\n"));
  }
  for (std::size_t side = 0; side < 2; ++side) {
    std::vector<std::string> gaps;
    for (const translation::Gap& gap : comparison.gaps) {
      if (gap.side == side) gaps.push_back(gap_text(gap));
    }
    if (!gaps.empty())
      text += fmt::format("\nOnly {} has: {}.\n", to_string(comparison.opsets[side]),
                          joined(gaps, "; "));
  }
  return text;
}

}  // namespace

std::string rules_page() {
  std::string text =
      "# Rules\n\nEvery rule of every opset. [Opsets](opsets.md) explains the standings.\n" +
      generated_note("rules");
  for (const Family& family : families()) {
    text += fmt::format(
        "\n## {}\n\n{}.\n\n| Rule | Standing | Versions | Statement | Source "
        "|\n|---|---|---|---|---|\n",
        family.name, family.description);
    for (const Rule& rule : family.rules) text += rule_row(rule);
  }
  return text;
}

std::string differences_page() {
  std::string text =
      "# Differences between opsets\n\n"
      "Where attributes that look the same give different answers: first for each pair of "
      "families, "
      "then for each\nversion against the one before. [Translating](translate.md) says how they "
      "are "
      "found, and [Rules](rules.md) has\nthe rules. `poolcheck compare A B` gives any other "
      "pair.\n" +
      generated_note("differences");
  for (const auto& [first, second] : documented_pairs())
    text += comparison_section(translation::compare(first, second));
  return text;
}

}  // namespace poolcheck::reports
