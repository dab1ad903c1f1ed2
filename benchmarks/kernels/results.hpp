#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "race.hpp"

namespace poolcheck::bench {

/// Everyone's timings of one layer in one layout, with one number of threads.
struct Row {
  std::string group;
  std::string layer;
  Layout layout = Layout::planar;
  int threads = 1;
  std::int64_t input_elements = 0;
  std::vector<Timing> timings;  ///< In the order of the contestants.

  // Each is nothing where a time that it needs is missing.
  std::optional<double> seconds(std::size_t contestant) const;
  /// How many times as fast as the fastest peer.
  std::optional<double> speedup(std::size_t contestant) const;
  std::optional<double> over_floor(std::size_t contestant) const;
};

/// The time on one thread, if `rows` has it, over that in `row`.
std::optional<double> thread_gain(const std::vector<Row>& rows, const Row& row,
                                  std::size_t contestant);

/// One ratio over several layers.
struct Summary {
  double geometric_mean = 0;
  double worst = 0;
  std::string worst_layer;
  int layers = 0;
};

/// The rows of one group, layout and number of threads.
struct Table {
  struct Summaries {
    std::size_t subject;
    std::optional<Summary> speedup, over_floor, thread_gain;
  };

  std::vector<const Row*> rows;
  std::vector<Summaries> summaries;
};

/// The tables point into `rows`.
std::vector<Table> tabulate(const std::vector<Row>& rows);

void print_tables(const std::vector<Row>& rows);

std::string results_json(const std::vector<Row>& rows, const std::vector<Contestant>& contestants,
                         const std::string& processor);

}  // namespace poolcheck::bench
