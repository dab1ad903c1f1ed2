#include "poolcheck/trials/hunt.hpp"

#include <atomic>
#include <future>
#include <iterator>
#include <map>
#include <string_view>

#include "poolcheck/suites/judge.hpp"
#include "poolcheck/trials/contestant.hpp"

namespace poolcheck::trials {
namespace {

/// The mutants of one opset, by their slips' numbers.
using Field = std::map<std::size_t, Contestant>;

/// Calls `caught(number, cases)` at each mutant's first failure, and asks it no more.
template <class Caught>
void run_down(Field at_large, const Schedule& schedule, std::int64_t most_cases,
              const Caught& caught) {
  for (std::int64_t index = 0; index < most_cases && !at_large.empty(); ++index) {
    const Case question = schedule.at(index);
    Expectation expectation(question);
    if (expectation.too_large()) continue;
    for (auto mutant = at_large.begin(); mutant != at_large.end();) {
      const std::optional<Answer> answer = mutant->second.answer(expectation);
      const bool fails = !answer || judge(expectation, *answer).failure;
      if (fails) caught(mutant->first, index + 1);
      mutant = fails ? at_large.erase(mutant) : std::next(mutant);
    }
  }
}

}  // namespace

Schedule schedule_for(const Slip& slip, std::uint64_t seed) {
  return {Selection{.opsets = {parse_opset(slip.opset)}}, seed};
}

std::vector<std::vector<Catch>> hunt(std::span<const Slip> slips, std::size_t seeds,
                                     std::int64_t most_cases, std::int64_t jobs) {
  std::map<std::string_view, Field> fields;
  for (std::size_t number = 0; number < slips.size(); ++number)
    fields[slips[number].opset].try_emplace(number, slips[number]);

  std::vector catches(slips.size(), std::vector<Catch>(seeds));
  std::atomic<std::size_t> next = 0;
  const auto job = [&] {
    for (std::size_t task = next++; task < fields.size() * seeds; task = next++) {
      const Field& field =
          std::next(fields.begin(), static_cast<std::ptrdiff_t>(task / seeds))->second;
      run_down(
          field, schedule_for(slips[field.begin()->first], 1 + (task % seeds)), most_cases,
          [&](std::size_t number, std::int64_t cases) { catches[number][task % seeds] = cases; });
    }
  };
  std::vector<std::future<void>> running(jobs);
  for (std::future<void>& one : running) one = std::async(std::launch::async, job);
  for (std::future<void>& one : running) one.get();
  return catches;
}

}  // namespace poolcheck::trials
