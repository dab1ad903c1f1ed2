#include <fmt/format.h>

#include "poolcheck/reports/compare/documents.hpp"
#include "poolcheck/reports/compare/example_text.hpp"
#include "poolcheck/reports/text.hpp"

namespace poolcheck::reports {

std::string comparison_text(const translation::OpsetComparison& comparison) {
  std::string text = fmt::format("{} against {}: {} in {} that both can spell.\n",
                                 to_string(comparison.opsets[0]), to_string(comparison.opsets[1]),
                                 comparison.differences.empty()
                                     ? "no difference"
                                     : counted(std::ssize(comparison.differences), "difference"),
                                 counted(comparison.layers, "small layer"));
  int number = 0;
  for (const translation::Difference& difference : comparison.differences) {
    text += fmt::format("\n{}. {} {}.\n   Operators: {}\n", ++number,
                        difference_title(comparison, difference), condition_text(difference),
                        operators_text(difference));
    for (const Rule* rule : difference.rules)
      text += fmt::format("   {} ({}): {}\n", rule->id, name(rule->standing), rule->statement);
    text += "   Smallest example:\n";
    for (const std::string& line : example_lines(difference.example)) text += "     " + line + "\n";
  }
  const translation::Gap* before = nullptr;
  for (const translation::Gap& gap : comparison.gaps) {
    if (before == nullptr || before->side != gap.side)
      text += fmt::format("\nOnly {} has:\n", to_string(comparison.opsets[gap.side]));
    text += "  " + gap_text(gap) + "\n";
    before = &gap;
  }
  return text;
}

}  // namespace poolcheck::reports
