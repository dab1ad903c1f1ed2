#include "poolcheck/reference/bounds.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <numbers>
#include <vector>

namespace poolcheck {
namespace {

/// The reference rounds too, so each of a target's roundings is counted with one of ours.
constexpr Number kOwnRoundoff = std::numeric_limits<Number>::epsilon() / 2;

/// Like ilogb, which is slow on Number.
int exponent_of(Number value) {
  const auto near = static_cast<double>(value);
  const auto bits = std::bit_cast<std::uint64_t>(std::abs(near));
  // Rounding may have carried into a power of two.
  const bool is_sure = std::isnormal(near) && ((bits << 12U) != 0 || near == value);
  return is_sure ? static_cast<int>(bits >> 52U) - 1023 : std::ilogb(value);
}

/// The roundings that pow may be off by, for a finite result other than 0. Two ulps are 4. Going
/// through exp(p * ln x) rounds the exponent by p or 1/p (1), the logarithm (2) and the product
/// (1), and each of those is magnified by the size of the exponent, |ln result|.
Number pow_roundings(Number result) {
  const Number logarithm = (std::abs(exponent_of(result)) + 1) * std::numbers::ln2_v<Number>;
  return 4 + (4 * logarithm);
}

/// On Number, pow takes as long as a whole window. Inputs repeat their values, and diagnosis
/// evaluates one input under many models.
[[gnu::noinline]] Number remembered_pow(Number base, Number exponent) {
  struct Known {
    Number base = kNaN;
    Number exponent = kNaN;
    Number power = kNaN;
  };
  // The two zeros are equal, but not all their powers are.
  if (base == 0) return std::pow(base, exponent);
  constexpr unsigned kPlaceBits = 11;
  thread_local std::vector<Known> memory(std::size_t{1} << kPlaceBits);
  const auto bits = [](Number value) {
    return std::bit_cast<std::uint64_t>(static_cast<double>(value));
  };
  const std::uint64_t key = std::rotr(bits(base), 32) ^ bits(exponent);
  Known& known = memory[(key * 0x9e3779b97f4a7c15U) >> (64 - kPlaceBits)];
  if (known.base != base || known.exponent != exponent)
    known = {base, exponent, std::pow(base, exponent)};
  return known.power;
}

const ElementTraits& accumulator_for(ElementType type, Accumulation accumulation) {
  const bool is_widened = accumulation == Accumulation::at_least_f32 && traits(type).bytes == 2;
  return traits(is_widened ? ElementType::f32 : type);
}

}  // namespace

void ValueSet::add(Number value) {
  if (std::isfinite(value)) {
    low = std::min(low, value);
    high = std::max(high, value);
  } else if (std::isnan(value)) {
    nan = true;
  } else {
    (value > 0 ? plus_infinity : minus_infinity) = true;
  }
}

bool ValueSet::contains(Number value) const {
  if (std::isfinite(value)) return low <= value && value <= high;
  if (std::isnan(value)) return nan;
  return value > 0 ? plus_infinity : minus_infinity;
}

void Sum::add(Number term, Number error) {
  ++terms;
  if (!std::isfinite(term)) return non_finite.add(term);
  total += term;
  const Number above_zero = term > 0 ? term : 0;
  positive += above_zero;
  negative += above_zero - term;
  term_error += error;
}

Number Sum::value() const {
  if (non_finite.nan || (non_finite.plus_infinity && non_finite.minus_infinity)) return kNaN;
  if (non_finite.plus_infinity) return kInfinity;
  return non_finite.minus_infinity ? -kInfinity : total;
}

Number power(Number value, Number p) {
  if (p == 1) return value;
  return p == 2 ? value * value : remembered_pow(value, p);
}

Number root(Number value, Number p) {
  if (p == 1) return value;
  return p == 2 ? std::sqrt(value) : remembered_pow(value, 1 / p);
}

Bounds::Bounds(const Plan& plan, Accumulation accumulation)
    : accumulator_(accumulator_for(plan.type, accumulation)),
      // A separable kernel may scale after each axis, by a reciprocal that is itself rounded.
      scalings_(2 * static_cast<Number>(plan.axes.size())),
      p_(plan.p) {}

/// At least (1 + u)^roundings - 1.
Number Bounds::relative_error(Number roundings) const {
  const Number first_order = roundings * (accumulator_.unit_roundoff + kOwnRoundoff);
  return first_order < 0.5L ? first_order / (1 - first_order) : std::expm1(first_order);
}

Number Bounds::power_error(Number power) const {
  if (!std::isfinite(power) || power == 0) return 0;
  // Rounding to nearest never errs by more than the value. But a negative power may be the
  // reciprocal of a positive one that overflowed.
  const Number underflow = std::min(
      std::abs(power), p_ < 0 ? accumulator_.smallest_normal : accumulator_.smallest_subnormal);
  // Repeated multiplication rounds up to |p| times.
  return (std::abs(power) * relative_error(std::abs(p_) + pow_roundings(power))) + underflow;
}

ValueSet Bounds::sum_range(const Sum& sum) const {
  // In any order, a term passes through at most terms - 1 additions.
  const Number growth = relative_error(static_cast<Number>(sum.terms - 1) + scalings_);
  const auto can_overflow = [&](Number part) {
    return (part + sum.term_error) * (1 + growth) > accumulator_.highest;
  };
  const bool can_rise =
      sum.non_finite.plus_infinity || (sum.positive > 0 && can_overflow(sum.positive));
  const bool can_fall =
      sum.non_finite.minus_infinity || (sum.negative > 0 && can_overflow(sum.negative));
  ValueSet range;
  range.nan = can_rise && can_fall;
  if (!std::isfinite(sum.value())) {
    range.add(sum.value());
    return range;
  }
  const Number error = (growth * (sum.positive + sum.negative)) + ((1 + growth) * sum.term_error);
  // Rounding keeps signs, so terms of one sign never sum to the other.
  range.low = sum.negative == 0 ? std::max<Number>(sum.total - error, 0) : sum.total - error;
  range.high = sum.total + error;
  range.plus_infinity = can_rise;
  range.minus_infinity = can_fall;
  return range;
}

/// Additions are exact among subnormals. Scaling each term, or each partial sum, is not.
Number Bounds::scaling_underflow(const Sum& sum) const {
  const Number each =
      std::min(accumulator_.smallest_subnormal, sum.positive + sum.negative + sum.term_error);
  return (static_cast<Number>(sum.terms) + scalings_) * each;
}

ValueSet Bounds::average(const Sum& sum, Number divisor) const {
  const ValueSet sums = sum_range(sum);
  ValueSet averages{.nan = sums.nan};
  if (sums.plus_infinity) averages.add(divisor > 0 ? kInfinity : -kInfinity);
  if (sums.minus_infinity) averages.add(divisor > 0 ? -kInfinity : kInfinity);
  if (sums.has_interval()) {
    const Number underflow = scaling_underflow(sum);
    const Number from_low = sums.low / divisor;
    const Number from_high = sums.high / divisor;
    averages.low = std::min(from_low, from_high) - underflow;
    averages.high = std::max(from_low, from_high) + underflow;
  }
  return averages;
}

ValueSet Bounds::norm(const Sum& powers, Number divisor) const {
  // The sum may be an average, multiplied back.
  Sum rescaled = powers;
  rescaled.term_error += scaling_underflow(powers);
  ValueSet sums = sum_range(rescaled);
  const bool roots_negatives = std::abs(p_) == 1;
  ValueSet norms{.nan = sums.nan};
  const auto add_root = [&](Number sum) {
    const Number norm = root(sum, p_);
    norms.add(norm / divisor);
    if (!std::isfinite(norm) || norm == 0) return norm;
    // The root, then a division or a rounded reciprocal.
    const Number error = (std::abs(norm) * relative_error(pow_roundings(norm) + 2)) +
                         (2 * accumulator_.smallest_subnormal * divisor);
    norms.add((norm - error) / divisor);
    norms.add((norm + error) / divisor);
    if (std::abs(norm) + error > accumulator_.highest) norms.add(std::copysign(kInfinity, norm));
    return norm;
  };
  if (sums.plus_infinity) add_root(kInfinity);
  if (sums.minus_infinity) add_root(-kInfinity);
  if (!roots_negatives && (sums.minus_infinity || sums.low < 0)) {
    norms.nan = true;
    sums.low = std::max<Number>(sums.low, 0);
  }
  if (!sums.has_interval()) return norms;
  // The root is monotonic, except that a negative p has a pole at 0.
  for (const Number end : {sums.low, sums.high}) {
    // An infinite root adds nothing to the interval, which must still reach up to it.
    if (add_root(end) == kInfinity) norms.add(accumulator_.highest);
  }
  if (p_ < 0 && sums.low <= 0 && sums.high >= 0) {
    norms.add(kInfinity);
    norms.add(accumulator_.highest);
    if (p_ == -1) norms.add(-kInfinity);  // The sum may be -0.
    if (sums.low < 0) norms.add(accumulator_.lowest);
  }
  return norms;
}

}  // namespace poolcheck
