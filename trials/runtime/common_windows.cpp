// Fast paths for the two-dimensional windows that most networks use.

#include <algorithm>

#include "poolcheck/trials/runtime/arithmetic.hpp"
#include "poolcheck/trials/runtime/job.hpp"

namespace poolcheck::trials {
namespace {

/// Every window has this kernel and a stride of 2, and lies wholly on the input.
bool is_unpadded_halving(const Job& job, std::int64_t kernel) {
  const bool takes_dilation = kernel == 3 && job.slips.has("3x3-despite-dilation");
  return std::ranges::all_of(job.plan.axes, [&](const Axis& axis) {
    return axis.kernel == kernel && axis.stride == 2 && (axis.dilation == 1 || takes_dilation) &&
           axis.pad_begin == 0 && (2 * (axis.output - 1)) + reach(axis) <= axis.input;
  });
}

void maximum_2x2(Job& job, std::int64_t plane) {
  constexpr std::int64_t kByteLanes = 16;
  const Axis& across = job.plan.axes[1];
  const std::int64_t width = job.slips.has("2x2-odd-width") ? 2 * across.output : across.input;
  const std::int64_t tail = across.output / kByteLanes * kByteLanes;
  const bool has_byte_tail = traits(job.plan.type).bytes == 1 && tail > 0;
  for (std::int64_t output = 0; output < job.windows.outputs(); ++output) {
    const std::int64_t x = output % across.output;
    const std::int64_t upper = 2 * ((output / across.output * width) + x);
    std::int64_t lower = upper + width;
    if (job.slips.has("2x2-byte-tail") && has_byte_tail && x >= tail) lower = upper;
    job.store(plane, output, job.reduce(plane, {upper, upper + 1, lower, lower + 1}));
  }
}

void maximum_3x3(Job& job, std::int64_t plane) {
  const Axis& across = job.plan.axes[1];
  for (std::int64_t output = 0; output < job.windows.outputs(); ++output) {
    const std::int64_t x = output % across.output;
    const std::int64_t corner = 2 * ((output / across.output * across.input) + x);
    const std::int64_t taps = job.slips.has("3x3-vector-corner") && x % 4 == 3 ? 8 : 9;
    Partial whole;
    for (std::int64_t tap = 0; tap < taps; ++tap)
      job.reducer.merge(whole, job.load(plane, corner + (tap / 3 * across.input) + (tap % 3)));
    job.store(plane, output, whole);
  }
}

bool is_box(const Axis& axis) { return axis == Axis{axis.input, axis.input, 3, 1, 1, 1, 1}; }

/// The 3x3 average that keeps the size, whose divisors follow from the edges that a pixel is on.
void average_box(Job& job, std::int64_t plane) {
  const std::int64_t height = job.plan.axes[0].input;
  const std::int64_t width = job.plan.axes[1].input;
  const auto inside = [](std::int64_t at, std::int64_t size) {
    return 1 + (at > 0 ? 1 : 0) + (at + 1 < size ? 1 : 0);
  };
  Positions taps;
  for (std::int64_t output = 0; output < job.windows.outputs(); ++output) {
    std::int64_t rows = inside(output / width, height);
    if (job.slips.has("box-single-row") && height == 1) rows = 2;
    job.windows.list_taps(output, taps);
    job.store(plane, output, job.reduce(plane, taps), {rows * inside(output % width, width), 9, 9});
  }
}

}  // namespace

bool pool_common_windows(Job& job) {
  const Plan& plan = job.plan;
  if (plan.axes.size() != 2 || plan.indices || plan.layout != Layout::planar) return false;
  void (*kernel)(Job&, std::int64_t) = nullptr;
  if (plan.reduction == Reduction::maximum) {
    if (is_unpadded_halving(job, 2)) kernel = maximum_2x2;
    if (is_unpadded_halving(job, 3)) kernel = maximum_3x3;
  } else if (plan.reduction == Reduction::average && std::ranges::all_of(plan.axes, is_box)) {
    kernel = average_box;
  }
  if (kernel == nullptr) return false;
  for (std::int64_t plane = 0; plane < job.planes; ++plane) kernel(job, plane);
  return true;
}

}  // namespace poolcheck::trials
