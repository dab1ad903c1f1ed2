#pragma once

#include "poolcheck/oracle/aten.hpp"
#include "poolcheck/oracle/pooling.hpp"

// Reductions over windows. Each takes the input as a flat, channels-first tensor, and gives
// contiguous results. Indices are row-major positions within a plane.
namespace poolcheck::oracle {

// Where has_native_windows(pooling). The results have the shape that libtorch chose: batch,
// channels and the spatial axes, with an axis of size 1 before the only one of a 1d pool.
Pooled native_maxima(const Pooling& pooling, const at::Tensor& input);
at::Tensor native_averages(const Pooling& pooling, const at::Tensor& input);
at::Tensor native_sums(const Pooling& pooling, const at::Tensor& input);

// For any windows, in any number of axes. The results' shapes mean nothing.
Pooled composed_maxima(const Pooling& pooling, const at::Tensor& input);
at::Tensor composed_sums(const Pooling& pooling, const at::Tensor& input);

}  // namespace poolcheck::oracle
