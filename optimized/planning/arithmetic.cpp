#include "poolcheck/optimized/planning/arithmetic.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

namespace poolcheck::optimized {
namespace {

ElementType float_lane(ElementType element) {
  return element == ElementType::f64 ? element : ElementType::f32;
}

ElementType maximum_lane(ElementType element, std::int64_t width) {
  if (is_float(element)) return float_lane(element);
  // Narrow data is shuffled across a vector, which few instruction sets can do with bytes.
  return traits(element).bytes == 1 && width < kWideEnough ? ElementType::i32 : element;
}

/// An index shares a mask with its value, so both have one size.
ElementType indexed_lane(ElementType element, std::span<const Dimension> dimensions) {
  std::int64_t greatest = 0;
  for (const Dimension& dimension : dimensions) {
    greatest += (dimension.input - 1) * dimension.index_step;
  }
  if (traits(element).bytes < 8 && std::in_range<std::int32_t>(greatest)) {
    return is_float(element) ? ElementType::f32 : ElementType::i32;
  }
  return is_float(element) ? ElementType::f64 : ElementType::i64;
}

/// Floats average integers exactly, and far faster, while a sum leaves three bits spare: a
/// quotient that is an ulp off is then still on the right side of every integer and half.
ElementType integer_sum_lane(const Arithmetic& arithmetic, std::span<const Dimension> dimensions) {
  double sum = std::ldexp(1, 8 * static_cast<int>(traits(arithmetic.element).bytes));
  double divisor = std::abs(static_cast<double>(arithmetic.fixed_divisor));
  for (const Dimension& dimension : dimensions) {
    sum *= static_cast<double>(std::max<std::int64_t>(dimension.most_taps(), 1));
    divisor *=
        static_cast<double>(std::ranges::max(dimension.windows, {}, &Window::divisor).divisor);
  }
  const double greatest = std::max(sum, divisor);
  if (greatest <= 0x1p21) return ElementType::f32;
  return greatest <= 0x1p50 ? ElementType::f64 : ElementType::i64;
}

}  // namespace

Arithmetic::Arithmetic(const Plan& plan, std::span<const Dimension> dimensions, std::int64_t width)
    : element(plan.type), lane(plan.type), rounding(plan.integer_rounding) {
  if (plan.reduction == Reduction::maximum) {
    is_order_free = !plan.indices && !is_float(element);
    lane = plan.indices ? indexed_lane(element, dimensions) : maximum_lane(element, width);
    operation = plan.indices ? Operation::indexed_maximum : Operation::maximum;
    return;
  }
  const bool is_fixed = plan.divisor.count == Divisor::Count::fixed;
  if (is_fixed) fixed_divisor = plan.divisor.value;
  divides = !is_fixed || fixed_divisor != 1;
  if (plan.reduction == Reduction::lp) norm = Norm{plan.p, plan.absolute};
  lane = is_float(element) ? float_lane(element) : integer_sum_lane(*this, dimensions);
  if (!is_float(lane)) operation = Operation::wide_sum;
}

}  // namespace poolcheck::optimized
