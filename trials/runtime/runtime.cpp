#include "poolcheck/trials/runtime/runtime.hpp"

#include <sys/resource.h>

#include <algorithm>
#include <cstdlib>
#include <optional>
#include <utility>

#include "poolcheck/reference/windows.hpp"
#include "poolcheck/trials/runtime/job.hpp"
#include "poolcheck/trials/runtime/layer.hpp"

namespace poolcheck::trials {
namespace {

[[noreturn]] void crash() {
  const rlimit no_core_file{};
  ::setrlimit(RLIMIT_CORE, &no_core_file);
  std::abort();
}

std::optional<Invalid> check_layer(const Layer& layer, const Slips& slips) {
  const bool is_same = layer.padding != Layer::Padding::given;
  if (slips.has("crash-on-empty-batch") && layer.plan.batch == 0) crash();
  for (const Axis& axis : layer.plan.axes) {
    if (slips.has("crash-on-same-dilated") && is_same && axis.dilation > 1 && axis.stride > 1)
      crash();
    if (slips.has("refuses-uneven-pads") && !is_same && axis.pad_begin != axis.pad_end)
      return Invalid{"asymmetric padding"};
    if (slips.has("refuses-kernel-above-input") && axis.kernel > axis.input)
      return Invalid{"the kernel is longer than the input"};
  }
  return std::nullopt;
}

void pool_each_window(Job& job) {
  Positions taps;
  for (std::int64_t output = 0; output < job.windows.outputs(); ++output) {
    job.windows.list_taps(output, taps);
    for (std::int64_t plane = 0; plane < job.planes; ++plane)
      job.store(plane, output, job.reduce(plane, taps));
  }
}

}  // namespace

Outputs run_plan(const Plan& plan, const Tensor& input, const Slips& slips) {
  if (const Shape shape = output_shape(plan); element_count(shape) == 0) {
    Outputs empty{Tensor(plan.type, shape)};
    if (plan.indices) empty.indices = Tensor(plan.indices->type, shape);
    return empty;
  }
  Job job(plan, input, slips);
  const bool is_done = pool_whole_planes(job) || pool_common_windows(job) ||
                       pool_channel_blocks(job) || pool_wide_windows(job) || pool_rows(job);
  if (!is_done) pool_each_window(job);
  return job.take();
}

Answer run_layer(const Case& question, const Lowering& lowering, const Slips& slips) {
  if (lowering.violation) return Invalid{lowering.violation->why};
  const Layer layer = import_layer(question, lowering.plan(), slips);
  if (auto refusal = check_layer(layer, slips)) return std::move(*refusal);
  const Plan plan = infer_shapes(layer, slips);
  // A misread attribute can make a small case a huge one.
  if (auto why = beyond_limits(plan)) return Invalid{std::move(*why)};
  return run_plan(plan, question.input, slips);
}

}  // namespace poolcheck::trials
