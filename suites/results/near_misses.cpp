#include "poolcheck/suites/results/near_misses.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <string>

#include "poolcheck/core/spelling.hpp"

namespace poolcheck {

void note_near_misses(const Baseline& baseline, Result& result) {
  for (const TargetSummary& target : result.targets) {
    const auto fails = [&](const Cell& cell) {
      return cell.target == target.name && cell.tally.failed > 0;
    };
    const auto is_its_own = [&](const BaselineEntry& entry) {
      return !entry.is_shipped && entry.names(target.name);
    };
    if (std::ranges::none_of(result.cells, fails) ||
        std::ranges::any_of(baseline.entries(), is_its_own))
      continue;
    const std::string kind = target.name.substr(0, target.name.find(':')) + ':';
    const auto near = std::ranges::find_if(baseline.entries(), [&](const BaselineEntry& entry) {
      return lower_case(entry.target).starts_with(kind) &&
             std::ranges::none_of(result.targets,
                                  [&](const TargetSummary& one) { return entry.names(one.name); });
    });
    if (near == baseline.entries().end()) continue;
    result.notes.push_back(
        fmt::format("No baseline entry is for {}. A target is matched as typed, and {} is for {}.",
                    target.name, near->place, near->target));
  }
}

}  // namespace poolcheck
