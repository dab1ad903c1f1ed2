#include "poolcheck/optimized/division.hpp"

#include <algorithm>
#include <span>

#include "poolcheck/optimized/int128.hpp"
#include "poolcheck/optimized/windows.hpp"

namespace poolcheck::optimized {
namespace {

/// A window's count is the product of its counts along each axis.
void count_windows(const Plan& plan, std::span<std::int64_t> counts) {
  counts.front() = 1;
  std::int64_t inner = 1;
  for (auto axis = plan.axes.rbegin(); axis != plan.axes.rend(); ++axis) {
    // Backwards, so that the counts of the inner axes are overwritten last.
    for (std::int64_t output = axis->output; output-- > 0;) {
      const std::int64_t taps = count_taps(*axis, output, plan.divisor.count);
      for (std::int64_t at = 0; at < inner; ++at) counts[(output * inner) + at] = counts[at] * taps;
    }
    inner *= axis->output;
  }
  if (plan.divisor.at_least_one) std::ranges::replace(counts, 0, 1);
}

std::vector<std::int64_t> exact_divisors(const Plan& plan) {
  const bool is_fixed = plan.divisor.count == Divisor::Count::fixed;
  const auto outputs = static_cast<std::size_t>(Planes(plan).outputs);
  std::vector<std::int64_t> divisors(outputs + (kSlackBytes / sizeof(std::int64_t)),
                                     is_fixed ? plan.divisor.value : 1);
  if (!is_fixed) count_windows(plan, std::span(divisors).first(outputs));
  return divisors;
}

template <class Unsigned, class Signed>
Unsigned magnitude(Signed value) {
  return value < 0 ? -static_cast<Unsigned>(value) : static_cast<Unsigned>(value);
}

/// The low 64 bits of the rounded quotient. Magnitudes, unlike signed values, cannot overflow.
template <IntegerRounding Rounding, class Unsigned, class Signed>
std::int64_t quotient(Signed sum, std::int64_t divisor) {
  if (divisor == 0) return 0;
  const auto above = magnitude<Unsigned>(sum);
  const auto below = magnitude<Unsigned>(divisor);
  Unsigned result = above / below;
  if constexpr (Rounding == IntegerRounding::half_to_even) {
    const Unsigned twice_remainder = 2 * (above - (result * below));
    if (twice_remainder > below || (twice_remainder == below && result % 2 == 1)) ++result;
  }
  return static_cast<std::int64_t>((sum < 0) != (divisor < 0) ? -result : result);
}

/// Scalar, since no target divides vectors of integers.
template <IntegerRounding Rounding>
void divide_integers(const Planes& planes, std::int64_t plane_count, Source from, const void* table,
                     void* to) {
  const auto* sums = static_cast<const std::int64_t*>(from.values);
  const std::span divisors(static_cast<const std::int64_t*>(table), planes.outputs);
  auto* quotients = static_cast<std::int64_t*>(to);
  std::int64_t at = 0;
  for (std::int64_t plane = 0; plane < plane_count; ++plane) {
    for (const std::int64_t divisor : divisors) {
      for (const std::int64_t end = at + planes.width; at < end; ++at) {
        quotients[at] =
            from.extras == nullptr
                ? quotient<Rounding, std::uint64_t>(sums[at], divisor)
                : quotient<Rounding, Uint128>(join_words(from.extras[at], sums[at]), divisor);
      }
    }
  }
}

}  // namespace

Division::Division(const Plan& plan, ElementType lane)
    : lane_(lane), rounding_(plan.integer_rounding) {
  std::vector<std::int64_t> exact = exact_divisors(plan);
  switch (lane) {
    case ElementType::f32: divisors_ = std::vector<float>(exact.begin(), exact.end()); break;
    case ElementType::f64: divisors_ = std::vector<double>(exact.begin(), exact.end()); break;
    default: divisors_ = std::move(exact);
  }
}

void Division::use(std::int64_t target) {
  if (is_float(lane_)) {
    divide_ = float_kernels(target, lane_, /*absolute=*/false).divide;
  } else if (rounding_ == IntegerRounding::half_to_even) {
    divide_ = divide_integers<IntegerRounding::half_to_even>;
  } else {
    divide_ = divide_integers<IntegerRounding::toward_zero>;
  }
}

void Division::operator()(const Planes& planes, std::int64_t plane_count, Source from,
                          void* to) const {
  std::visit([&](const auto& table) { divide_(planes, plane_count, from, table.data(), to); },
             divisors_);
}

}  // namespace poolcheck::optimized
