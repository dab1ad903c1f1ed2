#include "poolcheck/reports/page/geometry.hpp"

#include <algorithm>
#include <cmath>
#include <string_view>
#include <utility>

#include "poolcheck/core/input_error.hpp"
#include "poolcheck/reference/expectation.hpp"
#include "poolcheck/reference/geometry.hpp"
#include "poolcheck/reference/lowerer.hpp"
#include "poolcheck/reference/windows.hpp"

namespace poolcheck::reports {
namespace {

constexpr std::int64_t kMostSurplusWindows = 4;

/// Of one shape. Not bit for bit, since results.json keeps neither the sign nor the payload of a
/// NaN.
bool has_same_values(const Tensor& a, const Tensor& b) {
  for (std::int64_t i = 0; i < a.size(); ++i) {
    if (a.at(i) != b.at(i) && !(std::isnan(a.at(i)) && std::isnan(b.at(i)))) return false;
  }
  return true;
}

std::optional<Plan> plan_behind(const Case& question, const Outputs& expected) {
  Expectation expectation(question);
  if (expectation.too_large()) return {};
  const std::vector<Interpretation>& all = expectation.lowering().interpretations;
  std::vector<std::size_t> fitting;
  for (std::size_t number = 0; number < all.size(); ++number) {
    if (output_shape(all[number].plan) == expected.output.shape()) fitting.push_back(number);
  }
  if (fitting.size() == 1) return all[fitting.front()].plan;
  for (const std::size_t number : fitting) {
    const Outputs& given = expectation.evaluation(number).principal;
    if (has_same_values(given.output, expected.output) && given.indices == expected.indices) {
      return all[number].plan;
    }
  }
  return {};
}

Plan with_surplus_windows(const Plan& plan, const Shape& actual) {
  if (actual.size() != output_shape(plan).size()) return plan;
  Plan longer = plan;
  std::size_t dimension = actual.size() - plan.axes.size();
  if (plan.layout == Layout::channels_last) --dimension;
  for (Axis& axis : longer.axes) {
    const std::int64_t surplus = actual[dimension++] - axis.output;
    if (!axis.adaptive) axis.output += std::clamp<std::int64_t>(surplus, 0, kMostSurplusWindows);
  }
  try {
    check_ranges(longer);
  } catch (const RuleBroken&) {
    return plan;
  }
  return beyond_limits(longer) ? plan : longer;
}

}  // namespace

TapRow Dimension::taps(std::int64_t output) const {
  if (!axis.adaptive) return {(output * axis.stride) - axis.pad_begin, axis.dilation, axis.kernel};
  const std::int64_t first = divide(output * axis.input, axis.output, Rounding::down);
  return {first, 1, divide((output + 1) * axis.input, axis.output, Rounding::up) - first};
}

Stretch Dimension::covered() const {
  const std::int64_t reached = axis.output > 0 ? taps(axis.output - 1).last() + 1 : 0;
  return {std::min<std::int64_t>(0, -axis.pad_begin), std::max(axis.input + axis.pad_end, reached)};
}

std::optional<Geometry> Geometry::of(const Finding& finding) {
  const auto* expected = std::get_if<Outputs>(&finding.expected);
  if (expected == nullptr) return {};
  std::optional<Plan> plan;
  try {
    plan = plan_behind(finding.shrunk, *expected);
  } catch (const InputError&) {
    return {};
  }
  if (!plan) return {};
  const Outputs* actual = actual_outputs(finding);
  return Geometry(actual != nullptr ? with_surplus_windows(*plan, actual->output.shape()) : *plan);
}

Geometry::Geometry(Plan plan) : plan_(std::move(plan)) {
  constexpr std::string_view kInnermostFirst = "WHD";
  const IndexNumbering numbering = plan_.indices.value_or(IndexNumbering());
  const Dimension channels{'C', false, {plan_.channels, plan_.channels}, numbering.channel_step};
  if (plan_.has_batch_axis) {
    dimensions_.push_back({'N', false, {plan_.batch, plan_.batch}, numbering.batch_step});
  }
  if (plan_.layout == Layout::planar) dimensions_.push_back(channels);
  for (std::size_t i = 0; i < plan_.axes.size(); ++i) {
    const std::size_t depth = plan_.axes.size() - 1 - i;
    dimensions_.push_back({depth < kInnermostFirst.size() ? kInnermostFirst[depth] : 'X', true,
                           plan_.axes[i], plan_.indices ? numbering.axis_steps[i] : 0});
  }
  if (plan_.layout == Layout::channels_last) dimensions_.push_back(channels);
}

bool Geometry::has_window(const Shape& output) const {
  return std::ranges::equal(output, dimensions_, [](std::int64_t at, const Dimension& dimension) {
    return at < dimension.axis.output;
  });
}

bool Geometry::is_tap(const Shape& output, const Shape& input) const {
  for (std::size_t i = 0; i < dimensions_.size(); ++i) {
    if (!dimensions_[i].taps(output[i]).has(input[i])) return false;
  }
  return true;
}

Ground Geometry::ground_at(const Shape& input) const {
  Ground ground = Ground::input;
  for (std::size_t i = 0; i < dimensions_.size(); ++i) {
    const Axis& axis = dimensions_[i].axis;
    if (input[i] >= axis.input + axis.pad_end) return Ground::overhang;
    if (input[i] < 0 || input[i] >= axis.input) ground = Ground::padding;
  }
  return ground;
}

std::int64_t Geometry::index_at(const Shape& input) const {
  std::int64_t index = 0;
  for (std::size_t i = 0; i < dimensions_.size(); ++i)
    index += input[i] * dimensions_[i].index_step;
  return index;
}

const Outputs* actual_outputs(const Finding& finding) {
  return finding.actual ? std::get_if<Outputs>(&*finding.actual) : nullptr;
}

std::optional<std::int64_t> position_in(const Shape& shape, const Shape& at) {
  if (shape.size() != at.size()) return {};
  std::int64_t position = 0;
  for (std::size_t i = 0; i < shape.size(); ++i) {
    if (at[i] < 0 || at[i] >= shape[i]) return {};
    position = (position * shape[i]) + at[i];
  }
  return position;
}

}  // namespace poolcheck::reports
