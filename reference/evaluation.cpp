#include "poolcheck/reference/evaluation.hpp"

#include <algorithm>
#include <cmath>

#include "poolcheck/core/elements.hpp"

namespace poolcheck {
namespace {

__extension__ using Int128 = __int128;

struct Quotient {
  Int128 truncated;
  Int128 remainder;
};

/// In 32 bits where they suffice, as that is several times faster.
Quotient divide_exactly(Int128 sum, std::int64_t divisor) {
  const auto is_small = [](Int128 value) { return value > INT32_MIN && value <= INT32_MAX; };
  const Int128 truncated = is_small(sum) && is_small(divisor)
                               ? static_cast<std::int32_t>(sum) / static_cast<std::int32_t>(divisor)
                               : sum / divisor;
  return {truncated, sum - (truncated * divisor)};
}

/// `Value` holds each input exactly. Arithmetic is on Number whatever it is.
template <class Value>
class Evaluator {
 public:
  Evaluator(const Plan& plan, std::span<Value> values, Accumulation accumulation)
      : plan_(plan), type_(traits(plan.type)), bounds_(plan, accumulation), values_(values) {
    if (plan.reduction != Reduction::lp) return;
    for (Value& value : values_) value = plan.absolute ? std::abs(value) : value;
    if (std::isinf(plan.p)) return;
    powers_.reserve(values_.size());
    for (const Number value : values_) {
      const Number term = power(value, plan.p);
      powers_.push_back({term, bounds_.power_error(term)});
    }
  }

  Reduced reduce(const Window& window) const {
    const bool is_maximum = plan_.reduction == Reduction::maximum || std::isinf(plan_.p);
    Reduced reduced = is_maximum                         ? maximum(window)
                      : plan_.reduction == Reduction::lp ? norm(window)
                                                         : average(window);
    reduced.expectation.facts.padded = window.padded_taps > std::ssize(window.taps);
    reduced.expectation.facts.overhang = window.all_taps > window.padded_taps;
    return reduced;
  }

 private:
  struct Power {
    Number exact;
    Number error;
  };

  Reduced maximum(const Window& window) const {
    if (window.taps.empty()) return undefined(type_.is_float ? -kInfinity : type_.lowest);
    Reduced reduced;
    WindowFacts& facts = reduced.expectation.facts;
    const Tap* greatest = nullptr;
    const Tap* last_nan = nullptr;
    Value best = 0;
    for (const Tap& tap : window.taps) {
      const Value value = values_[tap.offset];
      if (std::isnan(value)) {
        facts.several_nans = facts.nan;
        facts.nan = true;
        last_nan = &tap;
      } else if (greatest == nullptr || value > best) {
        greatest = &tap;
        best = value;
        facts.tied = facts.both_zeros = false;
      } else if (value == best) {
        facts.tied = true;
        if (value == 0 && std::signbit(value) != std::signbit(best)) facts.both_zeros = true;
      }
    }
    if (greatest != nullptr) {
      reduced.expectation.alternative = best;
      facts.extreme = best <= type_.lowest || best > type_.highest ||
                      (best != 0 && std::abs(best) < type_.smallest_normal);
    }
    if (const Tap* winner = last_nan != nullptr ? last_nan : greatest) {
      reduced.value = values_[winner->offset];
      reduced.index = winner->index;
    }
    reduced.expectation.values.add(reduced.value);
    return reduced;
  }

  Reduced average(const Window& window) const {
    const std::int64_t divisor = divisor_of(window);
    if (divisor == 0) return undefined(type_.is_float ? kNaN : 0);
    if (!type_.is_float) return integer_average(window, divisor);
    Sum sum;
    for (const Tap& tap : window.taps) sum.add(values_[tap.offset]);
    return rounded(sum.value() / divisor, bounds_.average(sum, divisor), sum);
  }

  Reduced integer_average(const Window& window, std::int64_t divisor) const {
    Int128 sum = 0;
    for (const Tap& tap : window.taps) sum += integer_of(values_[tap.offset]);
    Reduced reduced{wrapped(quotient(sum, divisor))};
    reduced.expectation.values.add(reduced.value);
    // OpenVINO multiplies by a reciprocal, which can tip an exact half either way unless it is
    // exact.
    if (plan_.integer_rounding == IntegerRounding::half_to_even && (divisor & (divisor - 1)) != 0) {
      const auto [truncated, remainder] = divide_exactly(sum, divisor);
      if (2 * remainder == (sum < 0 ? -divisor : divisor)) {
        reduced.expectation.values.add(wrapped(truncated));
        reduced.expectation.values.add(wrapped(truncated + (sum < 0 ? -1 : 1)));
      }
    }
    // 8-bit elements are expected to be summed in a wider type; the others may wrap in their own.
    if (type_.bytes > 1)
      reduced.expectation.alternative = wrapped(quotient(integer_of(wrapped(sum)), divisor));
    return reduced;
  }

  Reduced norm(const Window& window) const {
    const auto divisor = static_cast<Number>(plan_.divisor.value);
    Sum sum;
    for (const Tap& tap : window.taps)
      sum.add(powers_[tap.offset].exact, powers_[tap.offset].error);
    ValueSet values = bounds_.norm(sum, divisor);
    // A fractional power of -inf is finite or +inf through pow, but NaN through sqrt or log.
    const auto is_minus_infinity = [&](const Tap& tap) {
      return values_[tap.offset] == -kInfinity;
    };
    if (plan_.p != std::trunc(plan_.p) && std::ranges::any_of(window.taps, is_minus_infinity))
      values.nan = true;
    if (std::isnormal(sum.value()))
      return rounded(root(sum.value(), plan_.p) / divisor, values, sum);

    // A large p can take powers out of even Number's range. Those of x / scale stay within it.
    const Number scale = dominant_magnitude(window);
    if (!std::isnormal(scale) || std::isnormal(power(scale, plan_.p))) {
      return rounded(root(sum.value(), plan_.p) / divisor, values, sum);
    }
    Sum scaled;
    for (const Tap& tap : window.taps) {
      const Number term = power(values_[tap.offset] / scale, plan_.p);
      scaled.add(term, bounds_.power_error(term));
    }
    const ValueSet more = bounds_.norm(scaled, divisor);
    if (more.has_interval()) values.add(more.low * scale);
    if (more.has_interval()) values.add(more.high * scale);
    values.nan = values.nan || more.nan;
    return rounded(root(scaled.value(), plan_.p) * scale / divisor, values, scaled);
  }

  /// The magnitude whose power is greatest.
  Number dominant_magnitude(const Window& window) const {
    Number dominant = kNaN;
    for (const Tap& tap : window.taps) {
      const Number magnitude = std::abs(values_[tap.offset]);
      dominant = plan_.p > 0 ? std::fmax(dominant, magnitude) : std::fmin(dominant, magnitude);
    }
    return dominant;
  }

  std::int64_t divisor_of(const Window& window) const {
    const std::int64_t least = plan_.divisor.at_least_one ? 1 : 0;
    switch (plan_.divisor.count) {
      case Divisor::Count::real_taps: return std::max<std::int64_t>(std::ssize(window.taps), least);
      case Divisor::Count::padded_taps: return std::max(window.padded_taps, least);
      case Divisor::Count::all_taps: return window.all_taps;
      case Divisor::Count::fixed: break;
    }
    return plan_.divisor.value;
  }

  /// By way of double where that is exact, since the x87 unit changes its rounding mode to
  /// truncate.
  template <class Element>
  std::int64_t integer_of(Element element) const {
    return type_.bytes < sizeof(double) ? static_cast<std::int64_t>(static_cast<double>(element))
                                        : static_cast<std::int64_t>(element);
  }

  Int128 quotient(Int128 sum, std::int64_t divisor) const {
    const auto [truncated, remainder] = divide_exactly(sum, divisor);
    if (plan_.integer_rounding == IntegerRounding::toward_zero) return truncated;
    const auto magnitude = [](Int128 value) { return value < 0 ? -value : value; };
    const Int128 past_half = (2 * magnitude(remainder)) - magnitude(divisor);
    if (past_half < 0 || (past_half == 0 && truncated % 2 == 0)) return truncated;
    return truncated + ((sum < 0) == (divisor < 0) ? 1 : -1);
  }

  /// `value` modulo the range of the element type.
  Number wrapped(Int128 value) const {
    if (plan_.type == ElementType::i8) return static_cast<std::int8_t>(value);
    if (plan_.type == ElementType::u8) return static_cast<std::uint8_t>(value);
    if (plan_.type == ElementType::i32) return static_cast<std::int32_t>(value);
    return static_cast<std::int64_t>(value);
  }

  /// Rounding is monotonic, so the rounded ends of an interval enclose all its rounded values.
  Reduced rounded(Number exact, ValueSet values, const Sum& sum) const {
    if (values.has_interval()) {
      values.low = nearest_element(plan_.type, values.low);
      values.high = nearest_element(plan_.type, values.high);
      if (values.low < type_.lowest) values.minus_infinity = true;
      if (values.high > type_.highest) values.plus_infinity = true;
    }
    return {exact, -1, {values, kNaN, {.non_finite = !std::isfinite(sum.value())}}};
  }

  static Reduced undefined(Number principal) {
    Reduced reduced{principal};
    reduced.expectation.values.add(principal);
    reduced.expectation.facts.undefined = true;
    return reduced;
  }

  const Plan& plan_;
  const ElementTraits& type_;
  Bounds bounds_;
  std::span<Value> values_;
  std::vector<Power> powers_;
};

void advance(Shape& coordinates, const Shape& shape) {
  for (std::size_t axis = shape.size(); axis-- > 0;) {
    if (++coordinates[axis] < shape[axis]) return;
    coordinates[axis] = 0;
  }
}

/// Flattened, so that the Numbers of a window stay in registers.
template <class Value>
[[gnu::flatten]] Evaluation evaluate_as(const Plan& plan, const Tensor& input,
                                        Accumulation accumulation) {
  const Shape shape = output_shape(plan);
  Evaluation evaluation{{Tensor(plan.type, shape)}};
  Outputs& principal = evaluation.principal;
  if (plan.indices) principal.indices = Tensor(plan.indices->type, shape);
  evaluation.elements.reserve(principal.output.size());

  std::vector<Value> values = elements_of<Value>(input);
  const Evaluator<Value> evaluator(plan, values, accumulation);
  Windows windows(plan);
  Shape coordinates(shape.size());
  for (std::int64_t element = 0; element < principal.output.size(); ++element) {
    const Reduced reduced = evaluator.reduce(windows.at(coordinates));
    set_element(principal.output, element, reduced.value);
    if (principal.indices) set_element(*principal.indices, element, reduced.index);
    evaluation.elements.push_back(reduced.expectation);
    advance(coordinates, shape);
  }
  return evaluation;
}

}  // namespace

Reduced reduce_window(const Plan& plan, std::vector<Number> values, const Window& window,
                      Accumulation accumulation) {
  return reduce_in_place(plan, values, window, accumulation);
}

Reduced reduce_in_place(const Plan& plan, std::span<Number> values, const Window& window,
                        Accumulation accumulation) {
  return Evaluator<Number>(plan, values, accumulation).reduce(window);
}

Evaluation evaluate(const Plan& plan, const Tensor& input, Accumulation accumulation) {
  return plan.type == ElementType::i64 ? evaluate_as<Number>(plan, input, accumulation)
                                       : evaluate_as<double>(plan, input, accumulation);
}

}  // namespace poolcheck
