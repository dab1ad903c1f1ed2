#include "poolcheck/optimized/windows.hpp"

#include <algorithm>

#include "poolcheck/optimized/int128.hpp"

namespace poolcheck::optimized {
namespace {

std::int64_t start_of(const Axis& axis, std::int64_t output) {
  return static_cast<std::int64_t>((Int128{output} * axis.stride) - axis.pad_begin);
}

/// How many taps of the window at `start` lie below `limit`.
std::int64_t taps_below(const Axis& axis, std::int64_t start, std::int64_t limit) {
  if (start >= limit) return 0;
  const std::int64_t room = limit - start;
  // Division is slow enough to show in the set-up time of a small pool.
  return std::min(axis.kernel, axis.dilation == 1 ? room : ((room - 1) / axis.dilation) + 1);
}

Window adaptive_taps(const Axis& axis, std::int64_t output) {
  const Int128 scaled = Int128{output} * axis.input;
  const auto first = static_cast<std::int64_t>(scaled / axis.output);
  const auto last = static_cast<std::int64_t>((scaled + axis.input - 1) / axis.output);
  return {first, last - first + 1};
}

}  // namespace

Window real_taps(const Axis& axis, std::int64_t output) {
  if (axis.adaptive) return adaptive_taps(axis, output);
  const std::int64_t start = start_of(axis, output);
  const std::int64_t skipped = taps_below(axis, start, 0);
  const std::int64_t count = taps_below(axis, start, axis.input) - skipped;
  return count == 0 ? Window{} : Window{start + (skipped * axis.dilation), count};
}

std::int64_t count_taps(const Axis& axis, std::int64_t output, Divisor::Count kind) {
  if (axis.adaptive || kind == Divisor::Count::real_taps) return real_taps(axis, output).count;
  if (kind == Divisor::Count::all_taps) return axis.kernel;
  return taps_below(axis, start_of(axis, output), axis.input + axis.pad_end);
}

}  // namespace poolcheck::optimized
