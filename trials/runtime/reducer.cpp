#include "poolcheck/trials/runtime/reducer.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "poolcheck/trials/runtime/arithmetic.hpp"

namespace poolcheck::trials {
namespace {

std::uint64_t twos_complement(Number integer) {
  return static_cast<std::uint64_t>(static_cast<std::int64_t>(integer));
}

}  // namespace

Reducer::Reducer(const Plan& plan, const Slips& slips)
    : plan_(plan), slips_(slips), element_(traits(plan.type)) {
  using enum ElementType;
  if (plan.type == f64 && !slips.has("double-sum-in-float")) accumulator_ = f64;
  if (plan.type == f16 && slips.has("half-accumulator")) accumulator_ = f16;
}

Number Reducer::term(Number element) const {
  if (slips_.has("subnormals-flushed") && std::abs(element) < element_.smallest_normal) element = 0;
  if (plan_.reduction == Reduction::maximum) {
    if (slips_.has("double-maximum-in-float") && plan_.type == ElementType::f64)
      return static_cast<float>(element);
    if (slips_.has("i64-maximum-in-double") && plan_.type == ElementType::i64)
      return static_cast<double>(element);
    return element;
  }
  if (slips_.has("sum-skips-nan") && std::isnan(element)) return 0;
  if (plan_.reduction == Reduction::average) return element;
  return rounded(
      std::pow(static_cast<double>(plan_.absolute ? std::abs(element) : element), plan_.p));
}

void Reducer::merge(Partial& into, const Partial& next) const {
  if (plan_.reduction != Reduction::maximum) {
    into.value = add(into.value, next.value);
  } else if (next.position >= 0 && (into.position < 0 || beats(next.value, into.value))) {
    into = next;
  }
}

void Reducer::remove(Partial& from, const Partial& earlier) const {
  from.value =
      element_.is_float
          ? add(from.value, -earlier.value)
          : static_cast<std::int64_t>(twos_complement(from.value) - twos_complement(earlier.value));
}

Number Reducer::finish(const Partial& whole, const TapCounts& counts) const {
  const Number result = plan_.reduction == Reduction::maximum   ? maximum(whole, counts)
                        : plan_.reduction == Reduction::average ? average(whole.value, counts)
                                                                : norm(whole.value, counts);
  if (!element_.is_float || slips_.has("infinity-saturates"))
    return std::clamp(result, element_.lowest, element_.highest);
  if (slips_.has("bf16-truncated") && plan_.type == ElementType::bf16)
    return std::bit_cast<float>(std::bit_cast<std::uint32_t>(static_cast<float>(result)) &
                                0xffff0000U);
  return result;
}

Number Reducer::rounded(Number value) const { return round_to(accumulator_, value); }

Number Reducer::add(Number left, Number right) const {
  if (element_.is_float) {
    const double sum = static_cast<double>(left) + static_cast<double>(right);
    return accumulator_ == ElementType::f32 ? static_cast<float>(sum) : rounded(sum);
  }
  const auto sum = static_cast<std::int64_t>(twos_complement(left) + twos_complement(right));
  if (element_.bytes == 1 && slips_.has("byte-sum-in-16-bits"))
    return static_cast<std::int16_t>(sum);
  if (element_.bytes == 1 && slips_.has("byte-sum-saturates"))
    return std::clamp<Number>(sum, element_.lowest, element_.highest);
  return sum;
}

bool Reducer::beats(Number next, Number best) const {
  if (std::isnan(next)) return !slips_.has("maximum-skips-nan");
  if (std::isnan(best)) return slips_.has("maximum-skips-nan");
  if (slips_.has("u8-compared-signed") && plan_.type == ElementType::u8 &&
      (next > 127) != (best > 127))
    return next < best;
  if (slips_.has("half-compared-as-bits") && plan_.type == ElementType::f16 && next < 0 && best < 0)
    return next < best;
  return next > best;
}

Number Reducer::maximum(const Partial& whole, const TapCounts& counts) const {
  Number start = -kInfinity;
  if (slips_.has("maximum-starts-at-lowest")) start = element_.lowest;
  if (slips_.has("maximum-starts-at-minus-1e30")) start = -1e30F;
  if (slips_.has("maximum-starts-at-minus-127") && plan_.type == ElementType::i8) start = -127;
  if (slips_.has("maximum-pads-with-zero") && counts.padded > counts.real) start = 0;
  if (slips_.has("maximum-overhang-zero") && counts.all > counts.padded) start = 0;
  if (slips_.has("maximum-starts-at-tiny")) start = element_.smallest_normal;
  if (whole.position < 0 || (slips_.has("maximum-skips-nan") && std::isnan(whole.value)))
    return start;
  return std::max(whole.value, start);
}

Number Reducer::average(Number sum, const TapCounts& counts) const {
  std::int64_t divisor = counts.of(plan_.divisor);
  const bool is_fixed = plan_.divisor.count == Divisor::Count::fixed;
  if (slips_.has("override-whole-windows-only") && is_fixed && counts.real < counts.all)
    divisor = counts.padded;
  if (slips_.has("tap-count-in-8-bits") && !is_fixed) divisor = static_cast<std::uint8_t>(divisor);
  if (!element_.is_float) return divisor == 0 ? 0 : integer_average(sum, divisor);

  if (slips_.has("infinite-sum-is-nan") && std::isinf(sum)) return kNaN;
  const auto count = static_cast<Number>(divisor);
  if (slips_.has("half-reciprocal") && plan_.type == ElementType::f16)
    return rounded(sum * round_to(ElementType::f16, 1 / count));
  if (slips_.has("float-reciprocal") && plan_.type == ElementType::f64)
    return rounded(sum * round_to(ElementType::f32, 1 / count));
  return rounded(sum / count);
}

Number Reducer::integer_average(Number sum, std::int64_t divisor) const {
  if (slips_.has("integer-average-floors")) return std::floor(sum / divisor);
  if (slips_.has("integer-average-half-away")) return std::round(sum / divisor);
  return rounded_quotient(static_cast<std::int64_t>(sum), divisor, plan_.integer_rounding);
}

Number Reducer::norm(Number sum, const TapCounts& counts) const {
  auto divisor = static_cast<Number>(plan_.divisor.value);
  if (slips_.has("lp-epsilon")) sum = add(sum, 1e-12);
  if (slips_.has("lp-scaled-to-kernel") && counts.real < counts.all)
    sum = rounded(sum / counts.real * counts.all);
  if (slips_.has("lp-mean-under-root")) {
    sum = rounded(sum / divisor);
    divisor = 1;
  }
  const double exponent = slips_.has("lp-square-root") && plan_.p > 3 ? 0.5 : 1 / plan_.p;
  return rounded(rounded(std::pow(static_cast<double>(sum), exponent)) / divisor);
}

}  // namespace poolcheck::trials
