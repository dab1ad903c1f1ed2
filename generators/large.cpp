#include "poolcheck/generators/large.hpp"

#include <algorithm>
#include <ranges>
#include <set>
#include <string>

#include "poolcheck/generators/modes.hpp"

namespace poolcheck {
namespace {

using Goal = LargeCases::Goal;

constexpr std::int64_t kEarlyLargeCases = 16;
constexpr std::int64_t kEarlyLargePeriod = 25;
constexpr std::int64_t kLateLargePeriod = 4000;

bool has_kernel(const OperatorVersion& version) {
  return std::ranges::any_of(version.attributes,
                             [](const std::string& name) { return name.starts_with("kernel"); });
}

bool can_meet(const OperatorVersion& version, Goal goal) {
  switch (goal) {
    case Goal::same:
    case Goal::valid: return version.has("auto_pad") || version.has("pad_mode");
    case Goal::adaptive_bounds: return version.has("output_size") || version.has("output_shape");
    case Goal::rounded_down: return has_kernel(version);
    case Goal::rounded_up:
      return version.has("ceil_mode") || version.has("rounding_type") || version.has("round_mode");
    case Goal::whole_axis: break;
  }
  return !has_kernel(version);
}

bool meets(const Modes& modes, Goal goal) {
  if (goal == Goal::same) return modes.is_same();
  if (goal == Goal::valid) return modes.padding == PaddingMode::valid && !modes.rounds_up;
  return modes.padding == PaddingMode::given && modes.rounds_up == (goal == Goal::rounded_up);
}

Aim aim_for(Goal goal) {
  Aim aim{.emphasis = goal == Goal::adaptive_bounds ? Emphasis::huge_product : Emphasis::huge_axis};
  if (goal == Goal::rounded_down) aim.leftover = -1;
  if (goal == Goal::rounded_up) aim.leftover = 1;
  return aim;
}

/// The newest version of each operator, and one rank of those that have a name for each. The
/// reference takes a power of every element of an Lp pool, so those are the last resort.
std::vector<const Source*> representatives(const std::vector<Source>& sources) {
  std::vector<const Source*> chosen;
  std::set<std::string> seen;
  for (const bool takes_lp : {false, true}) {
    for (const Source& source : sources | std::views::reverse) {
      const OperatorVersion& version = *source.subject().version;
      std::string name = source.subject().opset.family + version.op;
      std::erase_if(name, [](char letter) { return letter >= '1' && letter <= '3'; });
      const bool is_lp = version.has("p") || version.has("norm_type");
      if (is_lp == takes_lp && seen.insert(name).second) chosen.push_back(&source);
    }
    if (!chosen.empty()) break;
  }
  return chosen;
}

}  // namespace

LargeCases::LargeCases(const std::vector<Source>& sources) {
  const std::vector<const Source*> chosen = representatives(sources);
  for (const Goal goal : {Goal::same, Goal::adaptive_bounds, Goal::valid, Goal::rounded_down,
                          Goal::rounded_up, Goal::whole_axis}) {
    for (const Source* source : chosen) {
      if (can_meet(*source->subject().version, goal)) turns_.push_back({*source, goal});
    }
  }
}

std::optional<Case> LargeCases::at(std::int64_t index, Draw draw) const {
  const std::int64_t count = index + 1;
  if (turns_.empty() || count % kEarlyLargePeriod != 0) return std::nullopt;
  const std::int64_t early = std::min(kEarlyLargeCases, std::ssize(turns_));
  std::int64_t number = (count / kEarlyLargePeriod) - 1;
  if (number >= early) {
    if (count % kLateLargePeriod != 0) return std::nullopt;
    number = early + (count / kLateLargePeriod) - 1;
  }
  const Turn& turn = turns_[number % std::ssize(turns_)];
  // Only the tries with the right modes are costly.
  int costly_tries = 0;
  const auto is_wanted = [&](const Attributes& attributes) {
    const bool is_met = meets(modes_of(attributes, *turn.source.subject().version), turn.goal);
    costly_tries += is_met ? 1 : 0;
    return is_met;
  };
  for (int tries = 0; tries < 400 && costly_tries < 12; ++tries) {
    if (auto question = turn.source.attempt(draw, aim_for(turn.goal), is_wanted)) return question;
  }
  return std::nullopt;
}

}  // namespace poolcheck
