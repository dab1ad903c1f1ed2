#include "poolcheck/oracle/axis.hpp"

#include <algorithm>

#include "poolcheck/oracle/refusal.hpp"

namespace poolcheck::oracle {
namespace {

Wide floor_divide(Wide value, std::int64_t divisor) {
  if (divisor == 1) return value;  // The usual case, and a 128-bit division is slow.
  return (value / divisor) - (value % divisor < 0 ? 1 : 0);
}

Wide ceil_divide(Wide value, std::int64_t divisor) { return -floor_divide(-value, divisor); }

void require_64_bits(Wide value) {
  require(value >= INT64_MIN && value <= INT64_MAX, "a size does not fit in 64 bits");
}

std::int64_t narrow(Wide value) {
  require_64_bits(value);
  return static_cast<std::int64_t>(value);
}

}  // namespace

std::int64_t Axis::taps_before(std::int64_t window, Wide position) const {
  return narrow(std::clamp<Wide>(ceil_divide(position - start(window), dilation), 0, kernel));
}

void Axis::count_windows(bool ceil) {
  require_64_bits(extent());
  require_64_bits(Wide{size} + pad_begin + pad_end);
  windows = narrow((ceil ? ceil_divide(room(), stride) : floor_divide(room(), stride)) + 1);
}

void Axis::pad_same(bool odd_cell_first) {
  require_64_bits(extent());
  windows = narrow(ceil_divide(size, stride));
  const std::int64_t total = narrow(std::max<Wide>(span(), size)) - size;
  pad_begin = odd_cell_first ? total - (total / 2) : total / 2;
  pad_end = total - pad_begin;
}

void Axis::drop_late_windows() {
  windows = narrow(std::min<Wide>(windows, ceil_divide(Wide{size} + pad_begin, stride)));
}

}  // namespace poolcheck::oracle
