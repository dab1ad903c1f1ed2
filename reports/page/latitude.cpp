#include "poolcheck/reports/page/latitude.hpp"

#include <algorithm>
#include <cmath>

#include "poolcheck/formats/case_json.hpp"
#include "poolcheck/reports/page/geometry.hpp"
#include "poolcheck/reports/reproducers/right_answers.hpp"
#include "poolcheck/reports/text.hpp"

namespace poolcheck::reports {

std::string latitude_text(const Exhibit& exhibit) {
  const Finding& finding = exhibit.finding;
  if (finding.kind != FailureKind::value || finding.wrong_elements.empty()) return "";
  const std::optional<Geometry> geometry = Geometry::of(finding);
  const std::int64_t position = finding.wrong_elements.front();
  if (!geometry || !exhibit.lowering) return "";
  const Plan& plan = geometry->plan();
  if (position < 0 || position >= element_count(output_shape(plan))) return "";

  const RightElement right = right_element(exhibit, plan, position);
  const auto text_of = [&](Number value) { return element_text(plan.type, value); };
  std::string range;
  std::vector<std::string> others;
  for (const Leeway& leeway : right.also) {
    const std::string low = text_of(leeway.low);
    if (leeway.low < leeway.high) {
      range = low + " to " + text_of(leeway.high);
    } else if (leeway.low != right.value && low != text_of(right.value) &&
               std::ranges::count(others, low) == 0) {
      others.push_back(low);
    }
  }
  std::vector<std::string> sentences;
  if (plan.reduction != Reduction::maximum && is_float(plan.type) && std::isfinite(right.value))
    sentences.push_back("The error bound allows " + (range.empty() ? "no other value" : range) +
                        ".");
  if (!others.empty())
    sentences.push_back("An answer of " + joined(others, " or ") + " would pass too.");
  return joined(sentences, " ");
}

}  // namespace poolcheck::reports
