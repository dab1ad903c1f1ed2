#include <map>

#include "poolcheck/reports/page/sections.hpp"
#include "poolcheck/reports/text.hpp"

namespace poolcheck::reports {
namespace {

constexpr std::size_t kMostPairsListed = 12;

std::string situation_names(const std::vector<const Situation*>& situations) {
  std::vector<std::string> names;
  names.reserve(situations.size());
  for (const Situation* situation : situations) names.emplace_back(situation->name);
  return joined(names);
}

/// Each situation that could occur, with its cases over all operators. The missed ones come first.
Html situation_chips(const std::vector<Reach>& reaches) {
  std::map<std::size_t, std::int64_t> cases;
  for (const Reach& reach : reaches) {
    for (const auto& [situation, count] : reach.reached) cases[number_of(*situation)] += count;
    for (const Situation* situation : reach.missed) cases.try_emplace(number_of(*situation));
  }
  Html missed;
  Html reached;
  for (const auto& [number, count] : cases) {
    const Situation& situation = situations()[number];
    (count == 0 ? missed : reached) +=
        markup(R"(<li title="{}"{}>{} <b>{}</b></li>)",
               {situation.description, attribute("class", count == 0 ? "missed" : ""),
                situation.name, count == 0 ? "missed" : grouped(count)});
  }
  return markup(R"(<ul class="situations">{}{}</ul>)", {missed, reached});
}

Html reach_row(const Reach& reach) {
  std::vector<std::string> reached;
  reached.reserve(reach.reached.size());
  for (const auto& [situation, count] : reach.reached)
    reached.push_back(std::string(situation->name) + " (" + grouped(count) + ")");
  std::vector<std::string> pairs;
  pairs.reserve(reach.missed_pairs.size());
  for (const auto& [first, second] : reach.missed_pairs)
    pairs.push_back(std::string(first->name) + " + " + std::string(second->name));
  const auto share = [](std::int64_t part, std::int64_t rest, const char* noun) {
    return markup("<span>{} {} of {}</span>",
                  {share_bar(part, part + rest), grouped(part), counted(part + rest, noun)});
  };
  return markup(
      "<details><summary><b>{} {}</b> <span>{}</span> {} {}</summary><dl>{}{}{}{}</dl></details>\n",
      {to_string(reach.opset), reach.op, counted(reach.cases, "case"),
       share(std::ssize(reached), std::ssize(reach.missed), "situation"),
       share(reach.reached_pairs, std::ssize(pairs), "pair"),
       fact("Missed", situation_names(reach.missed)),
       fact("Missed pairs", first_few(pairs, kMostPairsListed)), fact("Reached", joined(reached)),
       fact("Cannot occur", situation_names(reach.impossible))});
}

}  // namespace

Html reach_section(const Result& result) {
  const std::vector<Reach> reaches = reach_of(result);
  if (reaches.empty()) return {};
  Html rows;
  for (const Reach& reach : reaches) rows += reach_row(reach);
  return markup(R"(<section id="reach"><h2>Situations</h2><p class="lead">{}</p>{})"
                R"(<details class="card"><summary><b>By operator version</b></summary>)"
                R"(<div class="reaches">{}</div></details></section>)",
                {reach_text(reaches), situation_chips(reaches), rows});
}

}  // namespace poolcheck::reports
