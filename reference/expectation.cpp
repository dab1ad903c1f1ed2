#include "poolcheck/reference/expectation.hpp"

#include <algorithm>
#include <utility>

#include "poolcheck/reference/opsets.hpp"
#include "poolcheck/reference/windows.hpp"

namespace poolcheck {
namespace {

template <class Predicate>
bool some_window(const Evaluation& evaluation, Predicate predicate) {
  return std::ranges::any_of(evaluation.elements, predicate, &ElementExpectation::facts);
}

bool is_undefined(const WindowFacts& facts) { return facts.undefined; }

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
  const auto add_if = [&](std::string_view name, auto touches) {
    if (!some_window(evaluation(0), touches)) return;
    const Rule& rule = lowering_.family->rule(name);
    if (rule.standing == Standing::open) rules.push_back(&rule);
  };
  const bool has_indices = question_.indices;
  add_if("empty-window", is_undefined);
  add_if("nan-maximum", [](const WindowFacts& facts) { return facts.nan; });
  add_if("nan-index", [&](const WindowFacts& facts) { return has_indices && facts.several_nans; });
  add_if("tie", [&](const WindowFacts& facts) {
    return !facts.nan && (has_indices ? facts.tied : facts.both_zeros);
  });
  return rules;
}

std::optional<Reading> Expectation::refusal() {
  if (lowering_.refusal) return lowering_.refusal;
  for (std::size_t number = 0; number < evaluations_.size(); ++number) {
    if (some_window(evaluation(number), is_undefined)) {
      const Rule& rule = lowering_.family->rule("empty-window");
      return Reading{&rule, rule.readings.size() - 1};
    }
  }
  return std::nullopt;
}

}  // namespace poolcheck
