#include "poolcheck/reports/page/sections.hpp"
#include "poolcheck/reports/text.hpp"

namespace poolcheck::reports {
namespace {

constexpr std::size_t kMostPairsListed = 40;

std::string situation_names(const std::vector<const Situation*>& situations) {
  std::vector<std::string> names;
  names.reserve(situations.size());
  for (const Situation* situation : situations) names.emplace_back(situation->name);
  return joined(names);
}

Html reach_card(const Reach& reach) {
  std::vector<std::string> reached;
  reached.reserve(reach.reached.size());
  for (const auto& [situation, count] : reach.reached)
    reached.push_back(std::string(situation->name) + " (" + grouped(count) + ")");
  std::vector<std::string> pairs;
  pairs.reserve(reach.missed_pairs.size());
  for (const auto& [first, second] : reach.missed_pairs)
    pairs.push_back(std::string(first->name) + " + " + std::string(second->name));
  return markup(
      R"(<details class="card"><summary><b>{} {}</b> <span class="hint">{}; {} of {}; {} of {}</span>)"
      R"(</summary><div class="body"><dl>{}{}{}{}</dl></div></details>)"
      "\n",
      {to_string(reach.opset), reach.op, counted(reach.cases, "case"), grouped(std::ssize(reached)),
       counted(std::ssize(reached) + std::ssize(reach.missed), "situation"),
       grouped(reach.reached_pairs), counted(reach.reached_pairs + std::ssize(pairs), "pair"),
       fact("Reached", joined(reached)), fact("Missed", situation_names(reach.missed)),
       fact("Cannot occur", situation_names(reach.impossible)),
       fact("Missed pairs", first_few(pairs, kMostPairsListed))});
}

}  // namespace

Html reach_section(const Result& result) {
  const std::vector<Reach> reaches = reach_of(result);
  if (reaches.empty()) return {};
  Html cards;
  for (const Reach& reach : reaches) cards += reach_card(reach);
  return markup(
      R"(<section id="reach"><h2>Reach</h2><details><summary>{}</summary>{}</details></section>)",
      {reach_text(reaches), cards});
}

}  // namespace poolcheck::reports
