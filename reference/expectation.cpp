#include "poolcheck/reference/expectation.hpp"

#include <algorithm>
#include <utility>

#include "poolcheck/reference/opsets.hpp"
#include "poolcheck/reference/windows.hpp"

namespace poolcheck {
namespace {

bool has_undefined_window(const Evaluation& evaluation) {
  return std::ranges::any_of(evaluation.elements, &WindowFacts::undefined,
                             &ElementExpectation::facts);
}

}  // namespace

Expectation::Expectation(const Case& question, Accumulation accumulation)
    : question_(question),
      accumulation_(accumulation),
      lowering_(lower(question)),
      evaluations_(lowering_.interpretations.size()) {
  for (const Interpretation& interpretation : lowering_.interpretations) {
    if (!too_large_) too_large_ = beyond_limits(interpretation.plan);
  }
}

const Evaluation& Expectation::evaluation(std::size_t number) {
  std::optional<Evaluation>& evaluated = evaluations_.at(number);
  if (!evaluated)
    evaluated = evaluate(lowering_.interpretations[number].plan, question_.input, accumulation_);
  return *evaluated;
}

Answer Expectation::principal() {
  if (lowering_.violation) return Invalid{lowering_.violation->why};
  if (auto why = beyond_limits(lowering_.plan())) return Unsupported{std::move(*why)};
  return evaluation(0).principal;
}

std::vector<const Rule*> Expectation::open_rules() {
  std::vector<const Rule*> rules = lowering_.open_rules;
  if (lowering_.violation || beyond_limits(lowering_.plan())) return rules;
  const bool has_indices = question_.indices;
  bool undefined = false;
  bool nan = false;
  bool several_nans = false;
  bool tie = false;
  for (const ElementExpectation& element : evaluation(0).elements) {
    const WindowFacts& facts = element.facts;
    undefined |= facts.undefined;
    nan |= facts.nan;
    several_nans |= facts.several_nans;
    tie |= !facts.nan && (has_indices ? facts.tied : facts.both_zeros);
  }
  const auto add_if = [&](bool touches, std::string_view name) {
    if (!touches) return;
    const Rule& rule = lowering_.family->rule(name);
    if (rule.standing == Standing::open) rules.push_back(&rule);
  };
  add_if(undefined, "empty-window");
  add_if(nan, "nan-maximum");
  add_if(has_indices && several_nans, "nan-index");
  add_if(tie, "tie");
  return rules;
}

std::optional<Reading> Expectation::refusal() {
  if (lowering_.refusal) return lowering_.refusal;
  for (std::size_t number = 0; number < evaluations_.size(); ++number) {
    if (has_undefined_window(evaluation(number))) {
      const Rule& rule = lowering_.family->rule("empty-window");
      return Reading{&rule, rule.readings.size() - 1};
    }
  }
  return std::nullopt;
}

}  // namespace poolcheck
