#include <algorithm>

#include "poolcheck/reports/page/sections.hpp"
#include "poolcheck/reports/text.hpp"

namespace poolcheck::reports {
namespace {

std::int64_t cases_on(const TargetSummary& target, const std::string& path) {
  const auto found = target.paths.find(path);
  return found == target.paths.end() ? 0 : found->second;
}

Html oracle_line(const TargetSummary& target) {
  if (target.name != "libtorch" || target.paths.empty()) return {};
  return markup(
      R"(<p class="oracle"><b>{} native</b>, answered by libtorch's own pooling call, and )"
      "<b>{} composed</b> from its other operations, where no such call has the case's "
      "meaning.</p>",
      {grouped(cases_on(target, "native")), grouped(cases_on(target, "composed"))});
}

Html paths_table(const TargetSummary& target) {
  std::int64_t most = 0;
  for (const auto& [path, count] : target.paths) most = std::max(most, count);
  Html rows;
  for (const auto& [path, count] : target.paths) {
    rows += markup("<tr><td>{}</td><td>{} {}</td></tr>",
                   {path, grouped(count), share_bar(count, most)});
  }
  if (rows.empty()) return {};
  return markup(R"(<h4>Cases on each code path</h4><table class="counts">{}</table>)", {rows});
}

Html target_card(const Result& result, const TargetSummary& target) {
  Tally tally;
  for (const Cell& cell : result.cells) {
    if (cell.target == target.name) tally += cell.tally;
  }
  Html content = oracle_line(target);
  content += paths_table(target);
  Html left_out;
  for (const std::string& sentence : target.left_out) left_out += markup("<li>{}</li>", {sentence});
  if (!left_out.empty())
    content += markup("<h4>Left out by its declaration</h4><ul>{}</ul>", {left_out});
  content += target.accepted_invalid == 0
                 ? Html::verbatim("<h4>Invalid cases</h4><p>None was answered.</p>")
                 : markup(
                       "<h4>Invalid cases</h4><p>Answered {} instead of refusing, which fails "
                       "only under <code>--strict</code>.</p>",
                       {grouped(target.accepted_invalid)});
  return markup(R"(<div class="card target"><h3>{} <span class="hint">{}</span></h3>)"
                R"(<p class="hint">{}</p>{}</div>)"
                "\n",
                {target.name, target.version, tally_text(tally), content});
}

}  // namespace

Html share_bar(std::int64_t part, std::int64_t whole) {
  const double share = whole > 0 ? static_cast<double>(part) / static_cast<double>(whole) : 0;
  // Only all of it fills the bar, and only none of it leaves the bar empty.
  const int percent = std::clamp(static_cast<int>(std::clamp(share, 0.0, 1.0) * 100),
                                 part > 0 ? 3 : 0, part < whole ? 97 : 100);
  return markup(R"(<span class="bar" style="--share:{}%"></span>)", {std::to_string(percent)});
}

Html targets_section(const Result& result) {
  if (result.targets.empty()) return {};
  Html cards;
  for (const TargetSummary& target : result.targets) cards += target_card(result, target);
  return markup(R"(<section id="targets"><h2>Targets</h2><div class="targets">{}</div></section>)",
                {cards});
}

}  // namespace poolcheck::reports
