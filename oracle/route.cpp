#include "poolcheck/oracle/route.hpp"

#include <algorithm>
#include <ranges>

namespace poolcheck::oracle {
namespace {

/// libtorch's kernels add and multiply window sizes in 32 bits.
constexpr std::int64_t kLargestNativeSize = std::int64_t{1} << 29;

/// A tensor may have this many elements, or kLargestGrowth times as many as the input.
constexpr std::int64_t kElementAllowance = std::int64_t{1} << 25;
constexpr std::int64_t kLargestGrowth = 8;

/// Of cells, and of taps, on the padded route. So few 32-bit integers have an exact sum in f64.
constexpr std::int64_t kMostPaddedWork = std::int64_t{1} << 16;

bool is_native_axis(const Pooling& pooling, const Axis& axis) {
  if (axis.pad_begin != axis.pad_end || axis.pad_begin > axis.kernel / 2) return false;
  if (std::max<Wide>({axis.size, axis.stride, axis.dilation, axis.extent()}) > kLargestNativeSize) {
    return false;
  }
  // libtorch keeps no late window, and raises no output size to 1.
  if (axis.last_window_is_late()) return false;
  if (axis.room() + (pooling.ceil ? axis.stride - 1 : 0) < 0) return false;
  if (pooling.reduction == Reduction::maximum) return true;
  // Its average has no dilation, and in 3d wants the kernel to fit without padding.
  return axis.extent() == axis.kernel && (pooling.axes.size() < 3 || axis.size >= axis.kernel);
}

bool has_native_windows(const Pooling& pooling) {
  if (pooling.axes.size() > 3) return false;
  Wide volume = 1;
  for (const Axis& axis : pooling.axes) {
    if (axis.size == 0 || (!pooling.adaptive && !is_native_axis(pooling, axis))) return false;
    volume *= axis.kernel;
  }
  return volume <= kLargestNativeSize;
}

bool is_small_when_padded(const Pooling& pooling) {
  if (pooling.axes.size() > 3) return false;
  Wide work = pooling.planes();
  for (const Axis& axis : pooling.axes) {
    const Wide cells = std::max(axis.span(), Wide{axis.windows} * axis.kernel);
    if (axis.size == 0 || cells > kMostPaddedWork) return false;
    work *= cells;
  }
  return work <= kMostPaddedWork;
}

}  // namespace

Route route_of(const Pooling& pooling, ElementType type) {
  // libtorch's integer average truncates, and overflows.
  const bool is_integer_average = pooling.reduction == Reduction::average && !is_float(type);
  if (!is_integer_average && has_native_windows(pooling)) return Route::native;
  return is_small_when_padded(pooling) ? Route::padded : Route::by_axis;
}

bool fits_in_memory(const Pooling& pooling, Route route) {
  if (route == Route::padded) return true;
  Wide elements = *element_count(pooling.input_shape());
  const Wide limit = std::max<Wide>(kElementAllowance, elements * kLargestGrowth);
  if (*element_count(pooling.output_shape()) > limit) return false;
  if (route == Route::native || elements == 0) return true;
  for (const Axis& axis : std::views::reverse(pooling.axes)) {
    const Wide lines = elements / axis.size;
    if (axis.span() > limit / lines) return false;
    elements = lines * axis.windows;
  }
  return true;
}

}  // namespace poolcheck::oracle
