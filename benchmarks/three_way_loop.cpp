// Times the gate on small cases with both built-in targets. speed.py runs it.

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <exception>
#include <iostream>

#include "poolcheck/core/parse.hpp"
#include "poolcheck/suites/gate.hpp"
#include "poolcheck/targets/registry.hpp"

namespace poolcheck {
namespace {

/// Every opset, operator and type, and the gate's share of invalid cases, at about 25 elements.
constexpr const char* kSmallCases = R"({"supports": [
  {"spatial_rank": 1, "batch": {"max": 2}, "channels": {"max": 4},
   "input": {"max": 20}, "output": {"max": 20}},
  {"spatial_rank": 2, "batch": {"max": 2}, "channels": {"max": 2},
   "input": {"max": 7}, "output": {"max": 7}},
  {"spatial_rank": 3, "batch": {"max": 1}, "channels": {"max": 2},
   "input": {"max": 4}, "output": {"max": 4}}
]})";

double mean_size(const Schedule& schedule, std::int64_t cases) {
  const std::int64_t sample = std::min<std::int64_t>(cases, 20'000);
  std::int64_t elements = 0;
  for (std::int64_t number = 0; number < sample; ++number)
    elements += schedule.at(number).input.size();
  return static_cast<double>(elements) / static_cast<double>(sample);
}

int time_loop(std::int64_t cases, std::int64_t jobs) {
  using Clock = std::chrono::steady_clock;
  const Targets targets = start_targets({"optimized", "libtorch"});
  const Schedule schedule({}, kDefaultSeed, {{parse_capabilities(kSmallCases, "the benchmark")}});
  RunOptions options;
  options.policy.baseline.add_shipped();
  options.jobs = jobs;
  // The clock stops at the last verdict. Shrinking libtorch's known faults is no part of the loop.
  const Clock::time_point start = Clock::now();
  Clock::time_point end = start;
  options.on_progress = [&](auto... /*counts*/) { end = Clock::now(); };
  const Result result = run_gate(schedule, cases, targets, options);
  if (!result.passed() || result.total().judged() != 2 * cases) {
    std::cerr << "three_way_loop: a case failed or was not judged, so the time means nothing\n";
    return 1;
  }
  fmt::print("{{\"cases\": {}, \"seconds\": {}, \"mean_size\": {}}}\n", result.cases,
             Seconds(end - start).count(), mean_size(schedule, cases));
  return 0;
}

}  // namespace
}  // namespace poolcheck

int main(int count, char** words) {
  const auto number = [&](int place) {
    return count == 3 ? poolcheck::parse_whole<std::int64_t>(words[place]).value_or(0) : 0;
  };
  if (number(1) < 1 || number(2) < 1) {
    std::cerr << "usage: three_way_loop CASES JOBS\n";
    return 2;
  }
  try {
    return poolcheck::time_loop(number(1), number(2));
  } catch (const std::exception& error) {
    std::cerr << "three_way_loop: " << error.what() << '\n';
    return 2;
  }
}
