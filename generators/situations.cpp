#include "poolcheck/generators/situations.hpp"

#include <algorithm>
#include <cmath>

#include "poolcheck/core/input_error.hpp"
#include "poolcheck/core/spelling.hpp"
#include "poolcheck/reference/geometry.hpp"

namespace poolcheck {
namespace {

const Plan& plan_of(const Expectation& expectation) { return expectation.lowering().plan(); }

template <auto Predicate>
bool in_plan(Expectation& expectation) {
  return Predicate(plan_of(expectation));
}

template <auto Predicate>
bool on_some_axis(Expectation& expectation) {
  return std::ranges::any_of(plan_of(expectation).axes, Predicate);
}

template <auto Predicate>
bool in_some_window(Expectation& expectation) {
  return std::ranges::any_of(expectation.evaluation(0).elements, Predicate,
                             &ElementExpectation::facts);
}

template <auto Predicate>
bool in_some_value(Expectation& expectation) {
  const Tensor& input = expectation.question().input;
  return std::ranges::any_of(input.values(),
                             [&](Number value) { return Predicate(value, traits(input.type())); });
}

template <std::int64_t Axis::* Size>
std::int64_t volume(const Plan& plan) {
  std::int64_t product = 1;
  for (const Axis& axis : plan.axes) product *= axis.*Size;
  return product;
}

bool is_uneven(const Axis& axis) { return axis.pad_begin != axis.pad_end; }
bool is_oversized(const Axis& axis) { return !axis.adaptive && room(axis) < 0; }
bool skips_input(const Axis& axis) { return axis.output > 1 && axis.stride > extent(axis); }
bool upsamples(const Axis& axis) { return axis.adaptive && axis.output > axis.input; }
bool is_empty(const Plan& plan) { return element_count(output_shape(plan)) == 0; }
bool has_indices(const Plan& plan) { return plan.indices.has_value(); }
bool is_unbatched(const Plan& plan) { return !plan.has_batch_axis; }
bool has_batch(const Plan& plan) { return plan.batch > 1; }
bool has_many_channels(const Plan& plan) { return plan.channels > 16; }
bool has_wide_rows(const Plan& plan) { return plan.axes.back().output > 16; }
bool has_large_planes(const Plan& plan) { return volume<&Axis::input>(plan) > 127; }
bool has_large_windows(const Plan& plan) { return volume<&Axis::kernel>(plan) > 255; }
bool has_one_window(const Plan& plan) { return volume<&Axis::output>(plan) == 1; }
bool negates_sum(const Plan& plan) {
  return plan.divisor.count == Divisor::Count::fixed && plan.divisor.value == -1;
}

bool is_nan(Number value, const ElementTraits& /*type*/) { return std::isnan(value); }
bool is_infinite(Number value, const ElementTraits& /*type*/) { return std::isinf(value); }
bool is_subnormal(Number value, const ElementTraits& type) {
  return value != 0 && std::abs(value) < type.smallest_normal;
}
bool ends_range(Number value, const ElementTraits& type) {
  return value == type.lowest || value == type.highest;
}

bool has_late_window(Expectation& expectation) {
  const RuleChain& rules = expectation.lowering().shape_rules;
  return on_some_axis<late_windows>(expectation) ||
         std::ranges::any_of(rules,
                             [](const Rule* rule) { return rule->id.ends_with("late-window"); });
}

bool has_least_maximum(Expectation& expectation) {
  const Number least =
      is_float(plan_of(expectation).type) ? -kInfinity : traits(plan_of(expectation).type).lowest;
  return plan_of(expectation).reduction == Reduction::maximum &&
         std::ranges::count(expectation.evaluation(0).elements, least,
                            &ElementExpectation::alternative) > 0;
}

bool has_infinite_p(Expectation& expectation) {
  return std::ranges::any_of(
      expectation.lowering().interpretations,
      [](const Interpretation& reading) { return std::isinf(reading.plan.p); });
}

}  // namespace

const std::vector<Situation>& situations() {
  static const std::vector<Situation> kSituations{
      {"padding", "a window has a tap on padding", in_some_window<&WindowFacts::padded>},
      {"uneven-pads", "the two pads of an axis differ", on_some_axis<is_uneven>},
      {"dilation", "a window has gaps between its taps", in_plan<has_dilation>},
      {"overhang", "a window has a tap past the end pad", in_some_window<&WindowFacts::overhang>},
      {"late-window", "a window starts past the input, or is dropped for that", has_late_window},
      {"empty-window", "a maximum of no element, or a divisor of 0",
       in_some_window<&WindowFacts::undefined>},
      {"oversized-window", "a window is longer than the padded input", on_some_axis<is_oversized>},
      {"skipped-input", "the stride is longer than the window", on_some_axis<skips_input>},
      {"upsampling", "an adaptive output is longer than its input", on_some_axis<upsamples>},
      {"one-window", "each plane has a single window", in_plan<has_one_window>},
      {"empty-output", "the output has no element", in_plan<is_empty>},
      {"indices", "indices are asked for", in_plan<has_indices>},
      {"unbatched", "the input has no batch axis", in_plan<is_unbatched>},
      {"several-batches", "N is above 1", in_plan<has_batch>},
      {"many-channels", "C is above 16", in_plan<has_many_channels>},
      {"wide-rows", "the last axis has more than 16 windows", in_plan<has_wide_rows>},
      {"large-plane", "a plane has more than 127 elements", in_plan<has_large_planes>},
      {"large-window", "a window has more than 255 taps", in_plan<has_large_windows>},
      {"divisor-minus-one", "the divisor is fixed at -1", in_plan<negates_sum>},
      {"infinite-p", "an Lp pool has p = inf", has_infinite_p},
      {"tie", "several elements of a window are greatest", in_some_window<&WindowFacts::tied>},
      {"least-maximum", "a maximum is -inf or the lowest integer", has_least_maximum},
      {"nan", "the input has a NaN", in_some_value<is_nan>},
      {"infinity", "the input has an infinity", in_some_value<is_infinite>},
      {"subnormal", "the input has a subnormal", in_some_value<is_subnormal>},
      {"range-end", "the input has the lowest or highest finite value of its type",
       in_some_value<ends_range>}};
  return kSituations;
}

const Situation& situation_named(std::string_view name) {
  std::vector<std::string> known;
  for (const Situation& situation : situations()) {
    if (situation.name == name) return situation;
    known.emplace_back(situation.name);
  }
  throw InputError(unknown_name("situation", name, known));
}

SituationSet situations_of(Expectation& expectation) {
  SituationSet found;
  for (std::size_t number = 0; number < situations().size(); ++number)
    found[number] = occurs_in(situations()[number], expectation);
  return found;
}

bool occurs_in(const Situation& situation, Expectation& expectation) {
  return !expectation.lowering().violation && !expectation.too_large() &&
         situation.occurs(expectation);
}

}  // namespace poolcheck
