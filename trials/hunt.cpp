#include "poolcheck/trials/hunt.hpp"

#include <map>
#include <string_view>

#include "poolcheck/suites/judge.hpp"
#include "poolcheck/trials/contestant.hpp"

namespace poolcheck::trials {

Schedule schedule_for(const Slip& slip, std::uint64_t seed) {
  return {Selection{.opsets = {parse_opset(slip.opset)}}, seed};
}

std::vector<Catch> hunt(std::span<const Slip> slips, std::uint64_t seed, std::int64_t most_cases) {
  std::map<std::string_view, std::vector<std::size_t>> by_opset;
  for (std::size_t number = 0; number < slips.size(); ++number)
    by_opset[slips[number].opset].push_back(number);

  std::vector<Catch> catches(slips.size());
  for (const auto& [opset, numbers] : by_opset) {
    std::map<std::size_t, Contestant> at_large;
    for (const std::size_t number : numbers) at_large.try_emplace(number, slips[number]);
    const Schedule schedule = schedule_for(slips[numbers.front()], seed);
    for (std::int64_t index = 0; index < most_cases && !at_large.empty(); ++index) {
      const Case question = schedule.at(index);
      Expectation expectation(question);
      if (expectation.too_large()) continue;
      for (auto& [number, contestant] : at_large) {
        const std::optional<Answer> answer = contestant.answer(expectation);
        if (!answer || judge(expectation, *answer).failure) catches[number] = index + 1;
      }
      std::erase_if(at_large, [&](const auto& entry) { return catches[entry.first].has_value(); });
    }
  }
  return catches;
}

}  // namespace poolcheck::trials
