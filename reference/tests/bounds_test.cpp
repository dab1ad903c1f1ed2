#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <random>
#include <span>

#include "poolcheck/reference/evaluation.hpp"

namespace poolcheck {
namespace {

using enum ElementType;

/// What is acceptable for one window over all of `values`.
ValueSet acceptable(Reduction reduction, ElementType type, const std::vector<Number>& values,
                    double p = 2, Accumulation accumulation = Accumulation::at_least_f32) {
  const std::int64_t count = std::ssize(values);
  Plan plan{
      .type = type, .axes = {{.input = count, .kernel = count}}, .reduction = reduction, .p = p};
  if (reduction == Reduction::average) plan.divisor.count = Divisor::Count::real_taps;
  return evaluate(plan, Tensor(type, {1, 1, count}, values), accumulation).elements.front().values;
}

template <class Real>
Real pairwise_sum(std::span<const Real> terms) {
  if (terms.size() == 1) return terms.front();
  return pairwise_sum(terms.first(terms.size() / 2)) +
         pairwise_sum(terms.subspan(terms.size() / 2));
}

/// The sums of correct implementations: in order, backwards, as a tree, and sorted.
template <class Real>
std::vector<Real> sums_in_every_order(std::vector<Real> terms) {
  std::vector<Real> sums{std::accumulate(terms.begin(), terms.end(), Real{0}),
                         std::accumulate(terms.rbegin(), terms.rend(), Real{0}),
                         pairwise_sum<Real>(terms)};
  std::ranges::sort(terms);
  sums.push_back(std::accumulate(terms.begin(), terms.end(), Real{0}));
  return sums;
}

template <class Real, class Function>
std::vector<Real> mapped(std::vector<Real> values, Function function) {
  std::ranges::transform(values, values.begin(), function);
  return values;
}

template <class Real>
void expect_correct_averages_pass(ElementType type, const std::vector<Real>& x) {
  const ValueSet averages = acceptable(Reduction::average, type, {x.begin(), x.end()});
  const auto count = static_cast<Real>(x.size());
  for (const Real sum : sums_in_every_order(x)) {
    ASSERT_TRUE(averages.contains(sum / count));
    ASSERT_TRUE(averages.contains(sum * (1 / count)));
  }
  for (const Real sum :
       sums_in_every_order(mapped(x, [&](Real value) { return value * (1 / count); }))) {
    ASSERT_TRUE(averages.contains(sum));
  }
}

template <class Real>
void expect_correct_norms_pass(ElementType type, const std::vector<Real>& x, Real p) {
  const ValueSet norms = acceptable(Reduction::lp, type, {x.begin(), x.end()}, p);
  const auto through_pow = [](Real base, Real exponent) {
    return std::pow(std::abs(base), exponent);
  };
  const auto through_exp = [](Real base, Real exponent) {
    return std::exp(exponent * std::log(std::abs(base)));
  };
  for (Real (*raise)(Real, Real) : {+through_pow, +through_exp}) {
    for (const Real sum :
         sums_in_every_order(mapped(x, [&](Real value) { return raise(value, p); }))) {
      ASSERT_TRUE(norms.contains(raise(sum, 1 / p))) << "p " << p << ", first " << x.front();
    }
  }
}

/// Windows of every magnitude, the ends of the range most often.
template <class Real>
void expect_correct_implementations_pass(ElementType type) {
  using Limits = std::numeric_limits<Real>;
  std::mt19937_64 random(1);  // NOLINT(bugprone-random-generator-seed): the test must repeat
  for (int trial = 0; trial < 1500 && !testing::Test::HasFailure(); ++trial) {
    const int least = Limits::min_exponent - Limits::digits;
    const int top =
        std::clamp(std::uniform_int_distribution(least - 30, Limits::max_exponent + 30)(random),
                   least + 5, Limits::max_exponent);
    std::vector<Real> x(1 + (random() % 40));
    for (Real& value : x) {
      value = std::ldexp(
          std::uniform_real_distribution<Real>(trial % 2 == 0 ? -0.999 : 0.5, 0.999)(random),
          top - static_cast<int>(random() % 3));
    }
    expect_correct_averages_pass(type, x);
    for (const double p : {1.0, 2.0, 3.0, 0.5, 7.0, -2.0})
      expect_correct_norms_pass(type, x, static_cast<Real>(p));
  }
}

TEST(Bounds, AdmitCorrectImplementationsInF32) { expect_correct_implementations_pass<float>(f32); }
TEST(Bounds, AdmitCorrectImplementationsInF64) { expect_correct_implementations_pass<double>(f64); }

TEST(Bounds, AreAFewUlpsForASmallWindow) {
  const ValueSet average = acceptable(Reduction::average, f32, {1, 1, 1, 1});
  EXPECT_EQ(average.low, 1 - (5 * 0x1p-24L));
  EXPECT_LE(average.high, 1 + (6 * 0x1p-24L));
  const ValueSet norm = acceptable(Reduction::lp, f32, {3, 4});
  EXPECT_LT(norm.high - norm.low, 5 * 4e-6L);
  EXPECT_FALSE(acceptable(Reduction::average, f64, {0.1L, 0.2L}).contains(0.15F));
}

TEST(Bounds, FollowTheMagnitudesAndNotTheResult) {
  EXPECT_TRUE(acceptable(Reduction::average, f32, {1e8, 3, -1e8}).contains(0));
  EXPECT_FALSE(acceptable(Reduction::average, f32, {1, 3, -1}).contains(0.9999L));
}

TEST(Bounds, AdmitOverflowOnlyWhereASumCanOverflow) {
  const Number most = traits(f32).highest;
  const ValueSet both_ways = acceptable(Reduction::average, f32, {most, most, -most, -most});
  EXPECT_TRUE(both_ways.contains(0) && both_ways.contains(kInfinity) && both_ways.contains(kNaN));
  const ValueSet upward = acceptable(Reduction::average, f32, {most, most});
  EXPECT_TRUE(upward.contains(most) && upward.contains(kInfinity));
  EXPECT_FALSE(upward.contains(-kInfinity) || upward.contains(kNaN));
  EXPECT_FALSE(acceptable(Reduction::average, f32, {most / 4, most / 4}).contains(kInfinity));
  EXPECT_FALSE(acceptable(Reduction::average, f32, {kInfinity, 1}).contains(most));
  EXPECT_FALSE(acceptable(Reduction::average, f32, {kNaN, 1}).contains(1));
}

TEST(Bounds, DoNotAdmitFlushedSubnormals) {
  EXPECT_FALSE(acceptable(Reduction::average, f32, {1e-40L, 1e-40L}).contains(0));
  EXPECT_FALSE(acceptable(Reduction::average, f16, {0x1p-24L, 0x1p-24L}).contains(0));
}

TEST(Bounds, AdmitUnderflowOfAPowerButNothingAboveTheNorm) {
  const ValueSet zeros = acceptable(Reduction::lp, f32, {0, 0}, 20);
  EXPECT_TRUE(zeros.low == 0 && zeros.high == 0);
  const ValueSet small = acceptable(Reduction::lp, f32, {0.01L, 0.02L}, 50);
  EXPECT_TRUE(small.contains(0) && small.contains(0.02F));
  EXPECT_LT(small.high, 0.022L);
}

TEST(Bounds, HoldTheNormAtAnExtremeP) {
  for (const double p : {1e12, 1e-12, -1e12})
    EXPECT_TRUE(acceptable(Reduction::lp, f32, {1}, p).contains(1)) << p;
}

TEST(Bounds, ExpectSixteenBitsToBeSummedInF32UnlessRelaxed) {
  const std::vector<Number> large(64, 1500);
  const std::vector<Number> ones(512, 1);
  EXPECT_FALSE(acceptable(Reduction::average, f16, large).contains(kInfinity));
  EXPECT_FALSE(acceptable(Reduction::average, bf16, ones).contains(0.5));
  EXPECT_TRUE(acceptable(Reduction::average, f16, large, 2, Accumulation::element_type)
                  .contains(kInfinity));
  EXPECT_TRUE(
      acceptable(Reduction::average, bf16, ones, 2, Accumulation::element_type).contains(0.5));
}

TEST(Bounds, APowerDoesNotDependOnThoseBeforeIt) {
  // These differ in less than a double holds, or only in the sign of a zero.
  for (int round = 0; round < 2; ++round) {
    for (const Number base : {3.0L, std::nextafter(3.0L, 4.0L), 0.0L, -0.0L, 1e4000L, 2e4000L}) {
      for (const Number p : {-3.0L, 0.5L, std::nextafter(0.5L, 1.0L)}) {
        EXPECT_EQ(power(base, p), std::pow(base, p));
        EXPECT_EQ(root(base, p), std::pow(base, 1 / p));
      }
    }
  }
}

TEST(Bounds, ThePowerJustBelowTwoErrsLikeThoseBelowIt) {
  const Bounds bounds({.axes = {{}}, .reduction = Reduction::lp}, Accumulation::at_least_f32);
  const auto share = [&](Number power) {
    return static_cast<double>(bounds.power_error(power) / power);
  };
  EXPECT_DOUBLE_EQ(share(std::nextafter(2.0L, 1.0L)), share(1.5L));
  EXPECT_DOUBLE_EQ(share(2), share(3));
  EXPECT_GT(share(2), 1.1 * share(1.5L));
}

}  // namespace
}  // namespace poolcheck
