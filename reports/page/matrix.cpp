#include <algorithm>
#include <map>

#include "poolcheck/reports/page/sections.hpp"
#include "poolcheck/reports/text.hpp"

namespace poolcheck::reports {
namespace {

constexpr std::size_t kLongestTargetName = 24;
constexpr std::size_t kCellsAbreast = 6;
constexpr std::size_t kFewestRowsSplit = 8;

/// The cells of each opset version and operator, one for each column and null where there is none.
using Rows = std::map<std::pair<Opset, std::string>, std::vector<const Cell*>>;

/// The key of the verdict that a reader most needs to see.
std::string_view state(const Tally& tally) {
  if (tally.failed > 0) return "failed";
  if (tally.accepted > 0) return "accepted";
  if (tally.passed > 0) return "passed";
  return tally.not_run > 0 ? "not_run" : "unsupported";
}

Html matrix_cell(const Result& result, const Cell* cell) {
  if (cell == nullptr) return Html::verbatim("<td></td>");
  Html content;
  for (const Verdict& verdict : kVerdicts) {
    const std::int64_t count = cell->tally.*verdict.count;
    if (count == 0) continue;
    content += markup(R"(<span class="count {}">{}{}</span> )",
                      {verdict.key, verdict_symbol(verdict), grouped(count)});
  }
  const Findings findings = findings_of(result, *cell);
  if (!findings.empty()) {
    std::vector<std::string> numbers;
    for (const Finding* finding : findings) numbers.push_back(finding_number(result, *finding));
    content =
        markup(R"(<a href="#{}" data-findings="{}" data-cell="{}">{}<small>findings</small></a>)",
               {finding_anchor(result, *findings.front()), joined(numbers, " "),
                to_string(cell->opset) + " " + cell->op + " on " +
                    abridged(cell->target, kLongestTargetName),
                content});
  }
  return markup(R"(<td class="is-{}" title="{}">{}</td>)",
                {state(cell->tally), tally_text(cell->tally), content});
}

Html family_table(const Result& result, const std::string& family, const Rows& rows,
                  const Html& column_heads) {
  Html body;
  const Opset* previous = nullptr;
  for (const auto& [key, cells] : rows) {
    const auto& [opset, op] = key;
    Html columns;
    for (const Cell* cell : cells) columns += matrix_cell(result, cell);
    const bool repeats = previous != nullptr && *previous == opset;
    const std::string version = opset.version > 0 ? std::to_string(opset.version) : "";
    body += markup(R"(<tr><th scope="row"><span class="version{}">{}</span> {}</th>{}</tr>)"
                   "\n",
                   {repeats ? " repeated" : "", version, op, columns});
    previous = &opset;
  }
  return markup(R"(<div class="card scroll"><table><thead><tr><th scope="col">{}</th>{}</tr>)"
                "</thead><tbody>\n{}</tbody></table></div>\n",
                {family, column_heads, body});
}

/// Even parts of about `length` rows.
std::vector<Rows> split_rows(const Rows& rows, std::size_t length) {
  std::vector<Rows> parts(std::max<std::size_t>((rows.size() + (length / 2)) / length, 1));
  std::size_t number = 0;
  for (const auto& row : rows) parts[number++ * parts.size() / rows.size()].insert(row);
  return parts;
}

}  // namespace

Html verdict_symbol(const Verdict& verdict) {
  constexpr std::array<const char*, kVerdicts.size()> kSymbols{"✓", "✕", "◆", "∅", "○"};
  const auto position =
      std::ranges::find(kVerdicts, verdict.key, &Verdict::key) - kVerdicts.begin();
  return markup(R"(<i role="img" aria-label="{}">{}</i>)", {verdict.label, kSymbols[position]});
}

Html matrix_section(const Result& result) {
  if (result.cells.empty()) return {};
  const std::vector<std::string> targets = target_names(result);
  std::map<std::string, Rows> families;
  for (const Cell& cell : result.cells) {
    std::vector<const Cell*>& row = families[cell.opset.family][{cell.opset, cell.op}];
    row.resize(targets.size());
    row[std::ranges::find(targets, cell.target) - targets.begin()] = &cell;
  }

  Html legend;
  for (const Verdict& verdict : kVerdicts) {
    legend += markup(R"(<span class="count {} is-{}">{}{}</span> )",
                     {verdict.key, verdict.key, verdict_symbol(verdict), verdict.label});
  }
  Html column_heads;
  for (const std::string& target : targets) {
    column_heads += markup(R"(<th scope="col" title="{}">{}</th>)",
                           {target, abridged(target, kLongestTargetName)});
  }
  // Tables of few targets stand side by side, so a long one is split to fill the page's width.
  const std::size_t abreast = std::max<std::size_t>(kCellsAbreast / (targets.size() + 1), 1);
  std::size_t all_rows = 0;
  for (const auto& [family, rows] : families) all_rows += rows.size();
  const std::size_t length = std::max(kFewestRowsSplit, (all_rows + abreast - 1) / abreast);
  Html tables;
  for (const auto& [family, rows] : families) {
    for (const Rows& part : split_rows(rows, length)) {
      tables += family_table(result, family, part, column_heads);
    }
  }
  return markup(
      R"(<section id="matrix"><h2>Verdicts by opset version and operator</h2>)"
      R"(<p class="legend">{}<label><input type="checkbox" id="failing-rows"/> )"
      R"(Only rows with failures</label></p><div class="matrix" style="--targets: {}">{}</div>)"
      "</section>",
      {legend, std::to_string(targets.size()), tables});
}

}  // namespace poolcheck::reports
