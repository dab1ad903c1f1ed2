#include "poolcheck/suites/results/kindred.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include "poolcheck/reference/opsets.hpp"

namespace poolcheck {
namespace {

constexpr std::string_view kKindredOpening = "Probably one fault, as they shrink alike: ";

/// What a shrunk case has kept, in no operator's terms. Nothing if it has kept too little to tell
/// one fault from another.
std::optional<std::vector<std::int64_t>> remains_of(const Finding& finding) {
  const Lowering lowering = lower(finding.shrunk);
  if (lowering.violation || finding.shrunk.input.size() < 3) return std::nullopt;
  const Plan& plan = lowering.plan();
  std::vector<std::int64_t> sizes{plan.batch, plan.channels};
  for (const Axis& axis : plan.axes) {
    if (axis.input > 1 || axis.output > 1) sizes.insert(sizes.end(), {axis.input, axis.output});
  }
  return sizes;
}

}  // namespace

void note_kindred_findings(Result& result) {
  std::erase_if(result.notes,
                [](const std::string& note) { return note.starts_with(kKindredOpening); });
  std::map<std::tuple<std::string, std::vector<std::int64_t>, std::vector<std::int64_t>>,
           std::vector<std::string>>
      kin;
  for (const Finding& finding : result.findings) {
    if (finding.cause || finding.accepted() || finding.wrong_elements.empty()) continue;
    if (const auto remains = remains_of(finding))
      kin[{finding.target, *remains, finding.wrong_elements}].push_back(finding.id);
  }
  for (const auto& [key, ids] : kin) {
    if (ids.size() > 1)
      result.notes.push_back(fmt::format("{}{}.", kKindredOpening, fmt::join(ids, ", ")));
  }
}

}  // namespace poolcheck
