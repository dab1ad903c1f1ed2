#include "poolcheck/reports/compare/example_text.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "poolcheck/formats/case_json.hpp"
#include "poolcheck/reference/translation/translation.hpp"
#include "poolcheck/reports/text.hpp"

namespace poolcheck::reports {
namespace {

constexpr std::int64_t kMostExampleValues = 32;

std::string example_values(const Tensor& tensor) {
  std::vector<std::string> values;
  for (std::int64_t i = 0; i < std::min(tensor.size(), kMostExampleValues); ++i) {
    values.push_back(element_text(tensor.type(), tensor.at(i)));
    if (values.back().ends_with(".0")) values.back().resize(values.back().size() - 2);
  }
  if (tensor.size() > kMostExampleValues) values.emplace_back("...");
  return "[" + joined(values) + "]";
}

std::string example_answer(const Answer& answer) {
  const auto* outputs = std::get_if<Outputs>(&answer);
  if (outputs == nullptr) return "refuses: " + visible_line(std::get<Invalid>(answer).why);
  std::string text = fmt::format("gives {} of shape {}", example_values(outputs->output),
                                 to_string(outputs->output.shape()));
  if (outputs->indices) {
    text += fmt::format(", at {} indices {}", name(outputs->indices->type()),
                        example_values(*outputs->indices));
  }
  return text;
}

/// "max_pool1d/2d/3d" for names that differ only there.
std::string operator_names(std::vector<std::string> names) {
  std::ranges::sort(names);
  std::vector<std::string> parts;
  for (const std::string& op : names) {
    const std::size_t stem = op.size() - 2;
    if (!parts.empty() && op.ends_with('d') && parts.back().starts_with(op.substr(0, stem))) {
      parts.back() += "/" + op.substr(stem);
    } else {
      parts.push_back(op);
    }
  }
  return joined(parts);
}

}  // namespace

std::vector<std::string> example_lines(const translation::Counterexample& example) {
  const Tensor& input = example.first.input;
  std::vector<std::string> lines{fmt::format("input {} of shape {}, {}", example_values(input),
                                             to_string(input.shape()), name(input.type()))};
  const auto add = [&](const Case& question, const Answer& answer) {
    lines.push_back(to_string(question.opset) + " " + to_string(translation::header_of(question)));
    lines.push_back("  " + example_answer(answer));
  };
  add(example.first, example.first_answer);
  add(example.second, example.second_answer);
  return lines;
}

std::string difference_title(const translation::OpsetComparison& comparison,
                             const translation::Difference& difference) {
  const std::string own = to_string(comparison.opsets[difference.side]);
  if (!difference.omitted.empty()) return "The default for " + difference.omitted + " differs";
  if (difference.reading)
    return fmt::format("Only {} also allows the reading \"{}\"", own, difference.reading->text());
  if (difference.aspect == translation::Aspect::validity) return "Invalid only in " + own;
  return fmt::format("A difference in {}", phrase(difference.aspect));
}

std::string condition_text(const translation::Difference& difference) {
  std::vector<std::string> parts = difference.condition;
  if (!difference.types.empty()) {
    std::vector<std::string> types;
    types.reserve(difference.types.size());
    for (const ElementType type : difference.types) types.emplace_back(name(type));
    parts.insert(parts.begin(), "the type is " + joined(types, " or "));
  }
  if (!difference.omitted.empty()) parts.insert(parts.begin(), "it is left out");
  if (parts.empty()) return difference.is_exact ? "for these operators" : "in some cases";
  return (difference.is_exact ? "when " : "in some cases where ") + joined(parts, ", and ");
}

std::string operators_text(const translation::Difference& difference) {
  const std::string first = operator_names(difference.operators[0]);
  const std::string second = operator_names(difference.operators[1]);
  return first == second ? first : first + " against " + second;
}

std::string gap_text(const translation::Gap& gap) {
  return fmt::format("{} ({})", gap.what, operator_names(gap.operators));
}

std::vector<std::string> rule_ids(const std::vector<const Rule*>& rules) {
  std::vector<std::string> ids;
  ids.reserve(rules.size());
  for (const Rule* rule : rules) ids.push_back(rule->id);
  return ids;
}

}  // namespace poolcheck::reports
