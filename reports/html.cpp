#include "poolcheck/reports/html.hpp"

#include <algorithm>

#include "poolcheck/reports/commands.hpp"
#include "poolcheck/reports/page/assets.hpp"
#include "poolcheck/reports/page/sections.hpp"
#include "poolcheck/reports/text.hpp"

namespace poolcheck {
namespace {

using namespace reports;

constexpr const char* kTemplate =
#include "report.html.inc"
    ;

/// What the findings may fill the page up to: 5 MB, less a margin for the templates.
constexpr std::size_t kPageBytes = 4'900'000;

struct PageSection {
  std::string_view id;
  const char* label;
  Html html;
};

Html totals(const Result& result) {
  if (result.cells.empty()) return {};
  const Tally total = result.total();
  Html items;
  for (const reports::Verdict& verdict : kVerdicts) {
    const std::int64_t count = total.*verdict.count;
    items += markup(
        R"(<li class="count {}"><b>{}</b> <span>{}{}</span></li>)",
        {count > 0 ? verdict.key : "none", grouped(count), verdict_symbol(verdict), verdict.label});
  }
  return items;
}

Html notes_list(const std::vector<std::string>& notes) {
  Html items;
  for (const std::string& note : notes) items += markup("<li>{}</li>", {note});
  return items.empty() ? items : markup(R"(<ul class="notes">{}</ul>)", {items});
}

std::string run_line(const Result& result) {
  constexpr std::size_t kMostTargets = 3;
  constexpr std::size_t kLongestTargetTitle = 48;
  std::vector<std::string> titles;
  for (const TargetSummary& target : result.targets) {
    titles.push_back(abridged(target.name, kLongestTargetTitle));
    if (!target.version.empty()) titles.back() += " " + cut(target.version, kLongestTargetTitle);
  }
  return (titles.empty() ? "" : first_few(titles, kMostTargets) + " · ") + run_text(result);
}

Html rerun_section(const Result& result) {
  const RunInfo& run = result.run;
  Html facts;
  if (!run.command.empty()) facts += fact("Command", copyable(shell_command(run.command)));
  if (run.seed) facts += fact("Seed", std::to_string(*run.seed));
  if (run.shard_count > 1) {
    facts += fact("Shard", std::to_string(run.shard) + "/" + std::to_string(run.shard_count));
  }
  Html versions = markup("<p>poolcheck {}</p>", {run.poolcheck_version});
  for (const TargetSummary& target : result.targets) {
    if (!target.version.empty()) versions += markup("<p>{} {}</p>", {target.name, target.version});
  }
  facts += fact("Versions", versions);
  facts += fact("CPU", run.cpu);
  return markup(R"(<section id="rerun"><h2>Run it again</h2><dl class="card">{}</dl></section>)",
                {facts});
}

}  // namespace

std::string html_report(const Result& result) {
  std::vector<PageSection> sections{{"layers", "Layers", layers_section(result)},
                                    {"matrix", "Matrix", matrix_section(result)},
                                    {"readings", "Readings", readings_section(result)},
                                    {"reach", "Situations", reach_section(result)},
                                    {"targets", "Targets", targets_section(result)},
                                    {"rerun", "Rerun", rerun_section(result)}};
  const Html assets = page_assets();
  const Html notes = notes_list(all_notes(result));
  std::size_t taken = assets.source().size() + notes.source().size();
  for (const PageSection& section : sections) taken += section.html.source().size();
  // Findings that are all accepted are not what the reader came for.
  sections.insert(
      new_findings(result).empty() ? std::ranges::find(sections, "readings", &PageSection::id)
                                   : sections.begin(),
      {"findings", "Findings", findings_section(result, kPageBytes - std::min(taken, kPageBytes))});

  Html navigation;
  Html body;
  for (const auto& [id, label, html] : sections) {
    if (!html.empty()) navigation += markup(R"(<a href="#{}">{}</a>)", {id, label});
    body += html;
  }
  const bool passed = result.passed();
  return fill(kTemplate, {{"assets", assets},
                          {"suite", result.run.suite},
                          {"navigation", navigation},
                          {"state", passed ? "passed" : "failed"},
                          {"verdict", passed ? "Passed" : "Failed"},
                          {"headline", headline(result)},
                          {"run", run_line(result)},
                          {"totals", totals(result)},
                          {"notes", notes},
                          {"sections", body}})
      .source();
}

}  // namespace poolcheck
