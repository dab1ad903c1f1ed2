#include "poolcheck/reports/explanation.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <set>

#include "poolcheck/formats/case_json.hpp"
#include "poolcheck/reference/opsets.hpp"
#include "poolcheck/reports/digest.hpp"
#include "poolcheck/reports/text.hpp"
#include "poolcheck/suites/diagnosis/model.hpp"

namespace poolcheck {
namespace {

using namespace reports;

constexpr std::size_t kMostRows = 24;
constexpr std::size_t kMostTapsShown = 10;
constexpr std::size_t kLongestTarget = 32;

using Row = std::vector<std::string>;

std::string table_text(const std::vector<Row>& rows) {
  std::vector<std::size_t> widths(rows.front().size());
  for (const Row& row : rows) {
    for (std::size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], row[i].size());
  }
  std::string text;
  for (const Row& row : rows) {
    for (std::size_t i = 0; i < row.size(); ++i)
      text += fmt::format("  {:{}}", row[i], i + 1 < row.size() ? widths[i] : row[i].size());
    text += '\n';
  }
  return text;
}

std::string case_text(const StoredCase& stored) {
  const Case& question = stored.value;
  std::string text =
      fmt::format("{}{}\n{} of {}, on {} {}{}\n", stored.place,
                  question.name.empty() ? "" : " (" + question.name + ")",
                  operator_of(question.opset, question.op).title(), to_string(question.opset),
                  name(question.input.type()), to_string(question.input.shape()),
                  question.indices ? ", with indices" : "");
  for (const auto& [key, value] : question.attributes)
    text += fmt::format("  {} = {}\n", key, to_text(to_json(value)));
  return text;
}

std::string rule_text(const Rule& rule) {
  std::string text = fmt::format("  {} ({}): {}\n", rule.id, name(rule.standing), rule.statement);
  if (!rule.readings.empty()) text += "    Readings: " + joined(rule.readings, "; ") + "\n";
  return text;
}

std::string rules_text(Expectation& expectation) {
  const Lowering& lowering = expectation.lowering();
  const Plan& plan = lowering.plan();
  RuleChain rules = lowering.shape_rules;
  const auto add = [&](const Rule* rule) {
    if (rule != nullptr && std::ranges::count(rules, rule) == 0) rules.push_back(rule);
  };
  const auto some_window = [&](bool WindowFacts::* fact) {
    return std::ranges::any_of(expectation.evaluation(0).elements, fact,
                               &ElementExpectation::facts);
  };
  const auto add_if = [&](bool applies, std::string_view rule) {
    if (applies) add(lowering.family->find_rule(rule));
  };
  add_if(plan.reduction == Reduction::maximum, "maximum");
  add_if(plan.reduction == Reduction::average, "average");
  add_if(plan.reduction == Reduction::average, "divisor");
  add_if(plan.reduction == Reduction::lp, "lp");
  add_if(some_window(&WindowFacts::padded) || some_window(&WindowFacts::overhang), "padding");
  add_if(some_window(&WindowFacts::extreme), "extreme-maximum");
  add_if(some_window(&WindowFacts::non_finite), "non-finite-sum");
  add_if(some_window(&WindowFacts::nan), "nan-maximum");
  if (some_window(&WindowFacts::overhang)) add(lowering.overhang_rule);
  for (const RuleChain& chain :
       {lowering.value_rules, lowering.index_rules, expectation.open_rules()})
    std::ranges::for_each(chain, add);
  std::string text = "\nRules\n";
  for (const Rule* rule : rules) text += rule_text(*rule);
  return text;
}

std::string axes_text(const Plan& plan) {
  std::string text = "\nWindows\n";
  for (std::size_t i = 0; i < plan.axes.size(); ++i) {
    const Axis& axis = plan.axes[i];
    text += fmt::format("  Spatial axis {}: {} over {}, ", i, counted(axis.output, "window"),
                        counted(axis.input, "element"));
    text += axis.adaptive
                ? "adaptive\n"
                : fmt::format("kernel {}, stride {}, dilation {}, pads {} and {}\n", axis.kernel,
                              axis.stride, axis.dilation, axis.pad_begin, axis.pad_end);
  }
  return text;
}

std::string taps_text(const SeenWindow& window) {
  std::vector<std::string> taps;
  for (const SeenTap& tap :
       std::span(window.taps).first(std::min(window.taps.size(), kMostTapsShown))) {
    taps.push_back(tap.place == SeenTap::Place::input ? element_text(window.plan.type, tap.value)
                   : tap.place == SeenTap::Place::padding ? "pad"
                                                          : "overhang");
  }
  if (taps.size() < window.taps.size())
    taps.push_back(fmt::format("... {} taps", window.taps.size()));
  return joined(taps, " ");
}

std::string cell_text(const Outputs& outputs, std::int64_t element) {
  std::string text = element_text(outputs.output.type(), outputs.output.at(element));
  if (outputs.indices && outputs.indices->shape() == outputs.output.shape())
    text += " at " + element_text(outputs.indices->type(), outputs.indices->at(element));
  return text;
}

/// Null unless they can stand beside the expected ones.
const Outputs* comparable_outputs(const JudgedAnswer& judged, const Shape& shape) {
  const Outputs* outputs = judged.answer ? std::get_if<Outputs>(&*judged.answer) : nullptr;
  return outputs != nullptr && outputs->output.shape() == shape ? outputs : nullptr;
}

std::string label_of(const JudgedAnswer& judged, const Account& account) {
  const bool has_several =
      std::ranges::count(account.answers, judged.target, &JudgedAnswer::target) > 1;
  const std::string target = abridged(judged.target, kLongestTarget);
  return visible_line(has_several ? target + " (" + first_few(judged.paths, 1) + ")" : target);
}

std::string elements_text(Expectation& expectation, const Account& account) {
  const Outputs& expected = expectation.evaluation(0).principal;
  const Shape& shape = expected.output.shape();
  std::string text = "\nOutput " + to_string(shape) + "\n";
  if (!Modeller::takes(expectation) || expected.output.size() == 0) return text;
  const Model model = Modeller(expectation).models_of({}).all.front();
  const bool is_divided = model.meaning().plan.reduction != Reduction::maximum;

  std::vector<Row> rows{{"element", "window"}};
  if (is_divided) rows[0].emplace_back("divisor");
  rows[0].emplace_back("expected");
  std::set<std::int64_t> shown;
  for (const JudgedAnswer& judged : account.answers) {
    if (comparable_outputs(judged, shape) == nullptr) continue;
    rows[0].push_back(label_of(judged, account));
    for (const std::int64_t wrong : judged.judgement.failure.value_or(Failure()).wrong_elements) {
      if (shown.size() < kMostRows / 2) shown.insert(wrong);
    }
  }
  for (std::int64_t element = 0; element < expected.output.size() && shown.size() < kMostRows;
       ++element)
    shown.insert(element);
  for (const std::int64_t element : shown) {
    const SeenWindow window = model.window_of(element);
    Row& row = rows.emplace_back(Row{to_string(coordinates_of(element, shape)), taps_text(window)});
    if (is_divided) row.push_back(std::to_string(window.divisor));
    row.push_back(cell_text(expected, element));
    for (const JudgedAnswer& judged : account.answers) {
      const std::optional<Failure>& failure = judged.judgement.failure;
      const bool is_wrong = failure && std::ranges::binary_search(failure->wrong_elements, element);
      if (const Outputs* outputs = comparable_outputs(judged, shape))
        row.push_back(cell_text(*outputs, element) + (is_wrong ? " WRONG" : ""));
    }
  }
  const std::int64_t rest = expected.output.size() - std::ssize(shown);
  return text + table_text(rows) + (rest > 0 ? "  ... and " + grouped(rest) + " more\n" : "");
}

std::string verdict_text(const JudgedAnswer& judged) {
  const Judgement& judgement = judged.judgement;
  if (judgement.failure) {
    return fmt::format("FAILS {}: {}", judgement.failure->rule().id, judgement.failure->message);
  }
  if (const auto* unsupported = std::get_if<Unsupported>(&*judged.answer))
    return "unsupported: " + unsupported->why;
  std::string text =
      judgement.accepted_invalid ? "answers it, which only --strict forbids" : "passes";
  if (const auto* refusal = std::get_if<Invalid>(&*judged.answer))
    text += ", refusing it: " + refusal->why;
  for (const Reading& reading : judgement.departures)
    text += fmt::format(", taking {} as '{}'", reading.rule->id, reading.text());
  return text;
}

std::string answers_text(const Account& account) {
  constexpr std::size_t kLongestVerdict = 400;
  std::string text = "\nAnswers\n";
  for (const JudgedAnswer& judged : account.answers) {
    text += fmt::format("  {}: {}\n", label_of(judged, account),
                        visible_line(cut(verdict_text(judged), kLongestVerdict)));
  }
  if (!account.result.findings.empty()) text += "\nCauses\n";
  for (const Finding& finding : account.result.findings) {
    const std::string cause =
        finding.target == kStoredAnswers ? finding.message : cause_text(finding);
    text += "  " + visible_line(abridged(finding.target, kLongestTarget) + ": " + cause) + "\n";
    for (const std::string& reason : finding.reasons)
      text += "    Accepted in the baseline: " + visible_line(reason) + "\n";
  }
  return text;
}

}  // namespace

std::string explanation_text(const StoredCase& stored, Accumulation accumulation,
                             const Account& account) {
  Expectation expectation(stored.value, accumulation);
  std::string text = case_text(stored);
  if (const auto& violation = expectation.lowering().violation) {
    text += "\nInvalid: " + violation->why + "\n" + rule_text(*violation->rule);
  } else if (const auto& why = expectation.too_large()) {
    return visible_text(text + axes_text(expectation.lowering().plan()) + "\nNot run: " + *why +
                        "\n");
  } else {
    text += rules_text(expectation) + axes_text(expectation.lowering().plan()) +
            elements_text(expectation, account);
  }
  return visible_text(text + answers_text(account));
}

}  // namespace poolcheck
