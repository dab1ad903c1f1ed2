#include "poolcheck/optimized/planning/validate.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <stdexcept>
#include <string>

#include "poolcheck/optimized/planning/int128.hpp"

namespace poolcheck::optimized {
namespace {

void require(bool holds, const char* fault) {
  if (!holds) throw std::invalid_argument(std::string("cannot run the plan: ") + fault);
}

bool fits(Int128 value) { return value <= std::numeric_limits<std::int64_t>::max(); }

/// The last coordinate along an axis of `size` elements, or 0 if it has none.
Int128 last_of(std::int64_t size) { return std::max<std::int64_t>(size - 1, 0); }

void validate_axis(const Axis& axis) {
  require(axis.input >= 0 && axis.output >= 0, "an axis has a negative size");
  if (axis.adaptive) {
    require(axis == Axis{.input = axis.input, .output = axis.output, .adaptive = true},
            "an adaptive axis has a kernel, stride, dilation or padding");
    require(axis.input >= 1, "an adaptive axis has no input");
    return;
  }
  require(axis.kernel >= 1 && axis.stride >= 1 && axis.dilation >= 1,
          "a kernel, stride or dilation is below 1");
  require(axis.pad_end >= 0, "pad_end is negative");
  require(fits(Int128{axis.input} + axis.pad_end + std::max<std::int64_t>(axis.pad_begin, 0)),
          "a padded size does not fit in 63 bits");
  const Int128 last_start = (last_of(axis.output) * axis.stride) - axis.pad_begin;
  require(axis.output == 0 || fits(last_start + (last_of(axis.kernel) * axis.dilation)),
          "a tap position does not fit in 63 bits");
}

void validate_element_count(const Plan& plan, std::int64_t Axis::* size) {
  Int128 count = 1;
  const auto multiply = [&](std::int64_t factor) {
    count *= std::max<std::int64_t>(factor, 1);
    require(fits(count), "an element count does not fit in 63 bits");
  };
  multiply(plan.batch);
  multiply(plan.channels);
  for (const Axis& axis : plan.axes) multiply(axis.*size);
}

void validate_divisor(const Plan& plan) {
  const Divisor::Count count = plan.divisor.count;
  require(count != Divisor::Count::fixed || plan.divisor.value != 0, "the fixed divisor is 0");
  if (count == Divisor::Count::fixed || count == Divisor::Count::real_taps) return;
  Int128 volume = 1;
  for (const Axis& axis : plan.axes) {
    volume *= axis.adaptive ? axis.input : axis.kernel;
    require(fits(volume), "the kernel volume does not fit in 63 bits");
  }
}

void validate_lp(const Plan& plan) {
  require(is_float(plan.type), "an Lp pool needs a float type");
  require(std::isfinite(plan.p) && plan.p != 0, "p is 0 or not finite");
  require(plan.divisor.count == Divisor::Count::fixed, "an Lp pool needs a fixed divisor");
}

void validate_indices(const Plan& plan, const IndexNumbering& numbering) {
  require(plan.reduction == Reduction::maximum, "only a maximum has indices");
  require(numbering.type == ElementType::i32 || numbering.type == ElementType::i64,
          "indices are neither i32 nor i64");
  require(numbering.axis_steps.size() == plan.axes.size(), "each axis needs one index step");
  Int128 greatest = 0;
  const auto add = [&](std::int64_t size, std::int64_t step) {
    require(step >= 0, "an index step is negative");
    greatest += last_of(size) * step;
    require(fits(greatest), "an index does not fit in 63 bits");
  };
  add(plan.batch, numbering.batch_step);
  add(plan.channels, numbering.channel_step);
  for (std::size_t axis = 0; axis < plan.axes.size(); ++axis) {
    add(plan.axes[axis].input, numbering.axis_steps[axis]);
  }
}

}  // namespace

void validate(const Plan& plan) {
  require(plan.batch >= 0 && plan.channels >= 0, "the batch or channel count is negative");
  require(plan.has_batch_axis || plan.batch == 1, "the batch is not 1 but has no axis");
  require(!plan.axes.empty(), "there is no spatial axis");
  for (const Axis& axis : plan.axes) validate_axis(axis);
  validate_element_count(plan, &Axis::input);
  validate_element_count(plan, &Axis::output);
  if (plan.reduction == Reduction::lp) validate_lp(plan);
  if (plan.reduction != Reduction::maximum) validate_divisor(plan);
  if (plan.indices) validate_indices(plan, *plan.indices);
}

}  // namespace poolcheck::optimized
