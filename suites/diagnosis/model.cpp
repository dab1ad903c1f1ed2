#include "poolcheck/suites/diagnosis/model.hpp"

#include <algorithm>
#include <cmath>

#include "poolcheck/reference/geometry.hpp"
#include "poolcheck/reference/opsets.hpp"
#include "poolcheck/suites/acceptance.hpp"
#include "poolcheck/suites/diagnosis/rewriting.hpp"

namespace poolcheck {
namespace {

/// A model lists padding too, which the reference's limits leave out.
constexpr double kMostModelledWork = 1 << 28;
/// Past the taps of any generated window, which a misread dilation can multiply, only one tap of
/// padding is listed on each side.
constexpr double kMostListedTaps = 80'000;

double kernel_volume(const Plan& plan) {
  double taps = 1;
  for (const Axis& axis : plan.axes) taps *= static_cast<double>(axis.kernel);
  return taps;
}

/// How many taps of `span` lie before `position`.
std::int64_t taps_before(const Span& span, std::int64_t position) {
  return std::clamp<std::int64_t>(divide(position - span.first, span.step, Rounding::up), 0,
                                  span.count);
}

Span without_far_padding(const Span& span, const Axis& axis) {
  const std::int64_t skipped = std::max<std::int64_t>(taps_before(span, 0) - 1, 0);
  const std::int64_t end = std::min(taps_before(span, axis.input) + 1, span.count);
  return {span.first + (skipped * span.step), end - skipped, span.step};
}

Span span_of(const Axis& axis, std::int64_t window) {
  if (!axis.adaptive) return {(window * axis.stride) - axis.pad_begin, axis.kernel, axis.dilation};
  const std::int64_t first = divide(window * axis.input, axis.output, Rounding::down);
  return {first, divide((window + 1) * axis.input, axis.output, Rounding::up) - first};
}

void fill_tap(SeenTap& tap, const SeenWindow& window, const Shape& position) {
  using enum SeenTap::Place;
  const Plan& plan = window.plan;
  for (std::size_t i = 0; i < position.size(); ++i) {
    const Axis& axis = plan.axes[i];
    // A misread end pad can be negative. Only an average looks at it.
    const bool is_cut = axis.pad_end >= 0 || plan.reduction == Reduction::average;
    if (position[i] >= axis.input + (is_cut ? axis.pad_end : 0)) tap.place = overhang;
    if (tap.place == input && (position[i] < 0 || position[i] >= axis.input)) tap.place = padding;
  }
  tap.is_read = tap.place == input;
  if (!tap.is_read) return;
  tap.value = window.question.input.at(window.offset_of(position));
  if (!plan.indices) return;
  tap.index =
      (window.batch * plan.indices->batch_step) + (window.channel * plan.indices->channel_step);
  for (std::size_t i = 0; i < position.size(); ++i)
    tap.index += position[i] * plan.indices->axis_steps[i];
}

std::int64_t divisor_of(const SeenWindow& window) {
  using enum Divisor::Count;
  const Divisor& divisor = window.plan.divisor;
  if (divisor.count == fixed) return divisor.value;
  std::int64_t count = 1;
  for (std::size_t i = 0; i < window.spans.size(); ++i) {
    const Axis& axis = window.plan.axes[i];
    const Span& span = window.spans[i];
    const std::int64_t real = taps_before(span, axis.input) - taps_before(span, 0);
    const std::int64_t padded = taps_before(span, axis.input + axis.pad_end);
    count *= divisor.count == real_taps ? real : divisor.count == padded_taps ? padded : span.count;
  }
  return std::max<std::int64_t>(count, divisor.at_least_one ? 1 : 0);
}

Reduced reduce_seen(const SeenWindow& seen, Plan& plan, Accumulation accumulation) {
  // A window of no taps is the only way to a divisor of 0.
  plan.divisor = seen.divisor == 0 ? Divisor{Divisor::Count::all_taps}
                                   : Divisor{Divisor::Count::fixed, seen.divisor};
  Window window{};
  std::vector<Number> values;
  window.taps.reserve(seen.taps.size());
  values.reserve(seen.taps.size());
  for (const SeenTap& tap : seen.taps) {
    if (!tap.is_read) continue;
    window.taps.push_back({std::ssize(values), tap.index});
    values.push_back(tap.value);
  }
  return reduce_window(plan, std::move(values), window, accumulation);
}

}  // namespace

bool Model::takes(const Plan& plan) {
  const auto outputs = element_count(output_shape(plan));
  return outputs && !beyond_limits(plan) && kernel_volume(plan) < 0x1p60 &&
         std::min(kernel_volume(plan), kMostListedTaps) * static_cast<double>(*outputs) <=
             kMostModelledWork;
}

Model::Model(Meaning meaning) : shared_(std::make_shared<Shared>(Shared{std::move(meaning)})) {
  shared_->shape = output_shape(shared_->meaning.plan);
}

double Model::taps() const { return kernel_volume(meaning().plan); }

Model Model::with(const Cause& cause, int variant) const {
  Model more = *this;
  const std::pair hook(&cause, variant);
  more.hooks_.insert(std::ranges::upper_bound(more.hooks_, hook), hook);
  return more;
}

SeenWindow Model::window_of(std::int64_t element) const {
  const Plan& plan = meaning().plan;
  const Shape place = coordinates_of(element, shared_->shape);
  const std::size_t first = plan.has_batch_axis ? 1 : 0;
  const bool is_planar = plan.layout == Layout::planar;
  SeenWindow window{*meaning().question, plan, first == 1 ? place[0] : 0,
                    is_planar ? place[first] : place.back()};
  window.spans.reserve(plan.axes.size());
  for (std::size_t i = 0; i < plan.axes.size(); ++i) {
    const std::int64_t number = place[first + i + (is_planar ? 1 : 0)];
    Span& span = window.spans.emplace_back(span_of(plan.axes[i], number));
    for (const auto& [cause, variant] : hooks_) {
      if (cause->respan != nullptr) cause->respan(span, plan.axes[i], number, variant);
    }
    span.count = std::max<std::int64_t>(span.count, 0);
  }
  window.divisor = divisor_of(window);
  std::int64_t volume = 1;
  for (std::size_t i = 0; i < plan.axes.size(); ++i) {
    Span& span = window.spans[i];
    if (kernel_volume(plan) > kMostListedTaps) span = without_far_padding(span, plan.axes[i]);
    volume *= span.count;
  }
  window.taps.resize(volume);
  window.for_each_tap([&](SeenTap& tap, const Shape& at) { fill_tap(tap, window, at); });
  return window;
}

Model::Element Model::element_at(std::int64_t element) const {
  const bool is_moved =
      std::ranges::any_of(hooks_, [](const auto& hook) { return hook.first->respan; });
  if (!is_moved && std::exchange(shared_->listed_element, element) != element)
    shared_->listed.emplace(window_of(element));
  if (shared_->reducing.axes.empty()) {
    shared_->reducing = meaning().plan;
    shared_->reducing.type = meaning().working_type;
    shared_->reducing.reduction = meaning().reduction;
  }
  Element seen{is_moved ? window_of(element) : *shared_->listed};
  for (const auto& [cause, variant] : hooks_) {
    if (cause->read != nullptr) cause->read(seen.window, variant);
  }
  seen.reduced = reduce_seen(seen.window, shared_->reducing, meaning().accumulation);
  for (const auto& [cause, variant] : hooks_) {
    if (cause->write != nullptr) cause->write(seen.reduced, seen.window, variant);
  }
  return seen;
}

Shape Model::index_shape() const {
  Shape shape = shared_->shape;
  if (meaning().transposes_indices) std::reverse(shape.begin() + 2, shape.end());
  return shape;
}

std::int64_t Model::index_place(std::int64_t element) const {
  if (!meaning().transposes_indices) return element;
  Shape place = coordinates_of(element, shared_->shape);
  std::reverse(place.begin() + 2, place.end());
  const Shape shape = index_shape();
  std::int64_t offset = 0;
  for (std::size_t i = 0; i < shape.size(); ++i) offset = (offset * shape[i]) + place[i];
  return offset;
}

bool Model::has_form_of(const Outputs& outputs, Spot::Part part) const {
  const Plan& plan = meaning().plan;
  if (outputs.output.shape() != shared_->shape || outputs.output.type() != plan.type) return false;
  if (part < Spot::Part::index_form || !meaning().question->indices) return true;
  if (!plan.indices || !outputs.indices) return !plan.indices && !outputs.indices;
  return outputs.indices->shape() == index_shape() &&
         (!outputs.index_type_stated || outputs.indices->type() == plan.indices->type);
}

Prediction Model::prediction_at(const Outputs& outputs, Spot spot) const {
  if (!has_form_of(outputs, spot.part)) return {false, kNaN};
  const bool is_value = spot.part == Spot::Part::value;
  if (!is_value && (spot.part != Spot::Part::index || !outputs.indices)) return {true};

  const Plan& plan = meaning().plan;
  const Element seen = element_at(spot.element);
  const Reduced& reduced = seen.reduced;
  const Number given = is_value ? reduced.value : static_cast<Number>(reduced.index);
  const Number value = outputs.output.at(spot.element);
  const auto departs = [&](std::string_view name) {
    const Rule* rule = family_of(meaning().question->opset).find_rule(name);
    return rule != nullptr && rule->standing == Standing::open;
  };
  const auto holds_value = [&](const SeenTap& tap) {
    return tap.is_read && is_same_value(tap.value, value);
  };
  const bool is_start = value <= traits(plan.type).lowest;
  if (seen.window.picks_any_tap && (is_value || is_start))
    return {is_start || std::ranges::any_of(seen.window.taps, holds_value), given};
  // A kernel may have code of its own for a window with no element, which no cause then reaches.
  const bool is_passed_over = plan.reduction == Reduction::maximum && is_start &&
                              seen.window.count(SeenTap::Place::input) == 0;
  if (is_passed_over && departs("empty-window")) return {true, given};
  if (is_value) {
    // The bounds of a narrower type would hold any small error, but its values are few.
    const ElementType working = meaning().working_type;
    const bool is_held = traits(working).unit_roundoff <= traits(plan.type).unit_roundoff ||
                         value == traits(plan.type).highest ||
                         is_same_value(round_to(working, value), value);
    return {
        is_held && is_acceptable_value(plan, reduced.expectation, reduced.value, value, departs),
        given};
  }
  const Number index = outputs.indices->at(index_place(spot.element));
  const auto points_at_value = [&] {
    return std::ranges::any_of(seen.window.taps, [&](const SeenTap& tap) {
      const bool is_greatest = holds_value(tap) || (tap.is_read && tap.value == reduced.value);
      return is_greatest && (tap.index == SeenTap::kAnyIndex || tap.index == index);
    });
  };
  if (seen.window.picks_any_tap) return {points_at_value(), given};
  return {is_acceptable_index(reduced.expectation, value, index == given, points_at_value, departs),
          given};
}

Spot Model::first_difference(const Outputs& outputs,
                             const std::function<bool(Spot)>& is_right) const {
  using enum Spot::Part;
  constexpr std::int64_t kRightElements = 32;
  constexpr std::int64_t kWrongElements = 512;
  const std::int64_t size = outputs.output.size();
  // Steps are odd, so that they do not keep to one column or channel of a power of two.
  const auto is_sampled = [&](std::int64_t element, std::int64_t samples) {
    return element % ((size / samples) | 1) == 0 || element >= size - (samples / 8);
  };
  for (const Spot::Part part : {shape, value, index_form, index}) {
    const bool is_whole = part == shape || part == index_form;
    if (part == index && !meaning().plan.indices) break;
    std::int64_t wrong_ones = 0;
    for (Spot spot{part}; spot.element < (is_whole ? 1 : size); ++spot.element) {
      const bool is_checked = is_sampled(spot.element, kRightElements) ||
                              (!is_right(spot) && (++wrong_ones <= kWrongElements ||
                                                   is_sampled(spot.element, kWrongElements)));
      if (is_checked && !prediction_at(outputs, spot).is_allowed) return spot;
    }
  }
  return {end};
}

Outputs Model::predict() const {
  const Plan& plan = meaning().plan;
  Outputs outputs{Tensor(plan.type, shared_->shape)};
  if (plan.indices) outputs.indices = Tensor(plan.indices->type, index_shape());
  for (std::int64_t element = 0; element < outputs.output.size(); ++element) {
    const Element seen = element_at(element);
    Number value = seen.reduced.value;
    for (const SeenTap& tap : seen.window.taps) {
      if (seen.window.picks_any_tap && tap.is_read) value = std::fmin(value, tap.value);
    }
    outputs.output.set(element, fitted_to(plan.type, value));
    if (plan.indices) {
      outputs.indices->set(index_place(element),
                           std::clamp<Number>(seen.reduced.index, INT32_MIN, INT32_MAX));
    }
  }
  return outputs;
}

}  // namespace poolcheck
