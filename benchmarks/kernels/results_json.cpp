#include <array>
#include <nlohmann/json.hpp>

#include "poolcheck/formats/json.hpp"
#include "results.hpp"

namespace poolcheck::bench {
namespace {

Json or_null(std::optional<double> value) { return value ? Json(*value) : Json(); }

Json summary_json(const std::optional<Summary>& summary) {
  if (!summary) return {};
  return {{"geometric_mean", summary->geometric_mean},
          {"worst", summary->worst},
          {"worst_layer", summary->worst_layer},
          {"layers", summary->layers}};
}

Json row_json(const Row& row, const std::vector<Row>& rows) {
  constexpr std::array kStatuses{"right", "cannot-run", "wrong"};
  Json timings = Json::object();
  for (std::size_t number = 0; number < row.timings.size(); ++number) {
    const Timing& timing = row.timings[number];
    timings[timing.contestant->name] = {
        {"status", kStatuses.at(static_cast<std::size_t>(timing.status))},
        {timing.status == Timing::Status::right ? "form" : "why", timing.note},
        {"seconds", or_null(row.seconds(number))},
        {"speedup", or_null(row.speedup(number))},
        {"over_floor", or_null(row.over_floor(number))},
        {"thread_gain", or_null(thread_gain(rows, row, number))},
        {"turns", timing.turns}};
  }
  return {{"name", row.layer}, {"input_elements", row.input_elements}, {"timings", timings}};
}

Json table_json(const Table& table, const std::vector<Row>& rows) {
  const Row& first = *table.rows.front();
  Json json{{"group", first.group},
            {"layout", name(first.layout)},
            {"threads", first.threads},
            {"summaries", Json::object()}};
  for (const Table::Summaries& summaries : table.summaries) {
    json["summaries"][first.timings[summaries.subject].contestant->name] = {
        {"speedup", summary_json(summaries.speedup)},
        {"over_floor", summary_json(summaries.over_floor)},
        {"thread_gain", summary_json(summaries.thread_gain)}};
  }
  for (const Row* row : table.rows) json["layers"].push_back(row_json(*row, rows));
  return json;
}

}  // namespace

std::string results_json(const std::vector<Row>& rows, const std::vector<Contestant>& contestants,
                         const std::string& processor) {
  Json json{{"format", 1}, {"processor", processor}};
  for (const Contestant& contestant : contestants)
    json["versions"][contestant.name] = contestant.version;
  for (const Table& table : tabulate(rows)) json["tables"].push_back(table_json(table, rows));
  return to_text(json) + "\n";
}

}  // namespace poolcheck::bench
