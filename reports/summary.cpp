#include "poolcheck/reports/summary.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <vector>

#include "poolcheck/reports/commands.hpp"
#include "poolcheck/reports/digest.hpp"
#include "poolcheck/reports/markdown.hpp"
#include "poolcheck/reports/reproducers/reproducers.hpp"
#include "poolcheck/reports/scan/layers.hpp"
#include "poolcheck/reports/text.hpp"

namespace poolcheck {
namespace {

using namespace reports;

constexpr std::size_t kMostDetailed = 10;
constexpr std::size_t kLongestCell = 60;
constexpr std::size_t kLongestProse = 500;
constexpr std::size_t kLongestCommand = 2000;

/// Takes whole blocks, so that what is left out never leaves a fence open.
class Summary {
 public:
  void add(const std::string& block) {
    if (text_.size() + block.size() <= kLongestSummary) text_ += block;
  }

  /// `head` and as many of `count` items as fit into `room`, then how many did not, then `tail`.
  template <class Item>
  void add_list(std::size_t room, std::string head, std::size_t count, const Item& item,
                std::string_view tail = "") {
    if (count == 0) return;
    std::size_t shown = 0;
    for (; shown < count; ++shown) {
      const std::string next = item(shown);
      if (head.size() + next.size() > room) break;
      head += next;
    }
    if (shown < count) head += fmt::format("\n... and {} more in `report.html`.\n", count - shown);
    add(head.append(tail) + "\n");
  }

  const std::string& text() const { return text_; }

 private:
  std::string text_;
};

std::string short_cell(std::string_view text) {
  return markdown_cell(abridged(text, kLongestCell));
}

std::string target_row(const Result& result, const std::string& target) {
  Tally tally;
  for (const Cell& cell : result.cells) {
    if (cell.target == target) tally += cell.tally;
  }
  std::string row = "| " + short_cell(target);
  for (const TargetSummary& summary : result.targets) {
    if (summary.name == target && !summary.version.empty())
      row += " " + short_cell(summary.version);
  }
  for (const reports::Verdict& verdict : kVerdicts) {
    const bool is_alarm = verdict.count == &Tally::failed && tally.failed > 0;
    row += fmt::format(" | {0}{1}{0}", is_alarm ? "**" : "", grouped(tally.*verdict.count));
  }
  return row + " |\n";
}

void add_counts(Summary& summary, const Result& result) {
  std::string head = "| target";
  for (const reports::Verdict& verdict : kVerdicts) head += fmt::format(" | {}", verdict.label);
  const std::vector<std::string> targets = target_names(result);
  summary.add_list(3000, head + " |\n|---|--:|--:|--:|--:|--:|\n", targets.size(),
                   [&](std::size_t number) { return target_row(result, targets[number]); });
}

constexpr const char* kFindingsHead =
    "| finding | target | operator | fault | cause or rule | failures "
    "|\n|---|---|---|---|---|--:|\n";

std::string finding_row(const Finding& finding) {
  return fmt::format("| {} | {} | {} | {} | {} | {} |\n", short_cell(finding.id),
                     short_cell(finding.target), short_cell(group_name(finding)),
                     symptom(finding.kind), short_cell(finding.cause.value_or(finding.rule.id)),
                     grouped(finding.count));
}

std::string finding_block(const Result& result, const Finding& finding) {
  const auto code = [](std::string_view text) { return markdown_code(cut(text, kLongestProse)); };
  const auto prose = [](std::string_view text) { return markdown_prose(cut(text, kLongestProse)); };
  const Rule& rule = finding.rule;
  const std::string folder = reproducer_folder(result, finding);
  std::string command = replay_command(result.run, finding);
  if (!case_line(finding) || command.size() > kLongestCommand) {
    command = fmt::format("poolcheck replay {}/{} {}", folder, kCaseFile,
                          replay_options(result.run, finding));
  }
  return fmt::format(
      "#### {}: {} in {}\n\n- **Seen** {} ({})\n- **Cause** {}\n- **Rule** {} ({}): {}\n"
      "- **Reproducers** in `{}/`\n\n{}\n",
      markdown_code(abridged(finding.target, kLongestCell)), symptom(finding.kind),
      code(group_name(finding)), code(finding.message), count_text(finding),
      prose(cause_text(finding)), code(rule.id), name(rule.standing), prose(rule.statement), folder,
      command.size() > kLongestCommand ? "" : markdown_block(command, "sh"));
}

void add_new_findings(Summary& summary, const Result& result) {
  const Findings findings = new_findings(result);
  const std::size_t detailed = std::min(findings.size(), kMostDetailed);
  summary.add_list(20'000, "### New findings\n\n", detailed,
                   [&](std::size_t number) { return finding_block(result, *findings[number]); });
  summary.add_list(12'000, std::string("#### Further new findings\n\n") + kFindingsHead,
                   findings.size() - detailed,
                   [&](std::size_t number) { return finding_row(*findings[detailed + number]); });
}

void add_layers(Summary& summary, const Result& result) {
  constexpr std::size_t kRoom = 14'000;
  const std::string text = layers_markdown(result);
  // It is a list, whose lines stand alone.
  summary.add(text.size() <= kRoom ? text
                                   : text.substr(0, text.rfind('\n', kRoom)) +
                                         "\n- ... and more in `report.html`\n\n");
}

void add_accepted_findings(Summary& summary, const Result& result) {
  const Findings findings = accepted_findings(result);
  summary.add_list(
      8000,
      fmt::format("<details><summary>{}</summary>\n\n{}",
                  counted(std::ssize(findings), "accepted finding"), kFindingsHead),
      findings.size(), [&](std::size_t number) { return finding_row(*findings[number]); },
      "\n</details>\n");
}

}  // namespace

std::string markdown_summary(const Result& result) {
  Summary summary;
  summary.add(fmt::format("{}\n## {}: {}\n\n{}\n\n", kSummaryMark,
                          result.passed() ? "✅ poolcheck passed" : "❌ poolcheck failed",
                          markdown_prose(headline(result)),
                          markdown_prose(run_text(result) + ".")));
  add_counts(summary, result);
  add_new_findings(summary, result);
  add_layers(summary, result);
  add_accepted_findings(summary, result);
  const std::vector<std::string> notes = all_notes(result);
  summary.add_list(4000, "### Notes\n\n", notes.size(), [&](std::size_t number) {
    return "- " + markdown_code(cut(notes[number], kLongestProse)) + "\n";
  });
  if (const std::string reach = reach_text(reach_of(result)); !reach.empty())
    summary.add(reach + "\n\n");
  if (const std::string command = shell_command(result.run.command);
      !command.empty() && command.size() <= kLongestCommand)
    summary.add("To run it again:\n\n" + markdown_block(command, "sh"));
  return summary.text();
}

}  // namespace poolcheck
