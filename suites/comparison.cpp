#include "poolcheck/suites/comparison.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "poolcheck/core/elements.hpp"
#include "poolcheck/formats/case_json.hpp"
#include "poolcheck/reference/windows.hpp"
#include "poolcheck/suites/acceptance.hpp"

namespace poolcheck {
namespace {

class Comparer {
 public:
  Comparer(Expectation& expectation, std::size_t interpretation, const Outputs& actual,
           Readings readings)
      : input_(expectation.question().input),
        lowering_(expectation.lowering()),
        family_(*lowering_.family),
        plan_(lowering_.interpretations[interpretation].plan),
        evaluation_(expectation.evaluation(interpretation)),
        expected_(evaluation_.principal),
        actual_(actual),
        readings_(readings),
        departures_(lowering_.interpretations[interpretation].departures) {}

  Comparison run() {
    std::optional<Failure> failure = check_form();
    if (!failure && actual_.output != expected_.output) failure = check_values();
    if (!failure && expected_.indices) failure = check_indices();
    return {std::move(failure), std::move(departures_)};
  }

 private:
  std::optional<Failure> check_form() const {
    const auto differ = [](std::string_view what, std::string_view actual,
                           std::string_view expected) {
      return fmt::format("{} is {}, expected {}", what, actual, expected);
    };
    const Shape& shape = expected_.output.shape();
    if (actual_.output.shape() != shape) {
      return Failure{
          FailureKind::shape, lowering_.shape_rules,
          differ("the output's shape", to_string(actual_.output.shape()), to_string(shape))};
    }
    if (actual_.output.type() != plan_.type) {
      return Failure{FailureKind::type,
                     {&family_.rule("element-type")},
                     differ("the output's type", name(actual_.output.type()), name(plan_.type))};
    }
    if (!plan_.indices) return std::nullopt;
    if (!actual_.indices)
      return Failure{FailureKind::shape, {&family_.rule("outputs")}, "the indices are missing"};
    if (actual_.indices->shape() != shape) {
      return Failure{FailureKind::shape,
                     {&family_.rule("outputs")},
                     differ("the shape of the indices", to_string(actual_.indices->shape()),
                            to_string(shape))};
    }
    if (actual_.index_type_stated && actual_.indices->type() != plan_.indices->type) {
      return Failure{FailureKind::type,
                     {lowering_.index_rules.front()},
                     differ("the type of the indices", name(actual_.indices->type()),
                            name(plan_.indices->type))};
    }
    return std::nullopt;
  }

  /// The failure is named after the wrong element that the fewest special rules touch.
  template <class Accepts, class Rules, class Describe>
  std::optional<Failure> check_elements(FailureKind kind, Accepts accepts, Rules rules_of,
                                        Describe describe) {
    Failure failure{kind};
    std::int64_t plainest = 0;
    for (std::int64_t element = 0; element < expected_.output.size(); ++element) {
      if (accepts(element)) continue;
      failure.wrong_elements.push_back(element);
      RuleChain rules = rules_of(evaluation_.elements[element].facts);
      if (failure.rules.empty() || rules.size() < failure.rules.size()) {
        failure.rules = std::move(rules);
        plainest = element;
      }
    }
    if (failure.wrong_elements.empty()) return std::nullopt;
    failure.message = fmt::format("{}{} is {}", kind == FailureKind::value ? "output" : "indices",
                                  to_string(coordinates_of(plainest, expected_.output.shape())),
                                  describe(plainest));
    if (failure.wrong_elements.size() > 1) {
      failure.message += fmt::format(" ({} of {} elements are wrong)",
                                     failure.wrong_elements.size(), expected_.output.size());
    }
    return failure;
  }

  std::optional<Failure> check_values() {
    return check_elements(
        FailureKind::value, [&](std::int64_t element) { return accepts_value(element); },
        [&](const WindowFacts& facts) { return value_rules(facts); },
        [&](std::int64_t element) { return describe_value(element); });
  }

  std::optional<Failure> check_indices() {
    if (actual_.output == expected_.output && actual_.indices == expected_.indices)
      return std::nullopt;
    return check_elements(
        FailureKind::index, [&](std::int64_t element) { return accepts_index(element); },
        [&](const WindowFacts& facts) { return index_rules(facts); },
        [&](std::int64_t element) {
          return fmt::format("{}, expected {}",
                             element_text(actual_.indices->type(), actual_.indices->at(element)),
                             element_text(ElementType::i64, expected_.indices->at(element)));
        });
  }

  bool accepts_value(std::int64_t element) {
    return is_acceptable_value(
        plan_, evaluation_.elements[element], element_of(expected_.output, element),
        element_of(actual_.output, element), [&](std::string_view rule) { return departs(rule); });
  }

  /// The element's value is known to be acceptable.
  bool accepts_index(std::int64_t element) {
    const Number value = actual_.output.at(element);
    const Number index = actual_.indices->at(element);
    const auto points_at_value = [&] {
      if (!windows_) windows_.emplace(plan_);
      const Window& window = windows_->at(coordinates_of(element, expected_.output.shape()));
      return std::ranges::any_of(window.taps, [&](const Tap& tap) {
        return static_cast<Number>(tap.index) == index &&
               is_same_value(input_.at(tap.offset), value);
      });
    };
    return is_acceptable_index(evaluation_.elements[element], value,
                               index == expected_.indices->at(element), points_at_value,
                               [&](std::string_view rule) { return departs(rule); });
  }

  /// Whether the second reading of the rule is allowed. If so, notes that it was needed.
  bool departs(std::string_view rule) {
    const Reading reading{&family_.rule(rule), 1};
    if (readings_ == Readings::principal_only || reading.rule->standing != Standing::open)
      return false;
    if (std::ranges::find(departures_, reading) == departures_.end())
      departures_.push_back(reading);
    return true;
  }

  RuleChain value_rules(const WindowFacts& facts) const {
    const bool is_average = plan_.reduction == Reduction::average;
    RuleChain rules;
    const auto add_if = [&](bool applies, std::string_view rule) {
      if (applies) rules.push_back(&family_.rule(rule));
    };
    add_if(plan_.reduction == Reduction::maximum, "maximum");
    add_if(is_average, "average");
    add_if(plan_.reduction == Reduction::lp, "lp");
    add_if(facts.padded || facts.overhang, is_average ? "divisor" : "padding");
    rules.insert(rules.end(), lowering_.value_rules.begin(), lowering_.value_rules.end());
    if (facts.overhang && lowering_.overhang_rule != nullptr)
      rules.push_back(lowering_.overhang_rule);
    add_if(facts.extreme, "extreme-maximum");
    add_if(facts.non_finite, "non-finite-sum");
    add_if(facts.nan, "nan-maximum");
    add_if(facts.undefined, "empty-window");
    return rules;
  }

  RuleChain index_rules(const WindowFacts& facts) const {
    RuleChain rules = lowering_.index_rules;
    if (facts.extreme) rules.push_back(&family_.rule("extreme-maximum"));
    if (facts.nan) rules.push_back(&family_.rule("nan-index"));
    return rules;
  }

  std::string describe_value(std::int64_t element) const {
    const auto text = [&](Number value) { return element_text(plan_.type, value); };
    const ValueSet& values = evaluation_.elements[element].values;
    const Number actual = actual_.output.at(element);
    const Number expected = expected_.output.at(element);
    std::string description = fmt::format("{}, expected {}", text(actual), text(expected));
    // The bound is worth reading only where rounding might be suspected.
    if (values.low < values.high &&
        std::abs(actual - expected) < 1000 * (values.high - values.low)) {
      description += fmt::format("; rounding allows {} to {}", text(values.low), text(values.high));
    }
    return description;
  }

  const Tensor& input_;
  const Lowering& lowering_;
  const Family& family_;
  const Plan& plan_;
  const Evaluation& evaluation_;
  const Outputs& expected_;
  const Outputs& actual_;
  Readings readings_;
  std::vector<Reading> departures_;
  std::optional<Windows> windows_;
};

}  // namespace

Comparison compare(Expectation& expectation, std::size_t interpretation, const Outputs& outputs,
                   Readings readings) {
  Comparison comparison = Comparer(expectation, interpretation, outputs, readings).run();
  if (comparison.failure) comparison.failure->interpretation = interpretation;
  return comparison;
}

}  // namespace poolcheck
