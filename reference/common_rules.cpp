#include "poolcheck/reference/common_rules.hpp"

#include <algorithm>
#include <utility>

#include "poolcheck/reference/geometry.hpp"
#include "poolcheck/reference/lowerer.hpp"

namespace poolcheck {
namespace {

using enum Standing;

void add_missing(std::vector<Rule>& rules, std::vector<Rule> shared) {
  for (Rule& rule : shared) {
    if (std::ranges::find(rules, rule.id, &Rule::id) == rules.end())
      rules.push_back(std::move(rule));
  }
}

std::string silent(const std::string& source) { return source + ": silent"; }

}  // namespace

std::vector<Rule> with_common_rules(const std::string& family, const std::string& source,
                                    std::vector<Rule> own) {
  const std::string ieee = "IEEE 754";
  const std::string ours = "poolcheck's contract with a target";
  std::vector<Rule> shared{
      {"attributes", stated,
       "A case gives the required attributes and no attribute that its operator's version lacks, "
       "each of the right type, length and range.",
       source},
      {"element-type", stated,
       "The input has a type that the operator's version takes, and the output has the same type.",
       source},
      {"outputs", stated,
       "There are indices when the case asks for them, which it may only if the operator's "
       "version has them. They have the shape of the output.",
       source},
      {"size-range", stated,
       "Padded sizes, tap positions, kernel volumes and element counts fit in 64-bit integers.",
       ours},
      {"valid-case", stated, "A case that breaks no rule is answered, not refused.", source},
      {"termination", stated,
       "Every case, valid or not, ends in an answer or a refusal: never in a crash or a hang.",
       ours},
      {"maximum", stated, "A maximum is the greatest input element in its window, exactly.",
       source},
      {"extreme-maximum", stated,
       "A maximum is one of its inputs even when that is infinite, subnormal or the lowest value "
       "of the type.",
       ieee},
      {"tie",
       open,
       "Where several elements of a window are greatest, any may be reported. The two zeros tie.",
       silent(source),
       "all",
       {"the first in row-major order", "another of them"}},
      {"nan-maximum",
       open,
       "A NaN in a window either becomes its maximum or is skipped.",
       silent(source),
       "all",
       {"NaN wins", "NaN is skipped"}},
      {"average", stated,
       "An average is the sum of its window over the divisor, within the error that the order of "
       "summation allows.",
       source},
      {"accumulation", stated,
       "Sums and powers of 16-bit floats are kept in at least f32, and rounded once at the end. "
       "--narrow-sums lifts this rule.",
       ours},
      {"non-finite-sum", stated, "NaN and infinities pass through a sum as in IEEE arithmetic.",
       ieee}};
  add_missing(own, std::move(shared));
  for (Rule& rule : own) rule.id = family + "/" + rule.id;
  std::ranges::sort(own, {}, &Rule::id);
  return own;
}

std::vector<Rule> with_window_rules(const std::string& source, std::vector<Rule> own) {
  std::vector<Rule> shared{
      {"padding", stated,
       "Padding and overhang hold no values: they never win a maximum, and add nothing to a sum.",
       source},
      {"empty-window",
       open,
       "A maximum of no element, and an average over a divisor of 0, have no defined value or "
       "index.",
       silent(source),
       "all",
       {"-inf or the lowest integer for a maximum, NaN or the integer 0 for an average",
        "the lowest finite value, 0 or NaN", "the case is refused"}}};
  add_missing(own, std::move(shared));
  return own;
}

Rule nan_index_rule(const std::string& source) {
  return {
      "nan-index",    open,  "Where NaN wins a maximum, the index is that of a NaN in the window.",
      silent(source), "all", {"the last NaN", "another NaN"}};
}

Rule adaptive_window_rule(Standing standing, const std::string& source,
                          const std::string& versions) {
  return {"adaptive-window", standing,
          "Output i of m covers floor(i * input / m) up to ceil((i + 1) * input / m), exclusive.",
          source, versions};
}

void follow_window_rules(Lowerer& lowerer, const Plan& plan) {
  lowerer.shape_follows("output-size");
  if (!has_dilation(plan)) return;
  lowerer.shape_follows("dilation");
  lowerer.values_follow("dilation");
}

void follow_adaptive_rule(Lowerer& lowerer, const Plan& plan) {
  lowerer.shape_follows("adaptive-window");
  if (has_uneven_windows(plan)) lowerer.values_follow("adaptive-window");
}

}  // namespace poolcheck
