#pragma once

#include <span>

#include "poolcheck/oracle/aten.hpp"
#include "poolcheck/oracle/pooling.hpp"

// Reductions over windows. Each takes the input flat and channels first, and gives contiguous
// results, which may share its memory. Indices are row-major positions within a plane.
namespace poolcheck::oracle {

// For Route::native. The results have the shape that libtorch chose: batch, channels and the
// spatial axes, with an axis of size 1 before the only one of a 1d pool.
Pooled native_maxima(const Pooling& pooling, std::span<double> input);
at::Tensor native_averages(const Pooling& pooling, std::span<double> input);
at::Tensor native_sums(const Pooling& pooling, std::span<double> input);

// For Route::padded and Route::by_axis. The results' shapes mean nothing.
Pooled padded_maxima(const Pooling& pooling, std::span<double> input);
at::Tensor padded_sums(const Pooling& pooling, std::span<double> input);
Pooled maxima_by_axis(const Pooling& pooling, std::span<double> values);
at::Tensor sums_by_axis(const Pooling& pooling, const at::Tensor& input);

}  // namespace poolcheck::oracle
