#include "poolcheck/suites/diagnosis/model.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>
#include <utility>

#include "poolcheck/reference/geometry.hpp"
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

Span without_far_padding(const Span& span, const Axis& axis) {
  const std::int64_t skipped = std::max<std::int64_t>(span.taps_before(0) - 1, 0);
  const std::int64_t end = std::min(span.taps_before(axis.input) + 1, span.count);
  return {span.first + (skipped * span.step), end - skipped, span.step};
}

Span span_of(const Axis& axis, std::int64_t window) {
  if (!axis.adaptive) return {(window * axis.stride) - axis.pad_begin, axis.kernel, axis.dilation};
  const std::int64_t first = divide(window * axis.input, axis.output, Rounding::down);
  return {first, divide((window + 1) * axis.input, axis.output, Rounding::up) - first};
}

SeenTap::Place place_of(std::int64_t position, const Axis& axis, Reduction reduction) {
  using enum SeenTap::Place;
  // A misread end pad can be negative. Only an average looks at it.
  const bool is_cut = axis.pad_end >= 0 || reduction == Reduction::average;
  if (position >= axis.input + (is_cut ? axis.pad_end : 0)) return overhang;
  return position < 0 || position >= axis.input ? padding : input;
}

/// Lists the taps that the spans give from the axis `number` on. The other arguments are what
/// the axes before it have come to.
// NOLINTNEXTLINE(misc-no-recursion): once for each axis
void list_taps(SeenWindow& window, std::size_t number, SeenTap::Place outer, std::int64_t offset,
               std::int64_t index) {
  const Plan& plan = window.plan;
  const Axis& axis = plan.axes[number];
  const Span& span = window.spans[number];
  const bool is_innermost = number + 1 == plan.axes.size();
  const std::int64_t index_step = plan.indices ? plan.indices->axis_steps[number] : 0;
  for (std::int64_t tap = 0; tap < span.count; ++tap) {
    const std::int64_t position = span.first + (tap * span.step);
    const SeenTap::Place place = std::max(outer, place_of(position, axis, plan.reduction));
    const std::int64_t real = place == SeenTap::Place::input ? position : 0;
    const std::int64_t own_offset = (offset * axis.input) + real;
    const std::int64_t own_index = index + (real * index_step);
    if (!is_innermost) {
      list_taps(window, number + 1, place, own_offset, own_index);
    } else if (place != SeenTap::Place::input) {
      window.taps.push_back({.place = place, .is_read = false});
    } else {
      const std::int64_t element = plan.layout == Layout::planar
                                       ? own_offset
                                       : (own_offset * plan.channels) + window.channel;
      window.taps.push_back(
          {window.question.input.at(element), plan.indices ? own_index : SeenTap::kAnyIndex});
    }
  }
}

std::int64_t divisor_of(const SeenWindow& window) {
  const Divisor& divisor = window.plan.divisor;
  if (divisor.count == Divisor::Count::fixed) return divisor.value;
  std::int64_t count = 1;
  for (std::size_t i = 0; i < window.spans.size(); ++i) count *= window.counted_taps(i);
  return std::max<std::int64_t>(count, divisor.at_least_one ? 1 : 0);
}

/// Both are of one case and plan. `to` keeps its memory.
void copy_window(const SeenWindow& from, SeenWindow& to) {
  // The binding stops compiling if a field is added.
  const auto& [question, plan, batch, channel, spans, taps, divisor, picks_any_tap] = from;
  std::tie(to.batch, to.channel, to.spans, to.taps, to.divisor, to.picks_any_tap) =
      std::tie(batch, channel, spans, taps, divisor, picks_any_tap);
}

Reduced reduce_seen(const SeenWindow& seen, Plan& plan, Accumulation accumulation) {
  // A window of no taps is the only way to a divisor of 0.
  plan.divisor = seen.divisor == 0 ? Divisor{Divisor::Count::all_taps}
                                   : Divisor{Divisor::Count::fixed, seen.divisor};
  thread_local Window window{};
  thread_local std::vector<Number> values;
  window.taps.clear();
  values.clear();
  for (const SeenTap& tap : seen.taps) {
    if (!tap.is_read) continue;
    window.taps.push_back({std::ssize(values), tap.index});
    values.push_back(tap.value);
  }
  return reduce_in_place(plan, values, window, accumulation);
}

/// About `count` of `size` elements, and the last few.
class Spread {
 public:
  // The step is odd, so that it does not keep to one column or channel of a power of two.
  Spread(std::int64_t size, std::int64_t count)
      : step_((size / count) | 1), tail_(size - (count / 8)) {}

  bool holds(std::int64_t element) const { return element >= tail_ || element % step_ == 0; }

 private:
  std::int64_t step_;
  std::int64_t tail_;
};

}  // namespace

bool Model::takes(const Plan& plan) {
  const auto outputs = element_count(output_shape(plan));
  return outputs && !beyond_limits(plan) && kernel_volume(plan) < 0x1p60 &&
         std::min(kernel_volume(plan), kMostListedTaps) * static_cast<double>(*outputs) <=
             kMostModelledWork;
}

Model::Shared::Shared(Meaning own) : meaning(std::move(own)), shape(output_shape(meaning.plan)) {}

Model::Model(Meaning meaning) : shared_(std::make_shared<Shared>(std::move(meaning))) {}

double Model::taps() const { return kernel_volume(meaning().plan); }

Model Model::with(const Cause& cause, int variant) const {
  Model more = *this;
  more.hooks_.at(more.hook_count_++) = {&cause, variant};
  for (std::size_t at = hook_count_; at > 0 && more.hooks_[at] < more.hooks_[at - 1]; --at)
    std::swap(more.hooks_[at], more.hooks_[at - 1]);
  return more;
}

SeenWindow Model::window_of(std::int64_t element) const {
  SeenWindow window{*meaning().question, meaning().plan};
  list(element, window);
  return window;
}

void Model::list(std::int64_t element, SeenWindow& window) const {
  const Plan& plan = meaning().plan;
  const auto take_coordinate = [&](std::int64_t size) {
    return std::exchange(element, element / size) % size;
  };
  const bool is_planar = plan.layout == Layout::planar;
  if (!is_planar) window.channel = take_coordinate(plan.channels);
  window.spans.resize(plan.axes.size());
  for (std::size_t i = plan.axes.size(); i-- > 0;) {
    const std::int64_t number = take_coordinate(plan.axes[i].output);
    Span& span = window.spans[i] = span_of(plan.axes[i], number);
    for (const auto& [cause, variant] : hooks()) {
      if (cause->respan != nullptr) cause->respan(span, plan.axes[i], number, variant);
    }
    span.count = std::max<std::int64_t>(span.count, 0);
  }
  if (is_planar) window.channel = take_coordinate(plan.channels);
  window.batch = element;
  window.divisor = divisor_of(window);
  window.picks_any_tap = false;

  const bool is_abridged = kernel_volume(plan) > kMostListedTaps;
  std::int64_t volume = 1;
  for (std::size_t i = 0; i < plan.axes.size(); ++i) {
    if (is_abridged) window.spans[i] = without_far_padding(window.spans[i], plan.axes[i]);
    volume *= window.spans[i].count;
  }
  window.taps.clear();
  if (volume == 0) return;
  window.taps.reserve(volume);
  const std::int64_t index = plan.indices ? (window.batch * plan.indices->batch_step) +
                                                (window.channel * plan.indices->channel_step)
                                          : 0;
  list_taps(window, 0, SeenTap::Place::input,
            is_planar ? (window.batch * plan.channels) + window.channel : window.batch, index);
}

Model::Element Model::element_at(std::int64_t element) const {
  Shared& shared = *shared_;
  const auto has_hook = [&](auto kind) {
    return std::ranges::any_of(hooks(), [&](const auto& hook) { return hook.first->*kind; });
  };
  SeenWindow* window = &shared.changed;
  if (has_hook(&Cause::respan)) {
    list(element, shared.changed);
  } else {
    if (std::exchange(shared.listed_element, element) != element) list(element, shared.listed);
    if (has_hook(&Cause::read)) {
      copy_window(shared.listed, shared.changed);
    } else {
      window = &shared.listed;
    }
  }
  for (const auto& [cause, variant] : hooks()) {
    if (cause->read != nullptr) cause->read(*window, variant);
  }
  if (shared.reducing.axes.empty()) {
    shared.reducing = meaning().plan;
    shared.reducing.type = meaning().working_type;
    shared.reducing.reduction = meaning().reduction;
  }
  Element seen{*window, reduce_seen(*window, shared.reducing, meaning().accumulation)};
  for (const auto& [cause, variant] : hooks()) {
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
  const bool is_element =
      spot.part == Spot::Part::value || (spot.part == Spot::Part::index && outputs.indices);
  return is_element ? element_prediction(outputs, spot) : Prediction{true};
}

Prediction Model::element_prediction(const Outputs& outputs, Spot spot) const {
  const bool is_value = spot.part == Spot::Part::value;
  const Plan& plan = meaning().plan;
  const Element seen = element_at(spot.element);
  const Reduced& reduced = seen.reduced;
  const Number given = is_value ? reduced.value : static_cast<Number>(reduced.index);
  const Number value = outputs.output.at(spot.element);
  const auto departs = [&](std::string_view name) {
    const Rule* rule = shared_->family.find_rule(name);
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
  const auto first_in = [&](Spot::Part part) -> std::optional<Spot> {
    const Spread right_ones(outputs.output.size(), kRightElements);
    const Spread later_ones(outputs.output.size(), kWrongElements);
    std::int64_t wrong_ones = 0;
    for (Spot spot{part}; spot.element < outputs.output.size(); ++spot.element) {
      const bool is_checked =
          right_ones.holds(spot.element) ||
          (!is_right(spot) && (++wrong_ones <= kWrongElements || later_ones.holds(spot.element)));
      if (is_checked && !element_prediction(outputs, spot).is_allowed) return spot;
    }
    return std::nullopt;
  };
  if (!has_form_of(outputs, shape)) return {shape};
  if (const std::optional<Spot> spot = first_in(value)) return *spot;
  if (!has_form_of(outputs, index_form)) return {index_form};
  if (!meaning().plan.indices || !outputs.indices) return {end};
  return first_in(index).value_or(Spot{end});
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
