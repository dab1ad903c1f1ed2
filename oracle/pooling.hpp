#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "poolcheck/core/tensor.hpp"
#include "poolcheck/oracle/axis.hpp"

namespace poolcheck::oracle {

enum class Reduction { maximum, average, norm };

/// The taps that an average divides by.
enum class Divisor { real_taps, real_and_padding_taps, whole_kernel };

struct Numbering {
  ElementType type = ElementType::i64;
  /// Within a plane; the planes themselves stay in row-major order.
  bool column_major = false;
  /// The axes of the input before this one do not count.
  std::int64_t first_axis = 0;
};

/// The oracle's own reading of a valid case of any opset but torch.
struct Pooling {
  Reduction reduction = Reduction::maximum;
  std::int64_t batch = 1;
  std::int64_t channels = 1;
  std::vector<Axis> axes;
  bool channels_last = false;
  /// Of each axis only `size` and `windows` count.
  bool adaptive = false;
  /// Whether the windows were counted rounding up.
  bool ceil = false;

  Divisor divisor = Divisor::real_taps;
  bool empty_average_is_zero = false;
  double p = 2;
  double norm_divisor = 1;
  std::optional<Numbering> indices;

  std::int64_t planes() const { return batch * channels; }
  /// Channels first, whatever the case's layout.
  Shape input_shape() const;
  Shape output_shape() const;
};

/// Batch, channels and the sizes of the axes, from a channels-first shape of rank 3 or more.
Pooling pooling_over(const Shape& shape, Reduction reduction);

/// One window that covers each plane.
Pooling global_pooling(const Shape& shape, Reduction reduction);

/// What each window of one plane divides its sum by, in row-major order. T is double or Wide.
template <class T>
std::vector<T> divisors(const Pooling& pooling);

/// The position in its plane of the first real tap of row-major output `output`; 0 if it has none.
std::int64_t first_real_tap(const Pooling& pooling, std::int64_t output);

/// Turns row-major positions within a plane, one for each output, into the opset's indices.
Tensor number_indices(const Pooling& pooling, const Shape& output_shape,
                      std::span<const std::int64_t> positions);

}  // namespace poolcheck::oracle
