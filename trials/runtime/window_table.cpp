#include "poolcheck/trials/runtime/window_table.hpp"

#include <algorithm>
#include <cmath>

#include "poolcheck/trials/runtime/arithmetic.hpp"

namespace poolcheck::trials {
namespace {

Span adaptive_span(const Axis& axis, std::int64_t output, const Slips& slips) {
  std::int64_t first = output * axis.input / axis.output;
  std::int64_t end = ceil_div((output + 1) * axis.input, axis.output);
  if (slips.has("adaptive-end-rounded-down")) end = (output + 1) * axis.input / axis.output;
  if (slips.has("adaptive-fixed-kernel")) end = first + ceil_div(axis.input, axis.output);
  if (slips.has("adaptive-float-scale")) {
    const float scale = static_cast<float>(axis.input) / static_cast<float>(axis.output);
    first = static_cast<std::int64_t>(static_cast<float>(output) * scale);
    end = static_cast<std::int64_t>(std::ceil(static_cast<float>(output + 1) * scale));
  }
  const std::int64_t length = std::max<std::int64_t>(std::min(end, axis.input) - first, 1);
  return {first, first, {length, length, length}};
}

Span sliding_span(const Plan& plan, const Axis& axis, std::int64_t output, const Slips& slips) {
  std::int64_t start = (output * axis.stride) - axis.pad_begin;
  if (slips.has("overhang-shifted-back"))
    start = std::max(std::min(start, axis.input + axis.pad_end - reach(axis)), -axis.pad_begin);
  const auto taps_before = [&](std::int64_t position) {
    return std::clamp<std::int64_t>(ceil_div(position - start, axis.dilation), 0, axis.kernel);
  };
  Span span{start, start + (taps_before(0) * axis.dilation)};
  span.taps = {taps_before(axis.input) - taps_before(0), taps_before(axis.input + axis.pad_end),
               axis.kernel};
  if (slips.has("dilated-start-clamped") && start < 0) {
    span.first = 0;
    const std::int64_t end = std::clamp<std::int64_t>(start + reach(axis), 0, axis.input);
    span.taps.real = ceil_div(end, axis.dilation);
  }
  if (plan.reduction != Reduction::average) return span;
  if (slips.has("divisor-counts-overhang")) span.taps.padded = axis.kernel;
  if (slips.has("divisor-counts-gaps"))
    span.taps.padded = std::clamp<std::int64_t>(axis.input + axis.pad_end - start, 0, reach(axis));
  if (slips.has("divisor-end-pad-of-last-axis"))
    span.taps.padded = taps_before(axis.input + plan.axes.back().pad_end);
  return span;
}

}  // namespace

std::int64_t TapCounts::of(const Divisor& divisor) const {
  if (divisor.count == Divisor::Count::fixed) return divisor.value;
  if (divisor.count == Divisor::Count::all_taps) return all;
  const std::int64_t count = divisor.count == Divisor::Count::real_taps ? real : padded;
  return count == 0 && divisor.at_least_one ? 1 : count;
}

WindowTable::WindowTable(const Plan& plan, const Slips& slips)
    : plan_(plan),
      spans_(plan.axes.size()),
      input_steps_(plan.axes.size()),
      output_steps_(plan.axes.size()) {
  std::int64_t inputs = 1;
  std::int64_t outputs = 1;
  for (std::size_t i = plan.axes.size(); i-- > 0;) {
    const Axis& axis = plan.axes[i];
    input_steps_[i] = inputs;
    output_steps_[i] = outputs;
    inputs *= axis.input;
    outputs *= axis.output;
    for (std::int64_t output = 0; output < axis.output; ++output) {
      spans_[i].push_back(axis.adaptive ? adaptive_span(axis, output, slips)
                                        : sliding_span(plan, axis, output, slips));
    }
  }
  if (slips.has("depth-step-square") && spans_.size() == 3)
    input_steps_[0] = input_steps_[1] * input_steps_[1];

  counts_.resize(outputs);
  for (std::int64_t output = 0; output < outputs; ++output) {
    TapCounts& total = counts_[output];
    for (std::size_t axis = 0; axis < spans_.size(); ++axis) {
      const TapCounts& along = span(axis, output).taps;
      total = {total.real * along.real, total.padded * along.padded, total.all * along.all};
    }
  }
  if (slips.has("fourth-axis-one-tap") && spans_.size() == 4) {
    for (Span& outer : spans_[0]) outer.taps.real = std::min<std::int64_t>(outer.taps.real, 1);
  }
}

const Span& WindowTable::span(std::size_t axis, std::int64_t output) const {
  return spans_[axis][output / output_steps_[axis] % plan_.axes[axis].output];
}

void WindowTable::list(std::size_t axes, std::int64_t output, Positions& into) const {
  into.assign(1, 0);
  for (std::size_t axis = axes; axis-- > 0;) {
    const Span& along = span(axis, output);
    const std::int64_t inner = std::ssize(into);
    into.resize(inner * along.taps.real);
    // Backwards, so that the block being copied is overwritten last.
    for (std::int64_t tap = along.taps.real; tap-- > 0;) {
      const std::int64_t position = along.first + (tap * plan_.axes[axis].dilation);
      for (std::int64_t i = 0; i < inner; ++i)
        into[(tap * inner) + i] = into[i] + (position * input_steps_[axis]);
    }
  }
}

}  // namespace poolcheck::trials
