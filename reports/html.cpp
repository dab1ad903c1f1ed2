#include "poolcheck/reports/html.hpp"

#include "poolcheck/reports/commands.hpp"
#include "poolcheck/reports/page/sections.hpp"
#include "poolcheck/reports/text.hpp"

namespace poolcheck {
namespace {

using namespace reports;

constexpr const char* kTemplate =
#include "report.html.inc"
    ;
constexpr const char* kStyle =
#include "report.css.inc"
    ;
constexpr const char* kScript =
#include "report.js.inc"
    ;

Html totals(const Tally& total) {
  Html items;
  for (const reports::Verdict& verdict : kVerdicts) {
    const std::int64_t count = total.*verdict.count;
    items += markup(
        R"(<li class="count {}">{}<b>{}</b> {}</li>)",
        {count > 0 ? verdict.key : "none", verdict_symbol(verdict), grouped(count), verdict.label});
  }
  return items;
}

Html notes_list(const std::vector<std::string>& notes) {
  Html items;
  for (const std::string& note : notes) items += markup("<li>{}</li>", {note});
  return items.empty() ? items : markup(R"(<ul class="notes">{}</ul>)", {items});
}

Html navigation(const Result& result) {
  Html links;
  const auto link_if = [&](bool exists, const char* id, const char* label) {
    if (exists) links += markup(R"(<a href="#{}">{}</a>)", {id, label});
  };
  link_if(!result.cells.empty(), "matrix", "Verdicts");
  link_if(!new_findings(result).empty(), "new", "New");
  link_if(!accepted_findings(result).empty(), "accepted", "Accepted");
  link_if(!result.targets.empty(), "targets", "Targets");
  link_if(!result.coverage.empty(), "reach", "Reach");
  link_if(true, "rerun", "Rerun");
  return links;
}

Html rerun_facts(const RunInfo& run) {
  Html facts;
  if (!run.command.empty()) facts += fact("Command", copyable(shell_command(run.command)));
  if (run.seed) facts += fact("Seed", std::to_string(*run.seed));
  facts += fact("poolcheck", run.poolcheck_version);
  return facts;
}

}  // namespace

std::string html_report(const Result& result) {
  const bool passed = result.passed();
  return fill(kTemplate, {{"style", Html::verbatim(kStyle)},
                          {"script", Html::verbatim(kScript)},
                          {"suite", result.run.suite},
                          {"navigation", navigation(result)},
                          {"state", passed ? "passed" : "failed"},
                          {"verdict", passed ? "Passed" : "Failed"},
                          {"headline", headline(result)},
                          {"run", run_text(result)},
                          {"totals", totals(result.total())},
                          {"overview", findings_overview(result)},
                          {"notes", notes_list(all_notes(result))},
                          {"matrix", matrix_section(result)},
                          {"findings", findings_sections(result)},
                          {"targets", targets_section(result)},
                          {"reach", reach_section(result)},
                          {"rerun", rerun_facts(result.run)}})
      .source();
}

}  // namespace poolcheck
