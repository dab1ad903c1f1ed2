#include "poolcheck/core/plan.hpp"

namespace poolcheck {
namespace {

Shape shape_with(const Plan& plan, std::int64_t Axis::* size) {
  Shape shape;
  shape.reserve(plan.axes.size() + 2);
  if (plan.has_batch_axis) shape.push_back(plan.batch);
  if (plan.layout == Layout::planar) shape.push_back(plan.channels);
  for (const Axis& axis : plan.axes) shape.push_back(axis.*size);
  if (plan.layout == Layout::channels_last) shape.push_back(plan.channels);
  return shape;
}

}  // namespace

Shape input_shape(const Plan& plan) { return shape_with(plan, &Axis::input); }
Shape output_shape(const Plan& plan) { return shape_with(plan, &Axis::output); }

}  // namespace poolcheck
