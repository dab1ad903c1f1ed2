#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "poolcheck/formats/case_json.hpp"
#include "poolcheck/reports/commands.hpp"
#include "poolcheck/reports/digest.hpp"
#include "poolcheck/reports/markdown.hpp"
#include "poolcheck/reports/reproducers/python_parts.hpp"
#include "poolcheck/reports/reproducers/writers.hpp"
#include "poolcheck/reports/text.hpp"

namespace poolcheck::reports {
namespace {

/// GitHub takes 65,536 characters in an issue. The rest is left to whoever files it.
constexpr std::size_t kLongestBugReport = 60'000;
constexpr std::size_t kLongestField = 1000;
constexpr std::int64_t kMostShownElements = 48;

std::string field_code(std::string_view text) { return markdown_code(cut(text, kLongestField)); }
std::string field_prose(std::string_view text) { return markdown_prose(cut(text, kLongestField)); }

std::string tensor_line(std::string_view label, const Tensor& tensor) {
  std::vector<std::string> values;
  for (std::int64_t at = 0; at < std::min(tensor.size(), kMostShownElements); ++at)
    values.push_back(element_text(tensor.type(), tensor.at(at)));
  if (tensor.size() > kMostShownElements) values.emplace_back("...");
  return fmt::format("{:11}{} {}  [{}]\n", label, name(tensor.type()), to_string(tensor.shape()),
                     joined(values));
}

std::string answer_lines(std::string_view label, const Answer& answer) {
  if (const auto* outputs = std::get_if<Outputs>(&answer)) {
    return tensor_line(label, outputs->output) +
           (outputs->indices ? tensor_line("  indices", *outputs->indices) : "");
  }
  const auto* invalid = std::get_if<Invalid>(&answer);
  const std::string& why = invalid != nullptr ? invalid->why : std::get<Unsupported>(answer).why;
  return fmt::format("{:11}{}: {}\n", label, invalid != nullptr ? "an error" : "unsupported",
                     visible_line(cut(why, kLongestField)));
}

std::string what_happens(const Exhibit& exhibit) {
  const Finding& finding = exhibit.finding;
  Json attributes = Json::object();
  for (const auto& [name, value] : exhibit.question.attributes) attributes[name] = to_json(value);
  const std::string lines =
      fmt::format("operator   {}\nattributes {}\n",
                  visible_line(cut(group_name(finding), kLongestField)),
                  visible_json(cut(to_text(attributes), kLongestField))) +
      tensor_line("input", exhibit.question.input) + answer_lines("expected", finding.expected) +
      (finding.actual ? answer_lines("actual", *finding.actual) : "actual     no answer\n");
  std::string text = fmt::format("### What happens\n\n{}\n\n{}\n", field_code(finding.message),
                                 markdown_block(lines));
  if (finding.cause && !finding.explanation.empty())
    text += fmt::format("Further cases show that the implementation {}.",
                        field_prose(finding.explanation));
  if (!finding.conditions.empty()) {
    text += fmt::format("{}It was seen only {}.", text.ends_with('.') ? " " : "",
                        field_prose(joined(finding.conditions)));
  }
  if (finding.flaky) text += " The failure did not repeat when it was tried again.";
  return text.ends_with('\n') ? text : text + "\n\n";
}

std::string why_it_is_wrong(const Rule& rule) {
  std::string text = fmt::format("### Why that is wrong\n\n> {}\n\nSource: {}. Versions: {}.",
                                 field_prose(rule.statement), field_prose(rule.source),
                                 field_prose(rule.versions));
  if (rule.standing == Standing::settled)
    text += " The text does not decide this, but its owner's own tests or runtime do.";
  if (rule.standing == Standing::open)
    text += " The text leaves this open. The readings are: " +
            field_prose(joined(rule.readings, "; ")) + ".";
  return text + "\n\n";
}

std::string environment(const Exhibit& exhibit) {
  const Finding& finding = exhibit.finding;
  std::string text = "### Environment\n\n- " + field_code(exhibit.target_text()) + "\n";
  if (!finding.paths.empty()) text += "- Code paths: " + field_code(joined(finding.paths)) + "\n";
  if (!finding.opsets.empty()) text += "- Seen in " + field_code(opsets_text(finding)) + "\n";
  if (!finding.types.empty()) text += "- Only for " + field_code(joined(finding.types)) + "\n";
  return text + fmt::format("- Found by {} as {}, under the rule {}\n",
                            field_code("poolcheck " + exhibit.poolcheck_version),
                            field_code(finding.id), field_code(finding.rule.id));
}

std::string by_replay(const Exhibit& exhibit) {
  const Tensor& input = exhibit.question.input;
  std::string text = fmt::format("`{}` is attached.\n\n", kCaseFile);
  if (const auto line = input.size() <= 1024 ? case_line(exhibit.finding) : std::nullopt)
    text = fmt::format("Save this as `{}`:\n\n{}\n", kCaseFile, markdown_block(*line, "json"));
  const std::string command =
      fmt::format("poolcheck replay {} {}", kCaseFile, exhibit.replay_options);
  return text + markdown_block(cut(command, 8 * kLongestField), "sh") +
         (exhibit.lowering ? fmt::format("\n`{}` checks the same without poolcheck.\n", kGtestFile)
                           : "");
}

std::string by_script(const Exhibit& exhibit, const std::string& script, std::size_t room) {
  std::string text =
      markdown_block(fmt::format("{}\npython3 {}", pip_command(exhibit), kScriptFile), "sh") +
      "\nThe script prints expected beside actual, and exits with 0 once the answer is right. It "
      "allows for rounding";
  text += exhibit.is_strict ? ".\n\n"
                            : " and for every reading that the specification leaves open.\n\n";
  if (input_form(exhibit.question.input) == InputForm::file)
    text += fmt::format("It reads `{}`, which is attached.\n\n", kInputFile);
  const std::string folded = fmt::format("<details><summary>{}</summary>\n\n{}\n</details>\n",
                                         kScriptFile, markdown_block(script, "python"));
  return text + (text.size() + folded.size() <= room
                     ? folded
                     : fmt::format("`{}` is attached.\n", kScriptFile));
}

}  // namespace

std::string bug_report(const Exhibit& exhibit, const std::string& script) {
  const Finding& finding = exhibit.finding;
  const bool has_words = finding.cause && !finding.explanation.empty();
  const std::string head = fmt::format("## {}{}\n\n", field_code(group_name(finding)),
                                       has_words ? " " + field_prose(finding.explanation)
                                                 : ": " + std::string(symptom(finding.kind))) +
                           what_happens(exhibit) + why_it_is_wrong(finding.rule) +
                           "### To reproduce\n\n";
  const std::string tail = "\n" + environment(exhibit);
  const std::size_t room =
      kLongestBugReport - std::min(kLongestBugReport, head.size() + tail.size());
  return head + (script.empty() ? by_replay(exhibit) : by_script(exhibit, script, room)) + tail;
}

}  // namespace poolcheck::reports
