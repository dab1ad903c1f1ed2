#include "poolcheck/trials/lawful/variants.hpp"

#include <algorithm>
#include <array>
#include <functional>
#include <string>
#include <utility>

#include "poolcheck/trials/lawful/styles.hpp"
#include "poolcheck/trials/runtime/arithmetic.hpp"

namespace poolcheck::trials {
namespace {

constexpr auto kMaximumStyles = [] {
  using enum MaximumStyle::Tie;
  return std::to_array<MaximumStyle>({{"first tie and NaN", first},
                                      {"last tie", last},
                                      {"random tie", random},
                                      {"NaN skipped", first, true},
                                      {"NaN skipped, last tie", last, true}});
}();

constexpr auto kAverageStyles = [] {
  using enum SumStyle::Order;
  using enum SumStyle::Scaling;
  return std::to_array<SumStyle>({{"forward sum"},
                                  {"reversed sum", reversed},
                                  {"pairwise sum", pairwise},
                                  {"lane-wise sum, reciprocal", lanes, reciprocal},
                                  {"separable sum", separable},
                                  {"divided after each axis", separable, each_axis},
                                  {"reciprocal after each axis", separable, each_axis_reciprocal},
                                  {"each term divided", forward, each_term},
                                  {"FMA with the reciprocal", forward, fused},
                                  {.name = "f64 accumulator", .in_f64 = true}});
}();

constexpr auto kNormStyles = [] {
  using enum SumStyle::Order;
  using enum SumStyle::Scaling;
  using Way = SumStyle::Power;
  return std::to_array<SumStyle>(
      {{"pow"},
       {"pow, separable, reciprocal", separable, reciprocal},
       {"exp and log", reversed, divide, Way::exp_log},
       {"repeated multiplication", pairwise, divide, Way::multiply},
       {"scaled by the maximum", forward, divide, Way::scaled_by_maximum},
       {"FMA of squares", lanes, fused},
       {.name = "pow in f64", .in_f64 = true}});
}();

/// An output element, and for a maximum the place of its tap in the window.
struct Element {
  Number value = 0;
  std::int64_t place = -1;
};

struct Variant {
  std::string_view name;
  /// For a window that has a value.
  std::function<Element(const Gathered&)> reduce;
};

std::vector<Variant> integer_averages(const Plan& plan) {
  const auto average = [&plan](bool wraps) {
    return [&plan, wraps](const Gathered& window) {
      WideInteger sum = 0;
      for (const Number value : window.values) sum += static_cast<std::int64_t>(value);
      if (wraps && plan.type == ElementType::i32) sum = static_cast<std::int32_t>(sum);
      if (wraps && plan.type == ElementType::i64) sum = static_cast<std::int64_t>(sum);
      return Element{static_cast<Number>(
          rounded_quotient(sum, window.counts.of(plan.divisor), plan.integer_rounding))};
    };
  };
  return {{"exact integer sum", average(false)}, {"wrapping integer sum", average(true)}};
}

std::vector<Variant> variants_of(const Plan& plan, bool may_skip_nan) {
  std::vector<Variant> variants;
  const auto add_sums = [&](const auto& styles) {
    for (const SumStyle& style : styles) {
      variants.push_back({style.name, [&plan, style](const Gathered& window) {
                            return Element{reduce_floats(plan, window, style)};
                          }});
    }
  };
  if (plan.reduction == Reduction::lp) {
    add_sums(kNormStyles);
  } else if (plan.reduction == Reduction::average) {
    if (!is_float(plan.type)) return integer_averages(plan);
    add_sums(kAverageStyles);
  } else {
    for (const MaximumStyle& style : kMaximumStyles) {
      if (style.skips_nan && !may_skip_nan) continue;
      variants.push_back({style.name, [&plan, style](const Gathered& window) {
                            const std::int64_t place = choose_maximum(window, style);
                            return Element{
                                place < 0 ? traits(plan.type).lowest : window.values[place], place};
                          }});
    }
  }
  return variants;
}

/// The variants take turns at the values that may stand for an undefined one.
Number stand_in(ElementType type, std::size_t variant) {
  const std::array values{Number{0}, traits(type).lowest, kNaN};
  return values[variant % (is_float(type) ? 3 : 2)];
}

std::int64_t numbered(const Plan& plan, std::int64_t plane, std::int64_t position) {
  std::int64_t index = (plane / plan.channels * plan.indices->batch_step) +
                       (plane % plan.channels * plan.indices->channel_step);
  for (std::size_t axis = plan.axes.size(); axis-- > 0;) {
    index += position % plan.axes[axis].input * plan.indices->axis_steps[axis];
    position /= plan.axes[axis].input;
  }
  return index;
}

}  // namespace

void add_styles(std::vector<Reply>& replies, const Plan& plan, const Tensor& input,
                bool may_skip_nan) {
  const std::vector<Variant> variants = variants_of(plan, may_skip_nan);
  Outputs blank{Tensor(plan.type, output_shape(plan))};
  if (plan.indices) blank.indices = Tensor(plan.indices->type, blank.output.shape());
  std::vector<Outputs> answers(variants.size(), blank);

  const WindowTable windows(plan, {});
  const std::int64_t planes = plan.batch * plan.channels;
  const auto offset = [&](std::int64_t plane, std::int64_t position, std::int64_t size) {
    if (plan.layout == Layout::planar) return (plane * size) + position;
    return (((plane / plan.channels * size) + position) * plan.channels) + (plane % plan.channels);
  };
  bool has_undefined = false;
  Positions taps;
  Gathered window;
  for (std::int64_t output = 0; output < windows.outputs(); ++output) {
    windows.list_taps(output, taps);
    window.counts = windows.counts(output);
    window.axes.clear();
    for (std::size_t axis = 0; axis < plan.axes.size(); ++axis)
      window.axes.push_back(windows.span(axis, output).taps);
    const bool is_undefined =
        plan.reduction == Reduction::maximum ? taps.empty() : window.counts.of(plan.divisor) == 0;
    has_undefined = has_undefined || is_undefined;

    for (std::int64_t plane = 0; plane < planes; ++plane, ++window.number) {
      window.values.clear();
      for (const std::int64_t tap : taps)
        window.values.push_back(input.at(offset(plane, tap, input.size() / planes)));
      const std::int64_t at = offset(plane, output, windows.outputs());
      for (std::size_t number = 0; number < variants.size(); ++number) {
        const auto [value, place] =
            is_undefined ? Element{stand_in(plan.type, number)} : variants[number].reduce(window);
        answers[number].output.set(at, value);
        if (plan.indices)
          answers[number].indices->set(at, place < 0 ? 0 : numbered(plan, plane, taps[place]));
      }
    }
  }
  for (std::size_t number = 0; number < variants.size(); ++number)
    add_reply(replies, std::string(variants[number].name), std::move(answers[number]));
  if (has_undefined) add_reply(replies, "empty window refused", Invalid{"a window is empty"});
}

}  // namespace poolcheck::trials
