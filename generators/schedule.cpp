#include "poolcheck/generators/schedule.hpp"

#include <algorithm>

#include "poolcheck/generators/cases.hpp"
#include "poolcheck/reference/opsets.hpp"

namespace poolcheck {
namespace {

/// Every so many cases, one is invalid. A prime, so that this visits every place in a round.
constexpr std::int64_t kInvalidPeriod = 29;

/// More attributes make more situations. A family with few operators gets more turns for each.
std::size_t turns_of(const Subject& subject) {
  const std::size_t turns = 1 + (subject.version->attributes.size() / 2);
  return family_of(subject.opset).operators.size() <= 3 ? 3 * turns : turns;
}

}  // namespace

Schedule::Schedule(const Selection& selection, std::uint64_t seed) : seed_(seed) {
  const std::vector<Subject> subjects = selection.subjects();
  const std::size_t most_turns = turns_of(std::ranges::max(subjects, {}, turns_of));
  for (std::size_t turn = 0; turn < most_turns; ++turn) {
    for (const Subject& subject : subjects) {
      if (turn >= turns_of(subject)) continue;
      round_.emplace_back([seed, valid = valid_cases(subject),
                           invalid = invalid_cases(subject)](std::int64_t index) {
        const rc::Random random(rc::Random::Key{seed, static_cast<std::uint64_t>(index), 0, 0});
        return ((index + 1) % kInvalidPeriod == 0 ? invalid : valid)(random).value();
      });
    }
  }
  if (round_.size() % kInvalidPeriod == 0) round_.push_back(round_.front());
}

Case Schedule::at(std::int64_t index) const { return round_[index % std::ssize(round_)](index); }

}  // namespace poolcheck
