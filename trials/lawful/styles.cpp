#include "poolcheck/trials/lawful/styles.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <span>

namespace poolcheck::trials {
namespace {

using Order = SumStyle::Order;
using Scaling = SumStyle::Scaling;
using Power = SumStyle::Power;

/// One window in the arithmetic of `Real`.
template <class Real>
class Summation {
 public:
  Summation(const Plan& plan, const Gathered& window, const SumStyle& style)
      : plan_(plan),
        window_(window),
        style_(style),
        terms_(window.values.begin(), window.values.end()),
        divisor_(static_cast<Real>(window.counts.of(plan.divisor))),
        p_(static_cast<Real>(plan.p)) {}

  Real result() { return plan_.reduction == Reduction::lp ? norm() : average(); }

 private:
  Real average() {
    if (style_.scaling == Scaling::each_term) {
      for (Real& term : terms_) term /= divisor_;
      return sum();
    }
    if (style_.scaling == Scaling::fused) {
      Real total = 0;
      for (const Real term : terms_) total = std::fma(term, 1 / divisor_, total);
      return total;
    }
    return scales_each_axis() ? sum() : divided(sum(), divisor_);
  }

  Real norm() {
    for (Real& term : terms_) term = plan_.absolute ? std::abs(term) : term;
    if (style_.scaling == Scaling::fused && p_ == 2) {
      Real total = 0;
      for (const Real term : terms_) total = std::fma(term, term, total);
      return divided(std::sqrt(total), divisor_);
    }
    const Real scale = style_.power == Power::scaled_by_maximum ? safe_scale() : 1;
    for (Real& term : terms_) term = raised(term / scale, p_);
    return divided(raised(sum(), 1 / p_) * scale, divisor_);
  }

  /// The greatest magnitude, as BLAS scales a norm; or 1 where that would lose what counts. Below
  /// p = 1 an element too small to divide by it can still matter, and a negative one still
  /// makes a fractional power NaN.
  Real safe_scale() const {
    if (p_ < 1 || (!plan_.absolute && p_ != std::trunc(p_))) return 1;
    Real greatest = 0;
    for (const Real term : terms_) greatest = std::max(greatest, std::abs(term));
    return greatest > 0 && std::isfinite(greatest) ? greatest : 1;
  }

  Real raised(Real base, Real exponent) const {
    const bool is_whole = exponent == std::trunc(exponent);
    if (style_.power == Power::multiply && exponent == Real{0.5}) return std::sqrt(base);
    if (style_.power == Power::multiply && is_whole && std::abs(exponent) <= 64) {
      Real product = base;
      for (int factors = 1; factors < static_cast<int>(std::abs(exponent)); ++factors)
        product *= base;
      return exponent < 0 ? 1 / product : product;
    }
    if (style_.power != Power::exp_log) return std::pow(base, exponent);
    const Real magnitude = std::exp(exponent * std::log(is_whole ? std::abs(base) : base));
    return is_whole && std::fmod(exponent, Real{2}) != 0 ? std::copysign(magnitude, base)
                                                         : magnitude;
  }

  Real divided(Real value, Real divisor) const {
    const bool multiplies =
        style_.scaling == Scaling::reciprocal || style_.scaling == Scaling::each_axis_reciprocal;
    return multiplies ? value * (1 / divisor) : value / divisor;
  }

  bool scales_each_axis() const {
    return plan_.divisor.count != Divisor::Count::fixed &&
           (style_.scaling == Scaling::each_axis ||
            style_.scaling == Scaling::each_axis_reciprocal);
  }

  Real sum() {
    if (terms_.empty()) return 0;
    switch (style_.order) {
      case Order::reversed: return std::accumulate(terms_.rbegin(), terms_.rend(), Real{0});
      case Order::pairwise: return pairwise(terms_);
      case Order::lanes: return in_lanes();
      case Order::separable: return axis_by_axis();
      case Order::forward: break;
    }
    return std::accumulate(terms_.begin(), terms_.end(), Real{0});
  }

  static Real pairwise(std::span<const Real> terms) {
    if (terms.size() == 1) return terms.front();
    return pairwise(terms.first(terms.size() / 2)) + pairwise(terms.subspan(terms.size() / 2));
  }

  Real in_lanes() const {
    std::array<Real, 8> lanes{};
    for (std::size_t i = 0; i < terms_.size(); ++i) lanes[i % lanes.size()] += terms_[i];
    return pairwise(lanes);
  }

  Real axis_by_axis() {
    for (std::size_t axis = window_.axes.size(); axis-- > 0;) {
      const TapCounts& along = window_.axes[axis];
      const std::int64_t lines = std::ssize(terms_) / along.real;
      for (std::int64_t line = 0; line < lines; ++line) {
        const auto first = terms_.begin() + (line * along.real);
        const Real total = std::accumulate(first, first + along.real, Real{0});
        terms_[line] =
            scales_each_axis() ? divided(total, static_cast<Real>(along.of(plan_.divisor))) : total;
      }
      terms_.resize(lines);
    }
    return terms_.front();
  }

  const Plan& plan_;
  const Gathered& window_;
  const SumStyle& style_;
  std::vector<Real> terms_;
  Real divisor_;
  Real p_;
};

}  // namespace

std::int64_t choose_maximum(const Gathered& window, const MaximumStyle& style) {
  std::vector<std::int64_t> winners;
  Number best = -kInfinity;
  for (std::int64_t place = 0; place < std::ssize(window.values); ++place) {
    const Number value = window.values[place];
    if (std::isnan(value) && style.skips_nan) continue;
    if (!std::isnan(best) && (std::isnan(value) || value > best)) {
      best = value;
      winners.clear();
    }
    if (std::isnan(value) || value == best) winners.push_back(place);
  }
  if (winners.empty()) return -1;
  if (style.tie == MaximumStyle::Tie::first) return winners.front();
  if (style.tie == MaximumStyle::Tie::last) return winners.back();
  return winners[((window.number + 1) * 0x9e3779b97f4a7c15U >> 32U) % winners.size()];
}

Number reduce_floats(const Plan& plan, const Gathered& window, const SumStyle& style) {
  if (style.in_f64 || plan.type == ElementType::f64)
    return Summation<double>(plan, window, style).result();
  return Summation<float>(plan, window, style).result();
}

}  // namespace poolcheck::trials
