// Times the gate on small cases with `optimized` and `libtorch`. speed.py runs it.

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <exception>
#include <iostream>
#include <optional>
#include <string>
#include <string_view>

#include "poolcheck/core/parse.hpp"
#include "poolcheck/optimized/pool.hpp"
#include "poolcheck/suites/gate.hpp"
#include "poolcheck/targets/registry.hpp"

namespace poolcheck {
namespace {

/// Cases of about 25 elements.
constexpr const char* kSmallCases = R"({"supports": [
  {"spatial_rank": 1, "batch": {"max": 2}, "channels": {"max": 4},
   "input": {"max": 20}, "output": {"max": 20}},
  {"spatial_rank": 2, "batch": {"max": 2}, "channels": {"max": 2},
   "input": {"max": 7}, "output": {"max": 7}},
  {"spatial_rank": 3, "batch": {"max": 1}, "channels": {"max": 2},
   "input": {"max": 4}, "output": {"max": 4}}
]})";

/// Which cases are judged, and on what.
struct Mix {
  Selection selection;
  bool has_invalid_cases = true;
  std::string optimized = "optimized";
};

std::optional<Mix> mix_named(std::string_view name) {
  if (name == "gate") return Mix();
  if (name != "plain") return std::nullopt;
  // The operators and the type of plain_loop.py, and like it one implementation beside libtorch.
  return Mix{{{{"torch"}},
              {"max_pool1d", "max_pool2d", "max_pool3d", "avg_pool1d", "avg_pool2d", "avg_pool3d"},
              {ElementType::f32}},
             false,
             fmt::format("optimized:{}", optimized::instruction_sets().front().name)};
}

double mean_size(const Schedule& schedule, std::int64_t cases) {
  const std::int64_t sample = std::min<std::int64_t>(cases, 20'000);
  std::int64_t elements = 0;
  for (std::int64_t number = 0; number < sample; ++number)
    elements += schedule.at(number).input.size();
  return static_cast<double>(elements) / static_cast<double>(sample);
}

int time_loop(const Mix& mix, std::int64_t cases, std::int64_t jobs) {
  using Clock = std::chrono::steady_clock;
  const Targets targets = start_targets({mix.optimized, "libtorch"});
  Capabilities small = parse_capabilities(kSmallCases, "the benchmark");
  small.takes_invalid_cases = mix.has_invalid_cases;
  const Schedule schedule(mix.selection, kDefaultSeed, {{small}});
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
    return count == 4 ? poolcheck::parse_whole<std::int64_t>(words[place]).value_or(0) : 0;
  };
  const auto mix = poolcheck::mix_named(count > 1 ? words[1] : "");
  if (!mix || number(2) < 1 || number(3) < 1) {
    std::cerr << "usage: three_way_loop plain|gate CASES JOBS\n";
    return 2;
  }
  try {
    return poolcheck::time_loop(*mix, number(2), number(3));
  } catch (const std::exception& error) {
    std::cerr << "three_way_loop: " << error.what() << '\n';
    return 2;
  }
}
