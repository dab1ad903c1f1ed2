#include "poolcheck/reference/geometry.hpp"

#include <algorithm>

#include "poolcheck/reference/lowerer.hpp"

namespace poolcheck {
namespace {

[[noreturn]] void overflow() {
  throw RuleBroken("size-range", "the sizes of this case overflow 64-bit integers");
}

std::int64_t add(std::int64_t left, std::int64_t right) {
  std::int64_t sum = 0;
  if (__builtin_add_overflow(left, right, &sum)) overflow();
  return sum;
}

std::int64_t multiply(std::int64_t left, std::int64_t right) {
  std::int64_t product = 0;
  if (__builtin_mul_overflow(left, right, &product)) overflow();
  return product;
}

std::int64_t padded_size(const Axis& axis) {
  return add(add(axis.input, axis.pad_begin), axis.pad_end);
}

/// From the first tap of the first of `windows` to the last tap of the last.
std::int64_t span(const Axis& axis, std::int64_t windows) {
  return add(multiply(windows - 1, axis.stride), extent(axis));
}

}  // namespace

std::int64_t divide(std::int64_t dividend, std::int64_t divisor, Rounding rounding) {
  if (divisor == 1) return dividend;  // The usual case, and a 64-bit division is slow.
  const std::int64_t quotient = dividend / divisor;
  const std::int64_t remainder = dividend % divisor;
  if (rounding == Rounding::up) return remainder > 0 ? quotient + 1 : quotient;
  return remainder < 0 ? quotient - 1 : quotient;
}

std::int64_t extent(const Axis& axis) { return add(multiply(axis.kernel - 1, axis.dilation), 1); }

std::int64_t room(const Axis& axis) { return add(padded_size(axis), -extent(axis)); }

std::int64_t window_count(const Axis& axis, Rounding rounding) {
  return add(divide(room(axis), axis.stride, rounding), 1);
}

std::int64_t late_windows(const Axis& axis) {
  if (axis.adaptive) return 0;
  const std::int64_t timely = divide(add(axis.input, axis.pad_begin), axis.stride, Rounding::up);
  return axis.output > timely ? axis.output - timely : 0;
}

bool has_overhang(const Axis& axis) {
  return !axis.adaptive && axis.output > 0 && span(axis, axis.output) > padded_size(axis);
}

bool has_overhang(const Plan& plan) {
  return std::ranges::any_of(plan.axes, [](const Axis& axis) { return has_overhang(axis); });
}

bool has_padding(const Plan& plan) {
  return std::ranges::any_of(
      plan.axes, [](const Axis& axis) { return axis.pad_begin != 0 || axis.pad_end != 0; });
}

bool has_dilation(const Plan& plan) {
  return std::ranges::any_of(plan.axes,
                             [](const Axis& axis) { return extent(axis) > axis.kernel; });
}

bool has_uneven_windows(const Plan& plan) {
  return std::ranges::any_of(plan.axes, [](const Axis& axis) {
    return axis.adaptive && axis.output > 0 && axis.input % axis.output != 0;
  });
}

std::int64_t same_padding(const Axis& axis) {
  return add(span(axis, divide(axis.input, axis.stride, Rounding::up)), -axis.input);
}

void pad_to_same(Axis& axis, OddPad odd_pad) {
  const std::int64_t total = std::max<std::int64_t>(same_padding(axis), 0);
  axis.output = divide(axis.input, axis.stride, Rounding::up);
  axis.pad_begin = divide(total, 2, odd_pad == OddPad::end ? Rounding::down : Rounding::up);
  axis.pad_end = total - axis.pad_begin;
}

void make_global(Plan& plan) {
  for (Axis& axis : plan.axes) {
    axis.kernel = std::max<std::int64_t>(axis.input, 1);
    axis.output = 1;
  }
}

IndexNumbering row_major_numbering(const Plan& plan, std::int64_t first_dimension) {
  IndexNumbering numbering;
  numbering.axis_steps.resize(plan.axes.size());
  std::int64_t step = 1;
  for (std::int64_t axis = std::ssize(plan.axes) - 1; axis >= 0; --axis) {
    if (axis + 2 >= first_dimension) numbering.axis_steps[axis] = step;
    step = multiply(step, plan.axes[axis].input);
  }
  if (first_dimension <= 1) numbering.channel_step = step;
  if (first_dimension == 0) numbering.batch_step = multiply(step, plan.channels);
  return numbering;
}

std::int64_t output_count(const Plan& plan) {
  // The other sizes must fit even where one is 0.
  std::int64_t product = 1;
  bool is_empty = false;
  const auto include = [&](std::int64_t size) {
    if (size == 0) is_empty = true;
    if (size != 0) product = multiply(product, size);
  };
  include(plan.batch);
  include(plan.channels);
  for (const Axis& axis : plan.axes) include(axis.output);
  return is_empty ? 0 : product;
}

void check_ranges(const Plan& plan) {
  std::int64_t volume = 1;
  for (const Axis& axis : plan.axes) {
    if (axis.adaptive) {
      multiply(axis.input, add(axis.output, 1));
    } else {
      span(axis, axis.output);
      padded_size(axis);
      volume = multiply(volume, axis.kernel);
    }
  }
  output_count(plan);
}

}  // namespace poolcheck
