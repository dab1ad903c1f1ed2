#include "poolcheck/generators/values.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <utility>

#include "poolcheck/core/elements.hpp"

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
  scaled,      // far from 1, or just past what a narrower type holds
  cancelling,  // running sums, and bounds relative to the result
  extremes,    // the ends of the range
  floor,       // mostly the least value: a maximum that starts too high, or has no index
  subnormal,   // flushing to zero
  non_finite   // NaN and infinities among ordinary values
};

/// A longer tensor repeats this many values, which is faster than drawing more. As it is a prime,
/// an offset that wraps at a power of two still finds other values.
constexpr std::int64_t kValuePeriod = 1021;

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
        special_(below(5)),
        scale_(draw_scale()) {}

  bool is_ramp() const { return style_ == Style::rising || style_ == Style::falling; }
  /// Whether one special value would stand out among these.
  bool is_ordinary() const {
    return style_ == Style::mixed || style_ == Style::negative || style_ == Style::ties;
  }

  Number at(std::int64_t index) { return traits_.is_float ? float_at(index) : integer_at(index); }

 private:
  Style draw_style(Draw& draw) const {
    using enum Style;
    const int floats_only = traits_.is_float ? 1 : 0;
    // Only values near an end of the range overflow a 16-bit sum.
    const int long_sums = traits_.bytes == 1 && count_ > 128 ? 3 : 1;
    return draw.weighted<Style>({{26, mixed},
                                 {14, negative},
                                 {4, rising},
                                 {4, falling},
                                 {9, ties},
                                 {14, dense},
                                 {5 * long_sums, neighbours},
                                 {type_ == ElementType::f16 ? 12 : 4 * long_sums, large},
                                 {4, scaled},
                                 {4 * floats_only, cancelling},
                                 {5, extremes},
                                 {5, floor},
                                 {4 * floats_only, subnormal},
                                 {8 * floats_only, non_finite}});
  }

  Number draw_scale() {
    if (style_ != Style::scaled) return 1;
    switch (type_) {
      case ElementType::f64: return one_of({0x1p-160L, 0x1p-30L, 0x1p30L, 0x1p130L});
      case ElementType::f16: return one_of({0x1p-12L, 0x1p-8L, 0x1p3L, 0x1p6L});
      case ElementType::i32: return one_of({0x1p8L, 0x1p15L, 0x1p16L, 0x1p24L});
      case ElementType::i64: return one_of({0x1p24L, 0x1p31L, 0x1p32L, 0x1p53L});
      default: return one_of({0x1p-40L, 0x1p-24L, 0x1p12L, 0x1p34L});
    }
  }

  std::int64_t below(std::int64_t bound) {
    return static_cast<std::int64_t>(bits_.below(static_cast<std::uint64_t>(bound)));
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
      case Style::scaled: return scale_ * small();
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
      case Style::scaled:
        return (traits_.bytes == 1 ? middle : sign_ * scale_) + static_cast<Number>(below(8) - 3);
      case Style::extremes: return one_of({lowest, highest, middle, middle - 1});
      case Style::floor: return is_rare() ? lowest + 1 : lowest;
      default: return middle + small();
    }
  }

  ElementType type_;
  const ElementTraits& traits_;
  std::int64_t count_;
  RandomBits bits_;
  Style style_;
  Number sign_;
  std::int64_t rarity_;
  std::int64_t special_;
  Number scale_;
};

/// Mostly where a loop ends: the last tap, a vector's tail, the last plane.
std::int64_t draw_lone_position(Draw& draw, std::int64_t count) {
  const auto reach =
      draw.weighted<std::int64_t>({{3, 1}, {3, 8}, {3, (count / 16) + 1}, {4, count}});
  return draw.percent(8) ? 0 : count - draw.between(1, std::min(reach, count));
}

/// Mostly a maximum: no ordinary value is as great as 126.
Number draw_lone_value(Draw& draw, const ElementTraits& type) {
  if (!type.is_float) return draw.percent(80) ? type.highest : type.lowest;
  return draw.weighted<Number>({{8, 126}, {5, kNaN}, {2, -kInfinity}, {1, kInfinity}});
}

}  // namespace

Tensor draw_tensor(Draw& draw, ElementType type, Shape shape) {
  Tensor tensor(type, std::move(shape));
  draw_values(draw, tensor);
  return tensor;
}

void draw_values(Draw& draw, Tensor& tensor) {
  const ElementType type = tensor.type();
  Filler filler(draw, type, tensor.size());
  const std::int64_t count = tensor.size();
  const std::int64_t drawn = filler.is_ramp() ? count : std::min(count, kValuePeriod);
  for (std::int64_t index = 0; index < drawn; ++index) set_element(tensor, index, filler.at(index));
  const std::span<std::byte> bytes = tensor.bytes();
  for (std::size_t done = drawn * traits(type).bytes; done < bytes.size(); done *= 2)
    std::memcpy(&bytes[done], bytes.data(), std::min(done, bytes.size() - done));

  // In a long tensor, ordinary values have a maximum near the start of every window.
  if (count > 1 && filler.is_ordinary() && draw.percent(count > 200 ? 65 : 25)) {
    const std::int64_t position = draw_lone_position(draw, count);
    tensor.set(position, draw_lone_value(draw, traits(type)));
  }
}

void draw_sliding_values(Draw& draw, Tensor& tensor, const Plan& plan) {
  // Every type holds whole numbers this far from its middle.
  constexpr std::int64_t kHeight = 125;
  const auto axis = std::ranges::max_element(plan.axes, {}, &Axis::kernel);
  std::int64_t step = plan.layout == Layout::planar ? 1 : plan.channels;
  for (auto later = axis + 1; later != plan.axes.end(); ++later) step *= later->input;
  const std::int64_t middle = tensor.type() == ElementType::u8 ? 128 : 0;
  // On a ramp, each element is the maximum of the window that it ends, or of the one it begins.
  const auto slope = draw.weighted<std::int64_t>({{1, 1}, {1, -1}, {3, 0}});
  // A peak is the maximum of every window that has it, so it goes beside each likely seam.
  const auto period = draw.weighted<std::int64_t>({{1, axis->kernel}, {2, 64}, {1, 128}});
  const std::int64_t origin = draw.percent(30) ? axis->pad_begin : 0;
  const std::int64_t phase = origin + draw.between(0, 1);
  // A narrow type cannot hold a long ramp, which therefore starts again, at no fixed place.
  const std::int64_t span = traits(tensor.type()).bytes < 4 ? (2 * kHeight) + 1 : INT64_MAX;
  const std::int64_t start = draw.between(0, 2 * kHeight);
  RandomBits bits = draw.stream();
  for (std::int64_t index = 0; index < tensor.size(); ++index) {
    const std::int64_t position = index / step % axis->input;
    const auto noise = static_cast<std::int64_t>(bits.below(kHeight)) + 1;
    const std::int64_t ramp = slope * ((((index / step) + start) % span) - kHeight);
    const std::int64_t peaks = (position + phase) % period == 0 ? noise : -noise;
    set_element(tensor, index, static_cast<Number>(middle + (slope == 0 ? peaks : ramp)));
  }
}

void scatter_special_values(Draw& draw, Tensor& tensor) {
  const ElementTraits& type = traits(tensor.type());
  const Number value = type.is_float
                           ? draw.weighted<Number>({{4, kNaN}, {1, -kInfinity}, {1, kInfinity}})
                           : draw.one_of({type.lowest, type.highest});
  RandomBits bits = draw.stream();
  for (std::int64_t index = 0; index < tensor.size(); ++index) {
    if (bits.below(8) == 0) tensor.set(index, value);
  }
}

void overwrite_values(Tensor& tensor, std::span<const std::uint8_t> bytes) {
  const std::size_t width = traits(tensor.type()).bytes;
  const auto count = std::min(tensor.size(), static_cast<std::int64_t>(bytes.size() / width));
  for (std::int64_t index = 0; index < count; ++index) {
    const Number value = load_element(tensor.type(), &std::as_bytes(bytes)[index * width]);
    // A stored case has only one NaN.
    tensor.set(index, std::isnan(value) ? kNaN : value);
  }
}

}  // namespace poolcheck
