#include "poolcheck/reports/reproducers/right_answers.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>
#include <utility>

#include "poolcheck/reference/expectation.hpp"
#include "poolcheck/reference/windows.hpp"
#include "poolcheck/reports/text.hpp"
#include "poolcheck/suites/acceptance.hpp"

namespace poolcheck::reports {
namespace {

constexpr std::int64_t kMostChecked = 256;
constexpr std::size_t kMostIndexRuns = 32;
/// Evaluating an output in full takes about 100 bytes for each element.
constexpr std::int64_t kMostEvaluated = std::int64_t{1} << 20;

/// All positions, or a quarter each of the wrong ones, the first, the last and some in between.
std::set<std::int64_t> positions_to_check(std::int64_t count, const Finding& finding) {
  constexpr std::int64_t kShare = kMostChecked / 4;
  std::set<std::int64_t> positions;
  if (count <= kMostChecked) {
    for (std::int64_t position = 0; position < count; ++position) positions.insert(position);
    return positions;
  }
  for (std::int64_t i = 0; i < kShare; ++i) {
    positions.insert({i, count - 1 - i, i * count / kShare});
    if (i < std::ssize(finding.wrong_elements)) positions.insert(finding.wrong_elements[i]);
  }
  std::erase_if(positions, [&](std::int64_t at) { return at < 0 || at >= count; });
  return positions;
}

/// Asks the judge's own predicates, so that a reproducer cannot disagree with it.
class ElementRules {
 public:
  ElementRules(const Exhibit& exhibit, const Plan& plan, Window window, std::int64_t position)
      : exhibit_(exhibit), plan_(plan), window_(std::move(window)), position_(position) {
    inputs_.reserve(window_.taps.size());
    for (Tap& tap : window_.taps) {
      const std::int64_t offset = std::exchange(tap.offset, std::ssize(inputs_));
      inputs_.push_back(exhibit.question.input.at(offset));
    }
    reduced_ = reduce_window(plan, inputs_, window_, exhibit.accumulation);
    reduced_.value = round_to(plan.type, reduced_.value);
  }

  bool is_undefined() const { return reduced_.expectation.facts.undefined; }

  RightElement right_element() const {
    RightElement element{position_, reduced_.value, plan_.indices ? reduced_.index : 0};
    const ValueSet& values = reduced_.expectation.values;
    const bool has_range = values.low < values.high;
    if (has_range) element.also.push_back({values.low, values.high});
    std::vector<Number> tried;
    for (const Number value : {reduced_.value, values.low, reduced_.expectation.alternative,
                               Number{0}, traits(plan_.type).lowest, -kInfinity, kInfinity, kNaN}) {
      const auto is_same = [&](Number other) { return is_same_value(value, other); };
      const bool is_in_range = has_range && values.low <= value && value <= values.high;
      if (is_in_range || std::ranges::any_of(tried, is_same)) continue;
      tried.push_back(value);
      if (is_right(value)) add_leeways(value, element.also);
    }
    return element;
  }

 private:
  bool departs(std::string_view rule) const {
    return !exhibit_.is_strict && exhibit_.lowering->family->rule(rule).standing == Standing::open;
  }

  /// For a zero: whether both are.
  bool is_right(Number value) const {
    if (!is_float(plan_.type) && !std::isfinite(value)) return false;
    const auto accepts = [&](Number one) {
      return is_acceptable_value(plan_, reduced_.expectation, reduced_.value, one,
                                 [&](std::string_view rule) { return departs(rule); });
    };
    return accepts(value) && (value != 0 || !is_float(plan_.type) || accepts(-value));
  }

  bool accepts_index(Number value, bool points_at_value) const {
    return is_acceptable_index(
        reduced_.expectation, value, false, [&] { return points_at_value; },
        [&](std::string_view rule) { return departs(rule); });
  }

  void add_leeways(Number value, std::vector<Leeway>& leeways) const {
    const bool is_news =
        !is_same_value(value, reduced_.value) || (value == 0 && is_float(plan_.type));
    if (!plan_.indices) {
      if (is_news) leeways.push_back({value, value});
    } else if (accepts_index(value, false)) {
      leeways.push_back({value, value});
    } else if (accepts_index(value, true)) {
      const std::vector<Leeway> runs = index_runs(value);
      const bool is_one_index = runs.size() == 1 && runs[0].first_index == runs[0].last_index;
      if (is_news || !is_one_index) leeways.insert(leeways.end(), runs.begin(), runs.end());
    }
  }

  /// The indices of the taps that hold `value`. Too many runs are joined, except across the index
  /// that the target gave.
  std::vector<Leeway> index_runs(Number value) const {
    std::vector<std::int64_t> indices;
    for (const Tap& tap : window_.taps) {
      if (is_same_value(inputs_[tap.offset], value)) indices.push_back(tap.index);
    }
    std::ranges::sort(indices);
    const Number given = given_index();
    std::vector<Leeway> runs;
    for (const std::int64_t index : indices) {
      const bool skips_given = !runs.empty() && runs.back().last_index < given && given < index;
      const bool extends = !runs.empty() && (index <= runs.back().last_index + 1 ||
                                             (runs.size() >= kMostIndexRuns && !skips_given));
      if (!extends) runs.push_back({value, value, index, index});
      runs.back().last_index = index;
    }
    return runs;
  }

  Number given_index() const {
    const std::optional<Answer>& actual = exhibit_.finding.actual;
    const Outputs* outputs = actual ? std::get_if<Outputs>(&*actual) : nullptr;
    const bool is_there =
        outputs != nullptr && outputs->indices && position_ < outputs->indices->size();
    return is_there ? outputs->indices->at(position_) : kNaN;
  }

  const Exhibit& exhibit_;
  const Plan& plan_;
  Window window_;  ///< Its offsets are into `inputs_`.
  std::int64_t position_;
  std::vector<Number> inputs_;
  Reduced reduced_;
};

std::string reading_text(const Interpretation& interpretation) {
  std::vector<std::string> parts;
  parts.reserve(interpretation.departures.size());
  for (const Reading& reading : interpretation.departures)
    parts.push_back(fmt::format("{} taken as: {}", reading.rule->id, reading.text()));
  return parts.empty() ? "the principal readings" : joined(parts, "; ");
}

}  // namespace

RightElement right_element(const Exhibit& exhibit, const Plan& plan, std::int64_t position) {
  Windows windows(plan);
  return ElementRules(exhibit, plan, windows.at(coordinates_of(position, output_shape(plan))),
                      position)
      .right_element();
}

std::optional<RightAnswers> right_answers(const Exhibit& exhibit) {
  if (!exhibit.lowering) return std::nullopt;
  const Lowering& lowering = *exhibit.lowering;
  if (lowering.violation) return RightAnswers{.refusal = true, .any_outputs = !exhibit.is_strict};

  RightAnswers right{.refusal = lowering.refusal.has_value()};
  if (const auto& numbering = lowering.plan().indices) right.index_type = numbering->type;
  std::int64_t most_elements = 0;
  for (const Interpretation& interpretation : lowering.interpretations) {
    if (exhibit.is_strict && !right.outputs.empty()) break;
    RightOutputs outputs{reading_text(interpretation), output_shape(interpretation.plan)};
    const std::int64_t count = element_count(outputs.shape).value();
    most_elements = std::max(most_elements, count);
    std::optional<Windows> windows;
    for (const std::int64_t position : positions_to_check(count, exhibit.finding)) {
      if (!windows) windows.emplace(interpretation.plan);
      const ElementRules rules(exhibit, interpretation.plan,
                               windows->at(coordinates_of(position, outputs.shape)), position);
      outputs.elements.push_back(rules.right_element());
      right.refusal = right.refusal || rules.is_undefined();
    }
    right.outputs.push_back(std::move(outputs));
  }
  // A window that allows a refusal may lie outside the sample.
  if (!right.refusal && most_elements > kMostChecked && most_elements <= kMostEvaluated)
    right.refusal = Expectation(exhibit.question).refusal().has_value();
  right.refusal = right.refusal && !exhibit.is_strict;
  return right;
}

}  // namespace poolcheck::reports
