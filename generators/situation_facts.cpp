#include "poolcheck/generators/situation_facts.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <limits>
#include <tuple>

#include "poolcheck/core/elements.hpp"
#include "poolcheck/generators/outline.hpp"
#include "poolcheck/reference/geometry.hpp"
#include "poolcheck/reference/opsets.hpp"

namespace poolcheck {
namespace {

auto window_of(const Axis& axis) {
  return std::tie(axis.kernel, axis.stride, axis.dilation, axis.pad_begin, axis.pad_end);
}

void note_axis(SituationFacts& facts, const Axis& axis) {
  facts.plane *= axis.input;
  facts.windows *= axis.output;
  facts.taps *= axis.kernel;
  for (const auto field : {&Axis::input, &Axis::output, &Axis::kernel, &Axis::stride,
                           &Axis::dilation, &Axis::pad_begin, &Axis::pad_end}) {
    facts.most.*field = std::max(facts.most.*field, axis.*field);
  }
  facts.inexact_size |= (axis.adaptive ? axis.input * std::max<std::int64_t>(axis.output, 1)
                                       : axis.input) > kExactInFloat;
  if (axis.adaptive) {
    facts.upsamples |= axis.output > axis.input;
    facts.uneven_windows |= axis.output > 0 && axis.input % axis.output != 0;
    return;
  }
  const std::int64_t reach = extent(axis);
  facts.uneven_pads |= axis.pad_begin != axis.pad_end;
  facts.wide_pad |= std::max(axis.pad_begin, axis.pad_end) >= axis.kernel;
  facts.negative_same |= facts.modes.is_same() && axis.output > 0 && same_padding(axis) < 0;
  facts.late_window |= late_windows(axis) > 0;
  facts.dilation |= reach > axis.kernel;
  facts.oversized |= room(axis) < 0;
  facts.overlap |= axis.output > 1 && axis.stride < reach;
  facts.skips |= axis.output > 1 && axis.stride > reach;
  facts.leftover |=
      axis.output > 0 && ((axis.output - 1) * axis.stride) + reach - axis.pad_begin < axis.input;
  facts.unequal_axes |= window_of(axis) != window_of(facts.plan.axes.front());
}

void note_plan(SituationFacts& facts, const Lowering& lowering) {
  const std::vector<Axis>& axes = facts.plan.axes;
  for (const Axis& axis : axes) {
    note_axis(facts, axis);
    if (&axis != &axes.back())
      facts.most_outer_windows = std::max(facts.most_outer_windows, axis.output);
  }
  const Axis& first = axes.front();
  const auto is_like_first = [&](const Axis& axis) {
    return axis.kernel == first.kernel && axis.stride == first.stride && axis.dilation == 1;
  };
  if (std::ranges::all_of(axes, is_like_first)) {
    facts.square_kernel = first.kernel;
    facts.square_stride = first.stride;
  }
  for (const Rule* rule : lowering.shape_rules)
    facts.late_window |= rule->id.ends_with("late-window");
  for (const Interpretation& reading : lowering.interpretations)
    facts.infinite_p |= std::isinf(reading.plan.p);
}

template <class Element, class Visit>
void for_each_element(const Tensor& tensor, const Visit& visit) {
  const std::span<const std::byte> bytes = tensor.bytes();
  for (std::size_t offset = 0; offset < bytes.size(); offset += sizeof(Element)) {
    Element element;
    std::memcpy(&element, &bytes[offset], sizeof element);
    visit(element);
  }
}

/// On the bits, as that is many times faster than through Number, and the same for all four types.
template <class Bits, unsigned FractionBits>
void note_floats(SituationFacts& facts, const Tensor& tensor) {
  constexpr Bits kMagnitude = std::numeric_limits<Bits>::max() / 2;
  constexpr Bits kSmallestNormal = Bits{1} << FractionBits;
  constexpr Bits kInfinite = kMagnitude - (kSmallestNormal - 1);
  bool nan = false;
  bool infinity = false;
  bool subnormal = false;
  bool range_end = false;
  bool negative = false;
  for_each_element<Bits>(tensor, [&](Bits bits) {
    const auto magnitude = static_cast<Bits>(bits & kMagnitude);
    nan |= magnitude > kInfinite;
    infinity |= magnitude == kInfinite;
    subnormal |= static_cast<Bits>(magnitude - 1) < kSmallestNormal - 1;
    range_end |= magnitude == kInfinite - 1;
    negative |= static_cast<Bits>(bits - kMagnitude - 2) < kInfinite;
  });
  std::tie(facts.nan, facts.infinity, facts.subnormal, facts.range_end, facts.negative) =
      std::tuple(nan, infinity, subnormal, range_end, negative);
}

template <class Integer>
void note_integers(SituationFacts& facts, const Tensor& tensor) {
  using Limits = std::numeric_limits<Integer>;
  Integer least = 1;
  Integer greatest = 1;
  for_each_element<Integer>(tensor, [&](Integer value) {
    least = std::min(least, value);
    greatest = std::max(greatest, value);
  });
  facts.range_end = least == Limits::min() || greatest == Limits::max();
  if constexpr (Limits::is_signed) facts.negative = least < 0;
}

bool has_value_beyond_f32(const Tensor& tensor) {
  bool found = false;
  const auto note = [&](auto value) {
    const auto exact = static_cast<Number>(value);
    found = found || (!std::isnan(exact) && static_cast<float>(value) != exact);
  };
  if (tensor.type() == ElementType::f64) for_each_element<double>(tensor, note);
  if (tensor.type() == ElementType::i32) for_each_element<std::int32_t>(tensor, note);
  if (tensor.type() == ElementType::i64) for_each_element<std::int64_t>(tensor, note);
  return found;
}

void note_values(SituationFacts& facts, const Tensor& input) {
  facts.beyond_f32 = has_value_beyond_f32(input);
  switch (input.type()) {
    case ElementType::f64: return note_floats<std::uint64_t, 52>(facts, input);
    case ElementType::f32: return note_floats<std::uint32_t, 23>(facts, input);
    case ElementType::f16: return note_floats<std::uint16_t, 10>(facts, input);
    case ElementType::bf16: return note_floats<std::uint16_t, 7>(facts, input);
    case ElementType::i8: return note_integers<std::int8_t>(facts, input);
    case ElementType::u8: return note_integers<std::uint8_t>(facts, input);
    case ElementType::i32: return note_integers<std::int32_t>(facts, input);
    case ElementType::i64: return note_integers<std::int64_t>(facts, input);
  }
}

bool has_large_sum(const SituationFacts& facts, const Tensor& output) {
  const Plan& plan = facts.plan;
  const bool is_half = plan.type == ElementType::f16;
  if (plan.reduction != Reduction::average || (!is_half && traits(plan.type).bytes > 1))
    return false;
  const std::int64_t taps = plan.axes.front().adaptive
                                ? facts.plane / std::max<std::int64_t>(facts.windows, 1)
                                : facts.taps;
  const Number limit = is_half ? traits(plan.type).highest : INT16_MAX;
  for (std::int64_t element = 0; element < output.size(); ++element) {
    const Number sum = std::abs(element_of(output, element)) * static_cast<Number>(taps);
    if (sum > limit && std::isfinite(sum)) return true;
  }
  return false;
}

void note_windows(SituationFacts& facts, const Evaluation& evaluation) {
  const bool is_maximum = facts.plan.reduction == Reduction::maximum;
  const Number least = is_float(facts.plan.type) ? -kInfinity : traits(facts.plan.type).lowest;
  for (const ElementExpectation& element : evaluation.elements) {
    facts.padded |= element.facts.padded;
    facts.overhang |= element.facts.overhang;
    facts.undefined |= element.facts.undefined;
    if (!is_maximum) continue;
    facts.tied |= element.facts.tied;
    facts.both_zeros |= element.facts.both_zeros;
    facts.least_maximum |= element.alternative == least;
    facts.negative_maximum |= element.alternative < 0;
  }
  facts.large_sum = has_large_sum(facts, evaluation.principal.output);
}

}  // namespace

SituationFacts::SituationFacts(Expectation& expectation, Situation::Needs needs)
    : question(expectation.question()),
      version(operator_of(question.opset, question.op)),
      plan(expectation.lowering().plan()),
      modes(modes_of(question.attributes, version)) {
  note_plan(*this, expectation.lowering());
  if (needs >= Situation::Needs::values) note_values(*this, question.input);
  if (needs >= Situation::Needs::windows) note_windows(*this, expectation.evaluation(0));
}

bool SituationFacts::leaves_out(std::string_view attribute) const {
  if (!version.has(attribute)) return false;
  const auto given = question.attributes.find(attribute);
  return given == question.attributes.end() || given->second.items.empty();
}

}  // namespace poolcheck
