#include "results.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <tuple>

namespace poolcheck::bench {
namespace {

std::optional<double> quotient(std::optional<double> dividend, std::optional<double> divisor) {
  if (!dividend || !divisor) return std::nullopt;
  return *dividend / *divisor;
}

std::optional<double> fastest(const Row& row, Role role) {
  std::optional<double> best;
  for (std::size_t number = 0; number < row.timings.size(); ++number) {
    const auto seconds = row.seconds(number);
    if (seconds && row.timings[number].contestant->role == role)
      best = std::min(*seconds, best.value_or(*seconds));
  }
  return best;
}

template <class Ratio, class IsWorse>
std::optional<Summary> summarise(const Table& table, Ratio ratio_of, IsWorse is_worse) {
  Summary summary;
  double logarithms = 0;
  for (const Row* row : table.rows) {
    const std::optional<double> ratio = ratio_of(*row);
    if (!ratio) continue;
    logarithms += std::log(*ratio);
    if (summary.layers++ == 0 || is_worse(*ratio, summary.worst)) {
      summary.worst = *ratio;
      summary.worst_layer = row->layer;
    }
  }
  if (summary.layers == 0) return std::nullopt;
  summary.geometric_mean = std::exp(logarithms / summary.layers);
  return summary;
}

}  // namespace

std::optional<double> Row::seconds(std::size_t contestant) const {
  const std::vector<double>& turns = timings[contestant].turns;
  return turns.empty() ? std::nullopt : std::optional(median(turns));
}

std::optional<double> Row::speedup(std::size_t contestant) const {
  return quotient(fastest(*this, Role::peer), seconds(contestant));
}

std::optional<double> Row::over_floor(std::size_t contestant) const {
  return quotient(seconds(contestant), fastest(*this, Role::floor));
}

std::optional<double> thread_gain(const std::vector<Row>& rows, const Row& row,
                                  std::size_t contestant) {
  const auto single = std::ranges::find_if(rows, [&](const Row& other) {
    return other.threads == 1 && std::tie(other.group, other.layer, other.layout) ==
                                     std::tie(row.group, row.layer, row.layout);
  });
  if (row.threads == 1 || single == rows.end()) return std::nullopt;
  return quotient(single->seconds(contestant), row.seconds(contestant));
}

std::vector<Table> tabulate(const std::vector<Row>& rows) {
  const auto heading = [](const Row& row) { return std::tie(row.group, row.layout, row.threads); };
  std::vector<Table> tables;
  for (const Row& row : rows) {
    auto table = std::ranges::find_if(
        tables, [&](const Table& other) { return heading(*other.rows.front()) == heading(row); });
    (table == tables.end() ? tables.emplace_back() : *table).rows.push_back(&row);
  }
  for (Table& table : tables) {
    const std::vector<Timing>& timings = table.rows.front()->timings;
    for (std::size_t subject = 0; subject < timings.size(); ++subject) {
      if (timings[subject].contestant->role != Role::subject) continue;
      table.summaries.push_back(
          {subject,
           summarise(
               table, [&](const Row& row) { return row.speedup(subject); }, std::less()),
           summarise(
               table, [&](const Row& row) { return row.over_floor(subject); }, std::greater()),
           summarise(
               table, [&](const Row& row) { return thread_gain(rows, row, subject); },
               std::less())});
    }
  }
  return tables;
}

}  // namespace poolcheck::bench
