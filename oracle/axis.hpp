#pragma once

#include <cstdint>

namespace poolcheck::oracle {

/// Holds any product of two sizes, and a few more sizes added to it.
using Wide = __int128;

/// The windows along one spatial axis. Tap j of window o is at o*stride - pad_begin + j*dilation.
struct Axis {
  std::int64_t size = 1;
  std::int64_t kernel = 1;
  std::int64_t stride = 1;
  std::int64_t dilation = 1;
  std::int64_t pad_begin = 0;
  std::int64_t pad_end = 0;
  std::int64_t windows = 1;

  /// From a window's first tap to its last, both included.
  Wide extent() const { return (Wide{kernel - 1} * dilation) + 1; }
  /// How far a window can move within the padded input; negative if it does not fit.
  Wide room() const { return Wide{size} + pad_begin + pad_end - extent(); }
  /// From the first window's first tap to the last window's last.
  Wide span() const { return (Wide{windows - 1} * stride) + extent(); }
  Wide start(std::int64_t window) const { return (Wide{window} * stride) - pad_begin; }
  bool last_window_is_late() const { return start(windows - 1) >= size; }

  /// How many taps of `window` lie before `position`.
  std::int64_t taps_before(std::int64_t window, Wide position) const;

  /// Sets `windows` to room/stride + 1, which may be 0 or less.
  void count_windows(bool ceil);
  /// Sets `windows` to ceil(size/stride), and pads by as much as they need.
  void pad_same(bool odd_cell_first);
  /// Removes every window that starts at or past the end of the input.
  void drop_late_windows();
};

}  // namespace poolcheck::oracle
