#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "poolcheck/core/element_type.hpp"
#include "poolcheck/core/tensor.hpp"

namespace poolcheck {

enum class Layout {
  planar,        ///< N, C, spatial axes
  channels_last  ///< N, spatial axes, C
};

constexpr std::string_view name(Layout layout) {
  return layout == Layout::planar ? "planar" : "channels-last";
}

/// The windows along one spatial axis.
///
/// Tap j of window o sits at o * stride - pad_begin + j * dilation, for j < kernel. A tap is real
/// inside [0, input), padding elsewhere below input + pad_end, and overhang from there on. Only
/// real taps hold values, and a window may have none.
struct Axis {
  std::int64_t input = 1;   ///< May be 0.
  std::int64_t output = 1;  ///< May be 0, and need not follow from the other fields.
  std::int64_t kernel = 1;
  std::int64_t stride = 1;
  std::int64_t dilation = 1;
  std::int64_t pad_begin = 0;  ///< Negative where the first window starts inside the input.
  std::int64_t pad_end = 0;    ///< Never negative.
  /// Window o instead covers floor(o * input / output) up to ceil((o + 1) * input / output),
  /// exclusive. The five fields above keep their defaults, and input is at least 1.
  bool adaptive = false;

  bool operator==(const Axis&) const = default;
};

enum class Reduction {
  /// The first greatest real tap in row-major order, which also decides between the two zeros.
  /// NaN wins, at its last position. With no real tap: -inf or the lowest integer, at index -1.
  maximum,
  /// sum(x) / divisor. Over a divisor of 0: NaN, or 0 for integers.
  average,
  /// pow(sum(pow(x, p)), 1 / p) / divisor, for floats only.
  lp
};

/// What a window's sum or norm is divided by.
struct Divisor {
  enum class Count {
    real_taps,
    padded_taps,  ///< Real taps and padding, but not overhang.
    all_taps,     ///< Overhang too.
    fixed         ///< `value`, which is never 0. The only kind that Reduction::lp uses.
  };
  Count count = Count::fixed;
  std::int64_t value = 1;
  /// A count of 0 is raised to 1, so that such a window averages to 0.
  bool at_least_one = false;

  bool operator==(const Divisor&) const = default;
};

/// How the exact quotient of an integer average becomes an integer. One that does not fit wraps.
enum class IntegerRounding { toward_zero, half_to_even };

/// The index of the element at batch n, channel c and spatial position x, in either layout, is
/// n * batch_step + c * channel_step + sum(x[i] * axis_steps[i]). A step may be 0.
struct IndexNumbering {
  ElementType type = ElementType::i64;  ///< i32 or i64.
  std::int64_t batch_step = 0;
  std::int64_t channel_step = 0;
  std::vector<std::int64_t> axis_steps;

  bool operator==(const IndexNumbering&) const = default;
};

/// What a case means once its opset's rules are applied. It knows no opset.
///
/// Whoever builds a plan makes sure that every tap position, padded size, kernel volume and
/// element count fits in 63 bits.
struct Plan {
  ElementType type = ElementType::f32;
  Layout layout = Layout::planar;  ///< Of the input, the output and the indices.
  bool has_batch_axis = true;      ///< If not, `batch` is 1 and shapes leave it out.
  std::int64_t batch = 1;          ///< May be 0.
  std::int64_t channels = 1;       ///< May be 0.
  std::vector<Axis> axes;          ///< At least one, outermost first.

  Reduction reduction = Reduction::maximum;
  Divisor divisor;
  IntegerRounding integer_rounding = IntegerRounding::toward_zero;
  /// For lp: not 0. Only a non-principal reading has +inf here, for the greatest magnitude.
  double p = 2;
  bool absolute = true;                   ///< For lp: whether the powers are of |x| or of x.
  std::optional<IndexNumbering> indices;  ///< For a maximum whose indices are wanted.

  bool operator==(const Plan&) const = default;
};

Shape input_shape(const Plan& plan);
Shape output_shape(const Plan& plan);

}  // namespace poolcheck
