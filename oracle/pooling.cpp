#include "poolcheck/oracle/pooling.hpp"

#include <algorithm>
#include <ranges>

#include "poolcheck/core/elements.hpp"
#include "poolcheck/oracle/refusal.hpp"

namespace poolcheck::oracle {
namespace {

Shape shape_of(const Pooling& pooling, std::int64_t Axis::* length) {
  Shape shape(2 + pooling.axes.size());
  shape[0] = pooling.batch;
  shape[1] = pooling.channels;
  for (std::size_t i = 0; i < pooling.axes.size(); ++i) shape[2 + i] = pooling.axes[i].*length;
  return shape;
}

std::int64_t counted_taps(const Axis& axis, std::int64_t window, Divisor divisor) {
  switch (divisor) {
    case Divisor::real_taps:
      return axis.taps_before(window, axis.size) - axis.taps_before(window, 0);
    case Divisor::real_and_padding_taps:
      return axis.taps_before(window, Wide{axis.size} + axis.pad_end);
    case Divisor::whole_kernel: break;
  }
  return axis.kernel;
}

std::int64_t to_column_major(const std::vector<Axis>& axes, std::int64_t position) {
  std::int64_t reversed = 0;
  for (const Axis& axis : std::views::reverse(axes)) {
    reversed = (reversed * axis.size) + (position % axis.size);
    position /= axis.size;
  }
  return reversed;
}

}  // namespace

Shape Pooling::input_shape() const { return shape_of(*this, &Axis::size); }
Shape Pooling::output_shape() const { return shape_of(*this, &Axis::windows); }

Pooling pooling_over(const Shape& shape, Reduction reduction) {
  require(shape.size() >= 3, "the input needs a batch, a channel and a spatial axis");
  Pooling pooling{.reduction = reduction, .batch = shape[0], .channels = shape[1]};
  pooling.axes.resize(shape.size() - 2);
  for (std::size_t i = 0; i < pooling.axes.size(); ++i) pooling.axes[i].size = shape[2 + i];
  return pooling;
}

Pooling global_pooling(const Shape& shape, Reduction reduction) {
  Pooling pooling = pooling_over(shape, reduction);
  // The window of an empty axis is one tap that misses the input.
  for (Axis& axis : pooling.axes) axis.kernel = std::max<std::int64_t>(axis.size, 1);
  return pooling;
}

template <class T>
std::vector<T> divisors(const Pooling& pooling) {
  std::vector<T> products{1};
  for (const Axis& axis : pooling.axes) {
    std::vector<T> longer(products.size() * axis.windows);
    for (std::int64_t window = 0; window < axis.windows; ++window) {
      const auto taps = static_cast<T>(counted_taps(axis, window, pooling.divisor));
      for (std::size_t i = 0; i < products.size(); ++i) {
        longer[(i * axis.windows) + window] = products[i] * taps;
      }
    }
    products = std::move(longer);
  }
  if (pooling.empty_average_is_zero) std::replace(products.begin(), products.end(), T{0}, T{1});
  return products;
}

template std::vector<double> divisors(const Pooling&);
template std::vector<Wide> divisors(const Pooling&);

std::int64_t first_real_tap(const Pooling& pooling, std::int64_t output) {
  std::int64_t position = 0;
  std::int64_t step = 1;
  for (const Axis& axis : std::views::reverse(pooling.axes)) {
    const std::int64_t window = output % axis.windows;
    const std::int64_t tap = axis.taps_before(window, 0);
    const Wide coordinate = axis.start(window) + (Wide{tap} * axis.dilation);
    if (tap == axis.kernel || coordinate >= axis.size) return 0;
    position += static_cast<std::int64_t>(coordinate) * step;
    step *= axis.size;
    output /= axis.windows;
  }
  return position;
}

Tensor number_indices(const Pooling& pooling, const Shape& output_shape,
                      std::span<const std::int64_t> positions) {
  const Numbering& numbering = *pooling.indices;
  Tensor indices(numbering.type, output_shape);
  const Shape input_shape = pooling.input_shape();
  const auto size_from = [&](std::int64_t axis) {
    return *element_count(std::span(input_shape).subspan(axis));
  };
  if (size_from(0) == 0) return indices;

  const std::int64_t plane_size = size_from(2);
  const std::int64_t modulus = size_from(numbering.first_axis);
  const std::int64_t outputs_in_plane = indices.size() / pooling.planes();
  for (std::int64_t plane = 0, output = 0; plane < pooling.planes(); ++plane) {
    for (std::int64_t i = 0; i < outputs_in_plane; ++i, ++output) {
      const std::int64_t position = numbering.column_major
                                        ? to_column_major(pooling.axes, positions[output])
                                        : positions[output];
      const std::int64_t index = (plane * plane_size) + position;
      set_element(indices, output, index < modulus ? index : index % modulus);
    }
  }
  return indices;
}

}  // namespace poolcheck::oracle
