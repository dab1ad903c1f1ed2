#include "poolcheck/reference/translation/runs.hpp"

#include <algorithm>

#include "poolcheck/core/input_error.hpp"
#include "poolcheck/reference/geometry.hpp"

namespace poolcheck::translation {
namespace {

constexpr std::int64_t kMostRuns = std::int64_t{1} << 21;

void check_run_count(std::int64_t count) {
  if (count > kMostRuns) {
    throw InputError("an axis has more than " + std::to_string(kMostRuns) +
                     " windows, which is too many to translate");
  }
}

std::int64_t last_whole_window(const Axis& axis) {
  return divide(axis.input + axis.pad_begin - extent(axis), axis.stride, Rounding::down);
}

template <class T>
std::vector<T> in_tensor_order(const Plan& plan, T batch, T channel, std::vector<T> spatial) {
  spatial.insert(plan.layout == Layout::planar ? spatial.begin() : spatial.end(), channel);
  if (plan.has_batch_axis) spatial.insert(spatial.begin(), batch);
  return spatial;
}

}  // namespace

std::int64_t Run::count(const Divisor& divisor) const {
  if (divisor.count == Divisor::Count::fixed) return 1;
  if (divisor.count == Divisor::Count::real_taps) return real;
  return divisor.count == Divisor::Count::padded_taps ? padded : all;
}

Run run_at(const Axis& axis, std::int64_t window) {
  if (axis.adaptive) {
    const std::int64_t begin = window * axis.input / axis.output;
    const std::int64_t end = divide((window + 1) * axis.input, axis.output, Rounding::up);
    return {begin, end - begin, 1, end - begin, end - begin};
  }
  const std::int64_t origin = (window * axis.stride) - axis.pad_begin;
  const auto below = [&](std::int64_t limit) {
    return limit <= origin
               ? 0
               : std::min(divide(limit - origin, axis.dilation, Rounding::up), axis.kernel);
  };
  const std::int64_t in_front = below(0);
  Run run{.real = below(axis.input) - in_front,
          .padded = below(axis.input + axis.pad_end),
          .all = axis.kernel};
  if (run.real > 0) run.first = origin + (in_front * axis.dilation);
  if (run.real > 1) run.gap = axis.dilation;
  return run;
}

std::vector<Run> runs_along(const Axis& axis) {
  check_run_count(axis.output);
  std::vector<Run> runs;
  runs.reserve(axis.output);
  for (std::int64_t window = 0; window < axis.output; ++window)
    runs.push_back(run_at(axis, window));
  return runs;
}

bool all_run_pairs(const Axis& first, const Axis& second,
                   const std::function<bool(const Run&, const Run&)>& visit) {
  const bool move_together = !first.adaptive && !second.adaptive && first.stride == second.stride;
  std::int64_t visited = 0;
  for (std::int64_t window = 0; window < first.output; ++window) {
    check_run_count(++visited);
    const Run one = run_at(first, window);
    const Run other = run_at(second, window);
    if (!visit(one, other)) return false;
    if (move_together && one.real == one.all && other.real == other.all) {
      const std::int64_t last =
          std::min({last_whole_window(first), last_whole_window(second), first.output - 1});
      window = std::max(window, last - 1);
    }
  }
  return true;
}

std::vector<Axis> dimensions_of(const Plan& plan) {
  return in_tensor_order<Axis>(plan, {plan.batch, plan.batch}, {plan.channels, plan.channels},
                               plan.axes);
}

std::vector<std::int64_t> index_steps_of(const Plan& plan) {
  return in_tensor_order(plan, plan.indices->batch_step, plan.indices->channel_step,
                         plan.indices->axis_steps);
}

bool has_undefined_window(const Plan& plan) {
  if (plan.reduction == Reduction::lp || plan.divisor.at_least_one || output_count(plan) == 0)
    return false;
  const auto is_defined = [&](const Run& run, const Run& /*same*/) {
    return (plan.reduction == Reduction::maximum ? run.real : run.count(plan.divisor)) > 0;
  };
  return std::ranges::any_of(plan.axes, [&](const Axis& axis) {
    return !axis.adaptive && !all_run_pairs(axis, axis, is_defined);
  });
}

}  // namespace poolcheck::translation
