#include "poolcheck/reports/page/sections.hpp"
#include "poolcheck/reports/text.hpp"

namespace poolcheck::reports {
namespace {

Html count_rows(const std::map<std::string, std::int64_t>& counts) {
  Html rows;
  for (const auto& [label, count] : counts) {
    rows += markup("<tr><td>{}</td><td>{}</td></tr>", {label, grouped(count)});
  }
  return rows;
}

Html count_table(const char* title, const Html& rows) {
  if (rows.empty()) return {};
  return markup(R"(<h4>{}</h4><table class="counts">{}</table>)", {title, rows});
}

Html target_card(const TargetSummary& target) {
  Html readings;
  for (const auto& [rule, counts] : target.readings) {
    readings +=
        markup(R"(<tr><th colspan="2"><code>{}</code></th></tr>{})", {rule, count_rows(counts)});
  }
  Html content = count_table("Cases on each code path", count_rows(target.paths));
  Html left_out;
  for (const std::string& sentence : target.left_out) left_out += markup("<li>{}</li>", {sentence});
  if (!left_out.empty())
    content += markup("<h4>Left out by its declaration</h4><ul>{}</ul>", {left_out});
  content += count_table("Readings followed under open rules", readings);
  content += target.accepted_invalid == 0
                 ? Html::verbatim("<h4>Invalid cases</h4><p>None was answered.</p>")
                 : markup(
                       "<h4>Invalid cases</h4><p>Answered {} instead of refusing, which fails "
                       "only under <code>--strict</code>.</p>",
                       {grouped(target.accepted_invalid)});
  return markup(R"(<div class="card target"><h3>{} <span class="hint">{}</span></h3>{}</div>)"
                "\n",
                {target.name, target.version, content});
}

}  // namespace

Html targets_section(const Result& result) {
  if (result.targets.empty()) return {};
  Html cards;
  for (const TargetSummary& target : result.targets) cards += target_card(target);
  return markup(R"(<section id="targets"><h2>Targets</h2><div class="targets">{}</div></section>)",
                {cards});
}

}  // namespace poolcheck::reports
