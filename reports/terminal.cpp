#include "poolcheck/reports/terminal.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>
#include <utility>

#include "poolcheck/reports/commands.hpp"
#include "poolcheck/reports/digest.hpp"
#include "poolcheck/reports/next_step.hpp"
#include "poolcheck/reports/report_files.hpp"
#include "poolcheck/reports/reproducers/reproducers.hpp"
#include "poolcheck/reports/scan/layers.hpp"
#include "poolcheck/reports/style.hpp"
#include "poolcheck/reports/text.hpp"

namespace poolcheck {
namespace {

using namespace reports;

/// How much of a result is shown. The first that fits the screen is taken.
struct Detail {
  std::size_t findings;
  std::size_t notes;
};
constexpr std::array<Detail, 5> kDetails{{{3, 5}, {3, 2}, {2, 5}, {2, 2}, {1, 2}}};
constexpr std::size_t kScreenRows = 40;
constexpr std::size_t kScreenColumns = 120;

constexpr std::size_t kMostListed = 3;
constexpr std::size_t kLongestName = 32;
constexpr std::size_t kLongestSentence = 300;
constexpr std::size_t kLongestCase = 400;

/// Everything goes through `add`, so that no text can steer the terminal.
class Screen {
 public:
  explicit Screen(bool colour) : colour_(colour) {}

  Screen& add(std::string_view text, Style style = Style::plain) {
    text_ += styled(text, style, colour_);
    column_ += visible_line(text).size();
    return *this;
  }
  void line(std::string_view text = "", Style style = Style::plain) {
    add(text, style).text_ += '\n';
    rows_ += 1 + (std::exchange(column_, 0) / (kScreenColumns + 1));
  }
  /// For text that is safe already, and whose line feeds have to stay.
  void lines(std::string_view text) {
    text_ += text;
    rows_ += std::ranges::count(text, '\n');
  }
  bool fits() const { return rows_ <= kScreenRows; }
  void gap() {
    if (!text_.ends_with("\n\n")) line();
  }
  const std::string& text() const { return text_; }

 private:
  bool colour_;
  std::string text_;
  std::size_t rows_ = 0;
  std::size_t column_ = 0;
};

std::string short_name(std::string_view name) { return abridged(name, kLongestName); }

void print_counts(Screen& screen, const Result& result) {
  if (result.cells.empty()) return;
  const Tally total = result.total();
  const std::vector<std::string> targets = target_names(result);
  std::size_t target_width = std::string_view("target").size();
  std::size_t family_width = std::string_view("opset").size();
  for (const Cell& cell : result.cells) {
    target_width = std::max(target_width, short_name(cell.target).size());
    family_width = std::max(family_width, cell.opset.family.size());
  }
  const auto row_head = [&](std::string_view target, std::string_view family) {
    return fmt::format("{:{}}  {:{}}", target, target_width, family, family_width);
  };
  const auto column = [&](const reports::Verdict& verdict, std::string_view text) -> std::string {
    const std::int64_t sum = total.*verdict.count;
    if (sum == 0 && verdict.count != &Tally::passed && verdict.count != &Tally::failed) return "";
    return fmt::format("  {:>{}}", text, std::max(verdict.label.size(), grouped(sum).size()));
  };

  std::string header = row_head("target", "opset");
  for (const reports::Verdict& verdict : kVerdicts) header += column(verdict, verdict.label);
  screen.line(header, Style::faint);
  for (const std::string& target : targets) {
    std::map<std::string, Tally> families;
    for (const Cell& cell : result.cells) {
      if (cell.target == target) families[cell.opset.family] += cell.tally;
    }
    for (const auto& [family, tally] : families) {
      screen.add(row_head(family == families.begin()->first ? short_name(target) : "", family));
      for (const reports::Verdict& verdict : kVerdicts) {
        const bool is_alarm = verdict.count == &Tally::failed && tally.failed > 0;
        screen.add(column(verdict, grouped(tally.*verdict.count)),
                   is_alarm ? Style::red : Style::plain);
      }
      screen.line();
    }
  }
}

void print_paths(Screen& screen, const TargetSummary& target) {
  if (target.paths.empty()) return;
  const bool is_brief = target.paths.size() > kMostListed;
  std::vector<std::string> paths;
  paths.reserve(target.paths.size());
  for (const auto& [path, cases] : target.paths) {
    paths.push_back(is_brief ? short_name(path) : grouped(cases) + " " + short_name(path));
  }
  screen.add(short_name(target.name));
  if (!target.version.empty()) screen.add(" " + short_name(target.version));
  if (is_brief) screen.add(" on " + counted(std::ssize(paths), "code path"));
  screen.line(": " + first_few(paths, kMostListed));
}

void print_finding(Screen& screen, const Finding& finding) {
  screen.add("  ").add(short_name(finding.target) + ": ", Style::red);
  screen.add(symptom(finding.kind), Style::red);
  screen.line(fmt::format(" ({}) {}", count_text(finding), finding.id), Style::faint);
  screen.line("    " + cut(finding.message, kLongestSentence));
  screen.add("    cause ", Style::faint).line(cut(cause_text(finding), kLongestSentence));
  screen.add("    rule ", Style::faint);
  screen.line(finding.rule.id + ": " + cut(finding.rule.statement, kLongestSentence));
  const auto line = case_line(finding);
  const bool fits = line && line->size() <= kLongestCase;
  screen.add("    case ", Style::faint);
  screen.line(fits ? *line
                   : fmt::format("with input {} {}, too long to show here",
                                 name(finding.shrunk.input.type()),
                                 to_string(finding.shrunk.input.shape())));
}

void print_new_findings(Screen& screen, const Findings& findings, std::size_t most) {
  const std::size_t shown = std::min(findings.size(), most);
  for (std::size_t i = 0; i < shown; ++i) {
    const std::string group = group_name(*findings[i]);
    if (i == 0 || group != group_name(*findings[i - 1])) screen.line(group, Style::bold);
    print_finding(screen, *findings[i]);
  }
  if (const auto rest = static_cast<std::int64_t>(findings.size() - shown); rest > 0) {
    screen.line("... and " + counted(rest, "more new finding") + " in the report", Style::bold);
  }
}

void print_accepted_findings(Screen& screen, const Findings& findings) {
  if (findings.empty()) return;
  std::vector<std::string> names;
  for (const Finding* finding : findings) {
    const std::string name =
        short_name(finding->target) + " " + finding->cause.value_or(finding->rule.id);
    if (std::ranges::count(names, name) == 0) names.push_back(name);
  }
  screen.add(counted(std::ssize(findings), "accepted finding"), Style::yellow);
  screen.line(": " + first_few(names, kMostListed));
}

void print_notes(Screen& screen, const std::vector<std::string>& notes, std::size_t most) {
  const std::size_t shown = std::min(notes.size(), most);
  for (std::size_t i = 0; i < shown; ++i) {
    screen.add("Note: ", Style::faint).line(cut(notes[i], kLongestSentence));
  }
  if (const auto rest = static_cast<std::int64_t>(notes.size() - shown); rest > 0) {
    screen.line("... and " + counted(rest, "more note") + " in the report");
  }
}

std::string full_path(const std::filesystem::path& given) {
  std::error_code error;
  std::filesystem::path path = std::filesystem::absolute(given, error);
  if (!error) path = std::filesystem::weakly_canonical(path, error);
  return (error ? given : path).string();
}

void print_overview(Screen& screen, const Result& result) {
  const bool passed = result.passed();
  screen.add(passed ? "PASSED" : "FAILED", passed ? Style::green : Style::red);
  screen.line(": " + headline(result), Style::bold);
  screen.line(run_text(result));
  screen.gap();
  print_counts(screen, result);
  screen.gap();
  for (const TargetSummary& target : result.targets) print_paths(screen, target);
  for (const TargetSummary& target : result.targets) {
    if (target.left_out.empty()) continue;
    screen.line(short_name(target.name) + " declares less than was selected: " +
                cut(joined(target.left_out, " "), kLongestSentence / 2));
  }
  if (const std::string reach = reach_text(reach_of(result)); !reach.empty()) screen.line(reach);
  screen.gap();
}

void print_ending(Screen& screen, const Result& result, const std::filesystem::path& out_dir) {
  if (!new_findings(result).empty())
    screen.line("Reproducers: " + full_path(out_dir / kReproducersFolder));
  screen.line("Report: " + full_path(out_dir / kHtmlFile));
  const NextStep next = next_step(result, out_dir);
  screen.line("Next, " + next.purpose + ":", Style::bold);
  screen.lines("  " + next.command + "\n");
}

}  // namespace

std::string finding_line(const Finding& finding) {
  return visible_line(fmt::format("{} {}: {} in {}; cause: {}", finding.id,
                                  short_name(finding.target), symptom(finding.kind),
                                  group_name(finding), cut(cause_text(finding), kLongestSentence)));
}

std::string changes_text(const Changes& changes) {
  std::string text = fmt::format("{} new, {} fixed, {} unchanged", changes.added.size(),
                                 changes.fixed.size(), changes.unchanged.size());
  if (!changes.untested.empty())
    text += fmt::format(", {} not tested again", changes.untested.size());
  text += '\n';
  if (changes.renamed) {
    text += fmt::format("Compared as one target: {} and {}\n", visible_line(changes.renamed->first),
                        visible_line(changes.renamed->second));
  }
  for (const auto& [title, findings] : {std::pair("New", &changes.added),
                                        {"Fixed", &changes.fixed},
                                        {"Unchanged", &changes.unchanged},
                                        {"Not tested again", &changes.untested}}) {
    if (!findings->empty()) text += fmt::format("\n{}\n", title);
    for (const Finding* finding : *findings)
      text +=
          fmt::format("  {}{}\n", finding_line(*finding), finding->accepted() ? " (accepted)" : "");
  }
  return text;
}

std::string terminal_summary(const Result& result, const std::filesystem::path& out_dir,
                             bool colour) {
  Screen overview(colour);
  print_overview(overview, result);
  Screen screen(colour);
  for (const Detail& detail : kDetails) {
    screen = overview;
    print_new_findings(screen, new_findings(result), detail.findings);
    screen.gap();
    print_accepted_findings(screen, accepted_findings(result));
    print_notes(screen, all_notes(result), detail.notes);
    print_ending(screen, result, out_dir);
    if (screen.fits()) break;
  }
  // A scan lists every layer, so they come before the screen that sums them up.
  const std::string layers = layers_terminal(result, colour);
  return layers + (layers.empty() ? "" : "\n") + screen.text();
}

}  // namespace poolcheck
