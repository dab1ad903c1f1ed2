#include <fmt/format.h>

#include <algorithm>
#include <cstdio>

#include "poolcheck/core/spelling.hpp"
#include "results.hpp"

namespace poolcheck::bench {
namespace {

using Cells = std::vector<std::string>;

std::string ratio_text(std::optional<double> ratio) {
  return ratio ? fmt::format("{:.2f}", *ratio) : "-";
}

std::string time_text(const Row& row, std::size_t contestant) {
  if (const auto seconds = row.seconds(contestant))
    return fmt::format("{:.{}f}", *seconds * 1e6, *seconds < 100e-6 ? 1 : 0);
  const Timing::Status status = row.timings[contestant].status;
  if (status == Timing::Status::right) return "right";
  return status == Timing::Status::wrong ? "WRONG" : "-";
}

Cells header_of(const Table& table) {
  const Row& first = *table.rows.front();
  Cells cells{"layer"};
  for (const Timing& timing : first.timings) cells.push_back(printable(timing.contestant->name));
  for (const Table::Summaries& summaries : table.summaries) {
    const std::string subject =
        table.summaries.size() > 1 ? cells[summaries.subject + 1] + ": " : "";
    cells.insert(cells.end(), {subject + "speedup", "/floor", "ns/element"});
    if (first.threads > 1) cells.emplace_back("gain");
  }
  return cells;
}

Cells cells_of(const Row& row, const Table& table, const std::vector<Row>& rows) {
  Cells cells{printable(row.layer)};
  for (std::size_t number = 0; number < row.timings.size(); ++number)
    cells.push_back(time_text(row, number));
  for (const Table::Summaries& summaries : table.summaries) {
    const std::size_t subject = summaries.subject;
    const auto seconds = row.seconds(subject);
    cells.push_back(ratio_text(row.speedup(subject)));
    cells.push_back(ratio_text(row.over_floor(subject)));
    cells.push_back(
        seconds ? fmt::format("{:.3f}", *seconds * 1e9 / static_cast<double>(row.input_elements))
                : "-");
    if (row.threads > 1) cells.push_back(ratio_text(thread_gain(rows, row, subject)));
  }
  return cells;
}

void print_aligned(const std::vector<Cells>& lines) {
  std::vector<std::size_t> widths(lines.front().size());
  for (const Cells& cells : lines) {
    for (std::size_t column = 0; column < cells.size(); ++column)
      widths[column] = std::max(widths[column], cells[column].size());
  }
  for (const Cells& cells : lines) {
    fmt::print("  {:<{}}", cells.front(), widths.front());
    for (std::size_t column = 1; column < cells.size(); ++column)
      fmt::print("  {:>{}}", cells[column], widths[column]);
    fmt::print("\n");
  }
}

void print_summaries(const Table& table) {
  for (const Table::Summaries& summaries : table.summaries) {
    const auto print = [&](std::string_view what, const std::optional<Summary>& summary) {
      if (!summary) return;
      fmt::print("  {}, {}: geometric mean {:.2f} of {}, worst {:.2f} ({})\n",
                 printable(table.rows.front()->timings[summaries.subject].contestant->name), what,
                 summary->geometric_mean, summary->layers, summary->worst,
                 printable(summary->worst_layer));
    };
    print("speedup over the fastest peer", summaries.speedup);
    print("time over the floor", summaries.over_floor);
    print("gain over one thread", summaries.thread_gain);
  }
}

/// Each reason for a gap in the table, once, with the layers that it holds for.
void print_gaps(const Table& table) {
  constexpr std::size_t kLongestReason = 160;
  std::vector<std::pair<std::string, std::string>> gaps;
  for (const Row* row : table.rows) {
    for (const Timing& timing : row->timings) {
      if (timing.status == Timing::Status::right) continue;
      const std::string reason =
          fmt::format("{} {} ({:.{}})", timing.contestant->name,
                      timing.status == Timing::Status::wrong ? "is wrong" : "cannot run",
                      timing.note, kLongestReason);
      const auto gap = std::ranges::find(gaps, reason, [](const auto& pair) { return pair.first; });
      if (gap == gaps.end()) {
        gaps.emplace_back(reason, row->layer);
      } else {
        gap->second += ", " + row->layer;
      }
    }
  }
  for (const auto& [reason, layers] : gaps)
    fmt::print("  {}: {}\n", printable(reason), printable(layers));
}

}  // namespace

void print_tables(const std::vector<Row>& rows) {
  for (const Table& table : tabulate(rows)) {
    const Row& first = *table.rows.front();
    fmt::print("\n{}, {}, {} thread{}: median microseconds\n", printable(first.group),
               name(first.layout), first.threads, first.threads == 1 ? "" : "s");
    std::vector<Cells> lines{header_of(table)};
    for (const Row* row : table.rows) lines.push_back(cells_of(*row, table, rows));
    print_aligned(lines);
    print_summaries(table);
    print_gaps(table);
  }
  std::fflush(stdout);
}

}  // namespace poolcheck::bench
