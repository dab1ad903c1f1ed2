#include <algorithm>
#include <numeric>

#include "poolcheck/reference/geometry.hpp"
#include "poolcheck/reference/translation/condition.hpp"
#include "poolcheck/reference/translation/runs.hpp"

namespace poolcheck::translation {
namespace {

/// Far past any range that is gone through, and small enough to multiply.
constexpr std::int64_t kFar = std::int64_t{1} << 24;

/// `shape` with its dynamic axes as long as element counts allow. A layer that is invalid there is
/// so at every size, as no rule asks for a shorter axis.
Shape long_shape(const Shape& shape) {
  for (std::int64_t size = kFar;; size /= 2) {
    Shape filled = shape;
    std::ranges::replace(filled, kDynamic, size);
    if (size == 1 || element_count(filled).value_or(INT64_MAX) <= std::int64_t{1} << 56)
      return filled;
  }
}

std::string axis_name(const Plan& plan, std::size_t axis) {
  const std::size_t count = plan.axes.size();
  std::vector<std::string> names;
  names.reserve(count + 2);
  for (std::size_t i = 0; i < count; ++i) {
    names.push_back(count == 1   ? "L"
                    : count <= 3 ? std::string(1, "DHW"[3 - count + i])
                                 : "X" + std::to_string(i + 1));
  }
  names.insert(plan.layout == Layout::planar ? names.begin() : names.end(), "C");
  if (plan.has_batch_axis) names.insert(names.begin(), "N");
  return names.at(axis);
}

SizeRange range_of(std::size_t axis, const std::vector<Axis>& versions) {
  // Sizes 1 and 2 tell all about an axis that is passed through or pooled whole.
  if (versions.empty()) return {.axis = axis, .settled = 2};
  std::int64_t reach = 0;
  std::int64_t stride = 1;
  std::int64_t windows = 1;
  std::int64_t period = 1;
  for (const Axis& version : versions) {
    const std::int64_t repeat = std::min(version.adaptive ? version.output : version.stride, kFar);
    period = std::min(std::lcm(period, std::max<std::int64_t>(repeat, 1)), kFar);
    if (version.adaptive) {
      windows = std::max(windows, repeat);
      continue;
    }
    stride = std::max(stride, repeat);
    reach = std::max(reach, std::min(extent(version), kFar) + std::min(version.pad_begin, kFar) +
                                std::min(version.pad_end, kFar));
  }
  // There every layer with strides has two whole windows, and more than an adaptive one has.
  return {.axis = axis, .settled = reach + ((windows + 1) * stride), .period = period};
}

/// Whether the axis has windows of its own, which do not just follow the input's size.
bool has_own_windows(const Axis& axis) {
  const bool is_whole = axis.output == 1 && (axis.adaptive || axis.kernel == axis.input);
  const bool is_passed = axis.output == axis.input && axis.kernel == 1;
  return !is_whole && !is_passed;
}

}  // namespace

std::vector<SizeRange> size_ranges(const std::vector<Header>& layers) {
  const Shape& shape = layers.front().shape;
  std::vector<Plan> plans;
  for (const Header& layer : layers) {
    const Lowering lowering = lower(layer.at(long_shape(shape)));
    if (!lowering.violation) plans.push_back(lowering.plan());
  }
  std::vector<SizeRange> ranges;
  for (std::size_t axis = 0; axis < shape.size(); ++axis) {
    if (shape[axis] != kDynamic) continue;
    std::vector<Axis> versions;
    for (const Plan& plan : plans) {
      const Axis version = dimensions_of(plan)[axis];
      if (has_own_windows(version)) versions.push_back(version);
    }
    ranges.push_back(range_of(axis, versions));
    ranges.back().name =
        plans.empty() ? "axis " + std::to_string(axis) : axis_name(plans.front(), axis);
  }
  return ranges;
}

Shape settled_shape(Shape shape, const std::vector<SizeRange>& ranges) {
  for (const SizeRange& range : ranges) shape[range.axis] = range.settled;
  return shape;
}

}  // namespace poolcheck::translation
