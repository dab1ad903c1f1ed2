#include <fmt/format.h>

#include "poolcheck/reference/expectation.hpp"
#include "poolcheck/reports/compare/documents.hpp"
#include "poolcheck/reports/compare/example_text.hpp"
#include "poolcheck/reports/text.hpp"

namespace poolcheck::reports {
namespace {

std::string equivalent_text(const translation::Translation& translation) {
  const translation::Equivalent& equivalent = *translation.equivalent;
  std::string text =
      fmt::format("  In {}: {}\n", to_string(translation.to), to_string(equivalent.header));
  if (equivalent.every_size) {
    text += "  This holds for every input size.\n";
  } else if (!equivalent.fails_when.is_known || equivalent.fails_when.never()) {
    text += "  This holds for this input size only.\n";
  } else {
    text += fmt::format("  This holds for this input size, but not when {}.\n",
                        to_string(equivalent.fails_when));
  }
  if (!equivalent.open_rules.empty()) {
    text += fmt::format("  It rests on an open rule, which no spelling avoids: {}.\n",
                        joined(rule_ids(equivalent.open_rules)));
  }
  return text;
}

std::string counterexample_text(const translation::Counterexample& example) {
  std::string text = " Smallest counterexample:\n";
  for (const std::string& line : example_lines(example)) text += "    " + line + "\n";
  return text;
}

std::string obvious_text(const translation::ObviousMapping& obvious) {
  if (obvious.discrepancies.empty()) return "";
  std::vector<std::string> differences;
  differences.reserve(obvious.discrepancies.size());
  for (const translation::Discrepancy& one : obvious.discrepancies)
    differences.push_back(to_string(one));
  std::string text =
      fmt::format("  The obvious mapping differs in {}.", joined(differences, " and in "));
  if (!obvious.counterexample) return text + " It is " + to_string(obvious.header) + ".\n";
  return text + counterexample_text(*obvious.counterexample);
}

std::string recipe_text(const translation::Translation& translation) {
  if (!translation.recipe) {
    const bool is_empty =
        element_count(translation.shape) == 0 ||
        element_count(output_shape(lower(translation.source.at(translation.shape)).plan())) == 0;
    return is_empty ? "  There is no recipe, as the input or the output is empty.\n"
           : translation.source.indices
               ? "  There is no recipe for the indices. The values alone can be translated.\n"
               : "  There is no recipe, as the windows are too many to list.\n";
  }
  const translation::Recipe& recipe = *translation.recipe;
  std::string text = fmt::format("  This recipe works for {} input size{}:\n",
                                 recipe.every_size ? "every" : "this",
                                 recipe.caveat.empty() ? "" : ", and is " + recipe.caveat);
  int number = 0;
  for (const translation::Step& step : recipe.steps)
    text += fmt::format("    {}. {}\n", ++number, to_string(step));
  return text;
}

}  // namespace

Case translated_case(const Case& source, const translation::Translation& translation) {
  Case translated = case_of(translation.equivalent.value().header, source.input);
  translated.name = source.name;
  if (source.expected && Expectation(source).open_rules().empty())
    translated.expected = source.expected;
  return translated;
}

std::string translation_text(const std::string& place,
                             const translation::Translation& translation) {
  const translation::Header& source = translation.source;
  std::string text =
      fmt::format("{}: {} {} on {} {}\n", visible_line(place), to_string(source.opset),
                  visible_line(to_string(source)), name(source.type), to_string(source.shape));
  if (const auto& violation = translation.violation) {
    return text + fmt::format("  It is invalid, so it has no meaning to translate: {} ({}).\n",
                              visible_line(violation->why), violation->rule->id);
  }
  if (!translation.open_rules.empty()) {
    text += fmt::format(
        "  Its meaning is open under {}. The translation follows the principal reading.\n",
        joined(rule_ids(translation.open_rules)));
  }
  text += translation.equivalent
              ? equivalent_text(translation)
              : fmt::format("  No single operator is equivalent: {}.\n", translation.why_not);
  if (translation.obvious) text += obvious_text(*translation.obvious);
  if (const auto& example = translation.nearest_counterexample)
    text += "  The nearest spelling is not equivalent." + counterexample_text(*example);
  if (!translation.equivalent) text += recipe_text(translation);
  if (translation.looser_nan_rule != nullptr && (translation.equivalent || translation.recipe)) {
    text += fmt::format("  A NaN wins a maximum in {}, but {} may skip it ({}).\n",
                        to_string(source.opset), to_string(translation.to),
                        translation.looser_nan_rule->id);
  }
  return text;
}

}  // namespace poolcheck::reports
