#include "poolcheck/optimized/kernels/dispatch.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "poolcheck/optimized/kernels/scale.cpp"
#include <hwy/foreach_target.h>  // Compiles this file again for each target.
#include <hwy/highway.h>

// After highway.h, as it depends on the target.
#include <hwy/contrib/math/math-inl.h>

#include <cmath>
#include <type_traits>
#include <utility>

#include "poolcheck/optimized/kernels/codecs-inl.hpp"
#include "poolcheck/optimized/kernels/prefetch-inl.hpp"
#include "poolcheck/optimized/kernels/quotients-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace poolcheck::optimized::HWY_NAMESPACE {
namespace {

template <class T>
constexpr std::int64_t kLanes = kLaneCount<hn::ScalableTag<T>>;

template <class T>
void libm_power(const T* from, T* to, std::int64_t count, double exponent, bool absolute) {
  for (std::int64_t at = 0; at < count; ++at) {
    const double base = from[at];
    to[at] = static_cast<T>(std::pow(absolute ? std::abs(base) : base, exponent));
  }
}

void any_power(const double* from, double* to, std::int64_t count, double exponent, bool absolute) {
  libm_power(from, to, count, exponent, absolute);
}

/// exp(exponent * ln x) in f64 has bits to spare for f32. Highway's Exp and Log know none of pow's
/// special cases, so a vector that has one goes to the C library.
void any_power(const float* from, float* to, std::int64_t count, double exponent, bool absolute) {
  // Highway's portable targets would turn an overflow into the greatest float.
#if HWY_HAVE_FLOAT64 && HWY_TARGET != HWY_SCALAR && HWY_TARGET != HWY_EMU128
  // Beyond this, the result is 0 or infinite in f32.
  constexpr double kGreatestLogarithm = 110;
  const hn::ScalableTag<double> tag;
  const hn::Rebind<float, decltype(tag)> floats;
  const double remainder = std::abs(std::fmod(exponent, 2));
  const bool drops_sign = absolute || remainder == 0;
  const bool keeps_sign = !absolute && remainder == 1;
  for (; count >= kLanes<double>;
       count -= kLanes<double>, from += kLanes<double>, to += kLanes<double>) {
    const auto base = hn::PromoteTo(tag, hn::LoadU(floats, from));
    const auto magnitude = drops_sign || keeps_sign ? hn::Abs(base) : base;
    const auto is_zero = hn::Eq(magnitude, hn::Zero(tag));
    const auto is_positive = hn::And(hn::Gt(magnitude, hn::Zero(tag)), hn::IsFinite(magnitude));
    if (!hn::AllTrue(tag, exponent > 0 ? hn::Or(is_positive, is_zero) : is_positive)) {
      libm_power(from, to, kLanes<double>, exponent, absolute);
      continue;
    }
    const auto logarithm = hn::Log(tag, hn::IfThenElse(is_zero, hn::Set(tag, 1), magnitude));
    const auto bound = hn::Set(tag, kGreatestLogarithm);
    auto result =
        hn::Exp(tag, hn::Clamp(hn::Mul(logarithm, hn::Set(tag, exponent)), hn::Neg(bound), bound));
    result = hn::IfThenZeroElse(is_zero, result);
    if (keeps_sign) result = hn::CopySignToAbs(result, base);
    hn::StoreU(hn::DemoteTo(floats, result), floats, to);
  }
#endif
  libm_power(from, to, count, exponent, absolute);
}

template <class T, class Function>
HWY_INLINE void transform(const T* from, T* to, std::int64_t count, const Function& function) {
  const hn::ScalableTag<T> tag;
  for (; count >= kLanes<T>; count -= kLanes<T>, from += kLanes<T>, to += kLanes<T>) {
    prefetch(from, kBytesAhead);
    hn::StoreU(function(hn::LoadU(tag, from)), tag, to);
  }
  if (count > 0) store_first(function(load_first(tag, from, count)), tag, to, count);
}

template <class T, bool Absolute>
void power(const void* bases, void* powers, std::int64_t count, double p) {
  using Vector = hn::Vec<hn::ScalableTag<T>>;
  const auto* from = static_cast<const T*>(bases);
  auto* to = static_cast<T*>(powers);
  const auto first = [](Vector x) HWY_ATTR { return Absolute ? hn::Abs(x) : x; };
  // Each product adds a rounding, and a cube is the last power that stays within 2 ulp.
  if (p == 1) return transform(from, to, count, first);
  if (p == 2) return transform(from, to, count, [](Vector x) HWY_ATTR { return hn::Mul(x, x); });
  if (p != 3) return any_power(from, to, count, p, Absolute);
  transform(from, to, count, [&](Vector x) HWY_ATTR { return hn::Mul(hn::Mul(x, x), first(x)); });
}

/// Within an ulp, for `x` from 2^-100 to 2^100.
HWY_INLINE Floats cube_root(Floats x) {
  const FloatTag tag;
  const Floats third = hn::Set(tag, 1.0F / 3);
  // A float's bits are nearly its logarithm, so this is x^(-1/3) to 4%.
  const Floats logarithm = hn::ConvertTo(tag, bits(x));
  const Floats guess = hn::NegMulAdd(logarithm, third, hn::Set(tag, 0x54a2'3300p0F));
  Floats inverse = hn::BitCast(tag, hn::ConvertTo(BitsTag(), guess));
  // Newton's method for the inverse needs no division.
  const Floats third_of_x = hn::Mul(x, third);
  for (int step = 0; step < 2; ++step) {
    inverse = hn::Mul(inverse, hn::NegMulAdd(hn::Mul(third_of_x, inverse),
                                             hn::Mul(inverse, inverse), hn::Set(tag, 4.0F / 3)));
  }
  const Floats slope = hn::Mul(inverse, inverse);
  const Floats root = hn::Mul(x, slope);
  return hn::MulAdd(hn::NegMulAdd(hn::Mul(root, root), root, x), hn::Mul(slope, third), root);
}

void cube_roots(const float* from, float* to, std::int64_t count) {
  const FloatTag tag;
  for (; count >= kLanes<float>;
       count -= kLanes<float>, from += kLanes<float>, to += kLanes<float>) {
    const Floats x = hn::LoadU(tag, from);
    const auto is_zero = hn::Eq(x, hn::Zero(tag));
    const auto is_usual =
        hn::And(hn::Gt(x, hn::Set(tag, 0x1p-100F)), hn::Lt(x, hn::Set(tag, 0x1p100F)));
    if (hn::AllTrue(tag, hn::Or(is_usual, is_zero))) {
      const Floats roots = cube_root(hn::IfThenElse(is_zero, hn::Set(tag, 1), x));
      hn::StoreU(hn::IfThenZeroElse(is_zero, roots), tag, to);
    } else {
      any_power(from, to, kLanes<float>, 1.0 / 3, false);
    }
  }
  any_power(from, to, count, 1.0 / 3, false);
}

template <class T>
void root(const void* sums, void* roots, std::int64_t count, double p) {
  using Vector = hn::Vec<hn::ScalableTag<T>>;
  const auto* from = static_cast<const T*>(sums);
  auto* to = static_cast<T*>(roots);
  if (p == 1) return transform(from, to, count, [](Vector x) HWY_ATTR { return x; });
  if (p == 2) return transform(from, to, count, [](Vector x) HWY_ATTR { return hn::Sqrt(x); });
  if constexpr (std::is_same_v<T, float>) {
    if (p == 3) return cube_roots(from, to, count);
  }
  any_power(from, to, count, 1 / p, false);
}

/// Divides the blocks of one row.
template <class T>
struct RowDivision {
  template <class Block>
  HWY_INLINE void operator()(Block block, std::int64_t cell) const {
    const hn::ScalableTag<T> tag;
    std::array<hn::Vec<hn::ScalableTag<T>>, Block::kCount> quotients{};
    POOLCHECK_UNROLL
    for (int at = 0; at < Block::kCount; ++at) {
      auto divisors = hn::Set(tag, divisor);
      auto reciprocals = hn::Set(tag, reciprocal);
      if (columns != nullptr) {
        divisors = hn::Mul(divisors, block.load(tag, columns + cell, at));
        reciprocals = hn::Mul(reciprocals, block.load(tag, columns + length + cell, at));
      }
      quotients[at] = quotient(block.load(tag, sums + cell, at), divisors, reciprocals);
    }
    POOLCHECK_UNROLL
    for (int at = 0; at < Block::kCount; ++at) block.store(quotients[at], tag, sums + cell, at);
  }

  T* sums;
  std::int64_t length;
  const T* columns;
  T divisor;
  T reciprocal;
};

template <class T>
void divide(const Division& division, std::int64_t planes, Cells sums) {
  RowDivision<T> row{static_cast<T*>(sums.values), division.row_cells, nullptr, 1, 1};
  if (!division.columns.empty()) {
    if constexpr (std::is_same_v<T, float>) {
      row.columns = division.float_columns.data();
    } else {
      row.columns = division.double_columns.data();
    }
  } else if (division.rows.size() == 1) {
    row.length *= std::exchange(planes, 1);
  }
  for (std::int64_t plane = 0; plane < planes; ++plane) {
    for (const std::int64_t divisor : division.rows) {
      row.divisor = static_cast<T>(divisor);
      row.reciprocal = 1 / row.divisor;
      for_blocks<2, kLanes<T>>(0, row.length, false, row);
      row.sums += row.length;
    }
  }
}

template <class T>
Scalings scalings_of(bool absolute) {
  return {absolute ? power<T, true> : power<T, false>, root<T>, divide<T>};
}

Scalings choose_scalings(const Arithmetic& arithmetic) {
  const bool absolute = arithmetic.norm && arithmetic.norm->absolute;
  switch (arithmetic.lane) {
    case ElementType::f32: return scalings_of<float>(absolute);
    case ElementType::f64: return scalings_of<double>(absolute);
    default: return {.divide = wide_division(arithmetic.rounding)};
  }
}

}  // namespace
}  // namespace poolcheck::optimized::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace poolcheck::optimized {

HWY_EXPORT(choose_scalings);

Scalings scalings(std::int64_t target, const Arithmetic& arithmetic) {
  return entry_for(target, HWY_DISPATCH_TABLE(choose_scalings))(arithmetic);
}

}  // namespace poolcheck::optimized
#endif
