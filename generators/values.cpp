#include "poolcheck/generators/values.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace poolcheck {
namespace {

enum class Style {
  mixed,       // any misplaced tap changes the answer
  negative,    // padding with zeros, or starting a maximum from zero
  rising,      // the last tap decides
  falling,     // the first tap decides
  ties,        // index order, and the two zeros
  dense,       // every digit in use: narrow sums and sloppy rounding
  neighbours,  // differ in the last digit only: comparing in a narrower type
  large,       // sums that overflow a narrow accumulator
  cancelling,  // running sums, and bounds relative to the result
  extremes,    // the ends of the range
  floor,       // mostly the least value: a maximum that starts too high, or has no index
  subnormal,   // flushing to zero
  non_finite   // NaN and infinities among ordinary values
};

/// Only exact operations, so that every machine makes the same values.
class Filler {
 public:
  Filler(Draw& draw, ElementType type, std::int64_t count)
      : type_(type),
        traits_(traits(type)),
        count_(count),
        bits_(draw.stream()),
        style_(draw_style(draw)),
        sign_(below(2) == 0 ? 1 : -1),
        rarity_(std::int64_t{2} << below(5)),
        special_(below(5)) {}

  Number at(std::int64_t index) { return traits_.is_float ? float_at(index) : integer_at(index); }

 private:
  Style draw_style(Draw& draw) const {
    using enum Style;
    const int floats_only = traits_.is_float ? 1 : 0;
    return draw.weighted<Style>({{20, mixed},
                                 {12, negative},
                                 {4, rising},
                                 {4, falling},
                                 {9, ties},
                                 {14, dense},
                                 {4, neighbours},
                                 {4, large},
                                 {4 * floats_only, cancelling},
                                 {5, extremes},
                                 {5, floor},
                                 {4 * floats_only, subnormal},
                                 {11 * floats_only, non_finite}});
  }

  std::int64_t below(std::int64_t bound) {
    // Scaling the top 32 bits avoids a division for each element.
    return static_cast<std::int64_t>(((bits_.next() >> 32U) * static_cast<std::uint64_t>(bound)) >>
                                     32U);
  }
  /// In [-1, 1), with 64 random digits.
  Number signed_fraction() {
    return static_cast<Number>(static_cast<std::int64_t>(bits_.next())) * 0x1p-63L;
  }
  Number small() { return static_cast<Number>(below(199) - 99); }
  bool is_rare() { return below(rarity_) == 0; }
  Number one_of(std::initializer_list<Number> choices) {
    return choices.begin()[below(std::ssize(choices))];
  }

  Number float_at(std::int64_t index) {
    switch (style_) {
      case Style::mixed: return small() / 2;
      case Style::negative: return -1 - std::abs(small());
      case Style::rising: return static_cast<Number>(index + 1);
      case Style::falling: return static_cast<Number>(count_ - index) * (sign_ > 0 ? 1 : 0.5L);
      case Style::ties: return sign_ > 0 ? one_of({1, 2, 2}) : one_of({-1, 0, -0.0L});
      case Style::dense: return special_ == 0 ? 2 + signed_fraction() : 8 * signed_fraction();
      case Style::neighbours:
        return sign_ * (1 + (2 * traits_.unit_roundoff * static_cast<Number>(below(8))));
      case Style::large:
        return sign_ * (type_ == ElementType::f16 ? 32768 : 0x1p24L) *
               (1 + (signed_fraction() / 2));
      case Style::cancelling:
        return is_rare()
                   ? one_of({-1, 1}) * std::min(1 / traits_.unit_roundoff, traits_.highest / 8) * 4
                   : small();
      case Style::extremes:
        return one_of(
            {traits_.lowest, traits_.highest, traits_.highest / 2, traits_.smallest_normal, 1, -1});
      case Style::floor:
        return is_rare() ? one_of({traits_.lowest, -1}) : (sign_ > 0 ? traits_.lowest : -kInfinity);
      case Style::subnormal:
        return sign_ > 0 ? traits_.smallest_normal * signed_fraction()
                         : traits_.smallest_subnormal * small();
      case Style::non_finite: return is_rare() ? non_finite() : small();
    }
    return 0;
  }

  Number non_finite() {
    if (special_ <= 1) return kNaN;
    return special_ == 2 ? sign_ * kInfinity
                         : one_of({kInfinity, -kInfinity, special_ == 3 ? kNaN : -kInfinity});
  }

  Number integer_at(std::int64_t index) {
    const Number lowest = traits_.lowest;
    const Number highest = traits_.highest;
    const Number middle = (lowest + highest + 1) / 2;
    const auto near_end = [&](bool is_high, std::int64_t spread) {
      const auto step = static_cast<Number>(below(spread));
      return is_high ? highest - step : lowest + step;
    };
    switch (style_) {
      case Style::negative: return middle - 1 - std::abs(small());
      case Style::rising: return middle + static_cast<Number>(index % 251) - 125;
      case Style::falling: return middle - static_cast<Number>(index % 251) + 125;
      case Style::ties: return static_cast<Number>(below(3));
      case Style::dense: return middle + std::floor(signed_fraction() * (highest - middle + 1));
      case Style::neighbours: return near_end(sign_ > 0, 4);
      case Style::large: return near_end(sign_ > 0, 64);
      case Style::extremes: return one_of({lowest, highest, middle, middle - 1});
      case Style::floor: return is_rare() ? lowest + 1 : lowest;
      default: return middle + small();
    }
  }

  ElementType type_;
  const ElementTraits& traits_;
  std::int64_t count_;
  rc::Random bits_;
  Style style_;
  Number sign_;
  std::int64_t rarity_;
  std::int64_t special_;
};

}  // namespace

Tensor draw_tensor(Draw& draw, ElementType type, Shape shape) {
  Tensor tensor(type, std::move(shape));
  Filler filler(draw, type, tensor.size());
  for (std::int64_t index = 0; index < tensor.size(); ++index) tensor.set(index, filler.at(index));
  return tensor;
}

}  // namespace poolcheck
