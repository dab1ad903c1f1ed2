#include "poolcheck/suites/diagnosis/cause.hpp"

#include <algorithm>

#include "poolcheck/core/input_error.hpp"
#include "poolcheck/core/spelling.hpp"
#include "poolcheck/reference/geometry.hpp"
#include "poolcheck/suites/diagnosis/causes/causes.hpp"

namespace poolcheck {

std::int64_t Span::taps_before(std::int64_t position) const {
  return std::clamp<std::int64_t>(divide(position - first, step, Rounding::up), 0, count);
}

void SeenWindow::for_each_tap(const std::function<void(SeenTap&, const Shape&)>& visit) {
  Shape position;
  position.reserve(spans.size());
  std::int64_t volume = 1;
  for (const Span& span : spans) {
    position.push_back(span.first);
    volume *= span.count;
  }
  for (std::int64_t tap = 0; tap < volume; ++tap) {
    visit(taps[tap], position);
    for (std::size_t axis = spans.size(); axis-- > 0;) {
      const Span& span = spans[axis];
      position[axis] += span.step;
      if (position[axis] < span.first + (span.count * span.step)) break;
      position[axis] = span.first;
    }
  }
}

std::int64_t SeenWindow::offset_of(const Shape& position) const {
  const bool is_planar = plan.layout == Layout::planar;
  std::int64_t offset = is_planar ? (batch * plan.channels) + channel : batch;
  for (std::size_t axis = 0; axis < position.size(); ++axis)
    offset = (offset * plan.axes[axis].input) + position[axis];
  return is_planar ? offset : (offset * plan.channels) + channel;
}

std::int64_t SeenWindow::count(SeenTap::Place place) const {
  return std::ranges::count(taps, place, &SeenTap::place);
}

std::int64_t SeenWindow::counted_taps(std::size_t axis) const {
  const Span& span = spans[axis];
  const std::int64_t input = plan.axes[axis].input;
  switch (plan.divisor.count) {
    case Divisor::Count::real_taps: return span.taps_before(input) - span.taps_before(0);
    case Divisor::Count::padded_taps: return span.taps_before(input + plan.axes[axis].pad_end);
    default: return span.count;
  }
}

bool Cause::concerns(const Plan& plan) const {
  switch (scope) {
    case Scope::maximum: return plan.reduction == Reduction::maximum;
    case Scope::indices: return plan.indices.has_value();
    case Scope::sums: return plan.reduction != Reduction::maximum;
    case Scope::average: return plan.reduction == Reduction::average;
    case Scope::lp: return plan.reduction == Reduction::lp;
    case Scope::any: break;
  }
  return true;
}

const std::vector<Cause>& causes(int edition) {
  static const std::vector<std::vector<Cause>> kEditions = [] {
    std::vector<std::vector<Cause>> editions(kNewestEdition);
    for (const auto some :
         {attribute_causes, size_causes, window_causes, divisor_causes, maximum_causes,
          index_causes, lp_causes, precision_causes, trigger_causes}) {
      for (const Cause& cause : some()) {
        for (int number = cause.edition; number <= kNewestEdition; ++number) {
          Cause& copy = editions[number - 1].emplace_back(cause);
          const auto fewer = cause.fewer_variants.lower_bound(number);
          if (fewer != cause.fewer_variants.end()) copy.variants = fewer->second;
        }
      }
    }
    return editions;
  }();
  return kEditions.at(edition - 1);
}

Explanation together(const Explanation& left, const Explanation& right) {
  Explanation both;
  both.reserve(left.size() + right.size());
  std::ranges::set_union(left, right, std::back_inserter(both));
  return both;
}

const Cause& cause_named(std::string_view name, int edition) {
  std::vector<std::string> known;
  for (const Cause& cause : causes(edition)) {
    if (cause.name == name) return cause;
    known.push_back(cause.name);
  }
  throw InputError(unknown_name("cause", name, known));
}

}  // namespace poolcheck
