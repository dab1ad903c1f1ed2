#include "poolcheck/oracle/windows.hpp"

#include <ATen/ops/adaptive_avg_pool2d.h>
#include <ATen/ops/adaptive_avg_pool3d.h>
#include <ATen/ops/adaptive_max_pool2d.h>
#include <ATen/ops/adaptive_max_pool3d.h>
#include <ATen/ops/arange.h>
#include <ATen/ops/avg_pool2d.h>
#include <ATen/ops/avg_pool3d.h>
#include <ATen/ops/max_pool2d_with_indices.h>
#include <ATen/ops/max_pool3d_with_indices.h>

#include <algorithm>
#include <cmath>
#include <ranges>
#include <vector>

#include "poolcheck/oracle/padded.hpp"

namespace poolcheck::oracle {
namespace {

/// One entry for each spatial axis. A 1d pool runs as a 2d pool over a single row.
at::DimVector per_axis(const Pooling& pooling, std::int64_t Axis::* field) {
  at::DimVector values;
  if (pooling.axes.size() == 1) values.push_back(Axis{}.*field);
  for (const Axis& axis : pooling.axes) values.push_back(axis.*field);
  return values;
}

bool is_3d(const Pooling& pooling) { return pooling.axes.size() == 3; }

at::Tensor as_batch(const Pooling& pooling, std::span<double> input) {
  at::DimVector shape = per_axis(pooling, &Axis::size);
  shape.insert(shape.begin(), {pooling.batch, pooling.channels});
  return at::from_blob(input.data(), shape, at::TensorOptions(at::kDouble));
}

at::Tensor avg_pool(const Pooling& pooling, std::span<double> input,
                    c10::optional<std::int64_t> divisor) {
  const auto function = is_3d(pooling) ? at::avg_pool3d : at::avg_pool2d;
  return function(as_batch(pooling, input), per_axis(pooling, &Axis::kernel),
                  per_axis(pooling, &Axis::stride), per_axis(pooling, &Axis::pad_begin),
                  pooling.ceil, pooling.divisor == Divisor::real_and_padding_taps, divisor)
      .contiguous();
}

/// Calls `reduce(axis, inner)` from the last axis to the first, where `inner` is the number of
/// windows in the axes already done. That order keeps the first maximum and the last NaN of a
/// window in row-major order.
template <class Reduce>
void for_each_axis(const Pooling& pooling, const Reduce& reduce) {
  std::int64_t inner = 1;
  for (Axis axis : std::views::reverse(pooling.axes)) {
    // Steps that are never taken can be too large for libtorch.
    if (axis.windows == 1) axis.stride = 1;
    if (axis.kernel == 1) axis.dilation = 1;
    const bool is_identity =
        axis.kernel == 1 && axis.stride == 1 && axis.pad_begin == 0 && axis.windows == axis.size;
    if (!is_identity) reduce(axis, inner);
    inner *= axis.windows;
  }
}

/// `tensor` as [outer, span, inner]: padded and cropped along `axis` to what its windows cover.
at::Tensor spanned(const at::Tensor& tensor, const Axis& axis, std::int64_t inner,
                   const at::Scalar& fill) {
  const auto span = static_cast<std::int64_t>(axis.span());
  const std::int64_t outer = tensor.numel() / (axis.size * inner);
  const std::int64_t real = std::clamp<std::int64_t>(span - axis.pad_begin, 0, axis.size);
  at::Tensor cropped = tensor.as_strided({outer, real, inner}, {axis.size * inner, inner, 1});
  if (real == span) return cropped;
  at::Tensor padded = tensor.new_empty({outer, span, inner}).fill_(fill);
  if (real > 0) {
    padded.as_strided(cropped.sizes(), padded.strides(), axis.pad_begin * inner).copy_(cropped);
  }
  return padded;
}

at::Tensor for_every_output(const Pooling& pooling, const at::Tensor& like,
                            const at::Scalar& value) {
  return like.new_full({*element_count(pooling.output_shape())}, value);
}

/// Padding ties with a window of nothing but -inf, whose first real tap is the true winner.
void point_away_from_padding(const Pooling& pooling, const Pooled& pooled) {
  const auto* maxima = pooled.values.data_ptr<double>();
  auto* positions = pooled.indices.data_ptr<std::int64_t>();
  for (std::int64_t output = 0, count = pooled.values.numel(); output < count; ++output) {
    if (maxima[output] == -HUGE_VAL) positions[output] = first_real_tap(pooling, output);
  }
}

}  // namespace

Pooled native_maxima(const Pooling& pooling, std::span<double> input) {
  const auto adaptive = is_3d(pooling) ? at::adaptive_max_pool3d : at::adaptive_max_pool2d;
  const auto windowed = is_3d(pooling) ? at::max_pool3d_with_indices : at::max_pool2d_with_indices;
  const at::Tensor batch = as_batch(pooling, input);
  const auto [values, indices] =
      pooling.adaptive
          ? adaptive(batch, per_axis(pooling, &Axis::windows))
          : windowed(batch, per_axis(pooling, &Axis::kernel), per_axis(pooling, &Axis::stride),
                     per_axis(pooling, &Axis::pad_begin), per_axis(pooling, &Axis::dilation),
                     pooling.ceil);
  return std::tuple(values.contiguous(), indices.contiguous());
}

at::Tensor native_averages(const Pooling& pooling, std::span<double> input) {
  if (pooling.adaptive) {
    const at::Tensor batch = as_batch(pooling, input);
    const at::DimVector sizes = per_axis(pooling, &Axis::windows);
    return (is_3d(pooling) ? at::adaptive_avg_pool3d(batch, sizes)
                           : at::adaptive_avg_pool2d(batch, sizes))
        .contiguous();
  }
  if (pooling.divisor != Divisor::whole_kernel) return avg_pool(pooling, input, c10::nullopt);
  const std::int64_t volume = element_count(per_axis(pooling, &Axis::kernel)).value();
  return avg_pool(pooling, input, volume);
}

at::Tensor native_sums(const Pooling& pooling, std::span<double> input) {
  return avg_pool(pooling, input, 1);
}

Pooled padded_maxima(const Pooling& pooling, std::span<double> input) {
  const PaddedPlanes padded(pooling);
  std::vector<double> copy = padded.copy_of(input, -HUGE_VAL);
  Pooled pooled = native_maxima(padded.pooling(), copy);
  if (pooling.indices) {
    const std::span positions(pooled.indices.data_ptr<std::int64_t>(), pooled.indices.numel());
    for (std::int64_t& position : positions) position = padded.source_of(position);
    point_away_from_padding(pooling, pooled);
  }
  return pooled;
}

at::Tensor padded_sums(const Pooling& pooling, std::span<double> input) {
  const PaddedPlanes padded(pooling);
  std::vector<double> copy = padded.copy_of(input, 0);
  return native_sums(padded.pooling(), copy);
}

Pooled maxima_by_axis(const Pooling& pooling, std::span<double> values) {
  const at::Tensor input = flat(values);
  const auto integers = input.options().dtype(at::kLong);
  if (input.numel() == 0) {
    const at::Tensor lowest = for_every_output(pooling, input, -HUGE_VAL);
    return std::tuple(lowest, lowest.new_zeros(lowest.sizes(), integers));
  }
  Pooled pooled(input);
  if (pooling.indices) {
    const std::int64_t plane_size = input.numel() / pooling.planes();
    pooled.indices =
        at::arange(plane_size, integers).expand({pooling.planes(), plane_size}).contiguous();
  }
  for_each_axis(pooling, [&](const Axis& axis, std::int64_t inner) {
    const auto [maxima, winners] =
        at::max_pool2d_with_indices(spanned(pooled.values, axis, inner, -HUGE_VAL),
                                    {axis.kernel, 1}, {axis.stride, 1}, 0, {axis.dilation, 1});
    pooled.values = maxima;
    if (pooling.indices) {
      pooled.indices =
          spanned(pooled.indices, axis, inner, 0).flatten(1).gather(1, winners.flatten(1));
    }
  });
  if (pooling.indices) point_away_from_padding(pooling, pooled);
  return pooled;
}

at::Tensor sums_by_axis(const Pooling& pooling, const at::Tensor& input) {
  if (input.numel() == 0) return for_every_output(pooling, input, 0);
  at::Tensor sums = input;
  for_each_axis(pooling, [&](const Axis& axis, std::int64_t inner) {
    const at::Tensor padded = spanned(sums, axis, inner, 0);
    const at::Tensor taps =
        padded.as_strided({padded.size(0), axis.windows, axis.kernel, inner},
                          {padded.stride(0), axis.stride * inner, axis.dilation * inner, 1});
    sums = taps.sum(2).contiguous();
  });
  return sums;
}

}  // namespace poolcheck::oracle
