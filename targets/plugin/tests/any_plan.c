/* A right kernel for f64 and i8 that reads every member of the plan, so a wrong one shows. */
#include <math.h>
#include <poolcheck_plugin.h>

typedef struct {
  long double sum, greatest;
  int64_t index, real, padded, all;
} Window;

static void take(const poolcheck_plan* plan, long double value, int64_t index, Window* window) {
  if (window->real++ == 0 || value > window->greatest || isnan(value)) {
    window->greatest = value;
    window->index = index;
  }
  if (plan->reduction == POOLCHECK_LP) value = powl(plan->absolute ? fabsl(value) : value, plan->p);
  window->sum += value;
}

typedef struct {
  const poolcheck_plan* plan;
  const void* input;
  int64_t channel, output[16];
} Place;

static int64_t offset_of(const poolcheck_plan* plan, int64_t outer, int64_t channel) {
  return plan->layout == POOLCHECK_PLANAR ? outer : (outer * plan->channels) + channel;
}

static void walk(const Place* place, size_t number, int64_t outer, int64_t index, Window* window) {
  const poolcheck_plan* plan = place->plan;
  if (number == plan->spatial_rank) {
    const int64_t at = offset_of(plan, outer, place->channel);
    take(plan,
         plan->dtype == POOLCHECK_F64 ? ((const double*)place->input)[at]
                                      : ((const int8_t*)place->input)[at],
         index, window);
    return;
  }
  const poolcheck_axis* axis = &plan->axes[number];
  const int64_t o = place->output[number];
  int64_t first = (o * axis->stride) - axis->pad_begin;
  int64_t taps = axis->kernel;
  if (axis->adaptive) {
    first = o * axis->input / axis->output;
    taps = ((((o + 1) * axis->input) + axis->output - 1) / axis->output) - first;
  }
  const int64_t step = plan->index_axis_steps ? plan->index_axis_steps[number] : 0;
  for (int64_t x = first; taps-- > 0; x += axis->dilation) {
    if (x >= 0 && x < axis->input)
      walk(place, number + 1, (outer * axis->input) + x, index + (x * step), window);
  }
}

static void count_taps(const Place* place, Window* window) {
  for (size_t number = 0; number < place->plan->spatial_rank; ++number) {
    const poolcheck_axis* axis = &place->plan->axes[number];
    if (axis->adaptive) {
      window->padded = window->all = window->real;
      return;
    }
    const int64_t first = (place->output[number] * axis->stride) - axis->pad_begin;
    int64_t padded = 0;
    while (padded < axis->kernel && first + (padded * axis->dilation) < axis->input + axis->pad_end)
      ++padded;
    window->padded *= padded;
    window->all *= axis->kernel;
  }
}

static long double value_of(const poolcheck_plan* plan, const Window* window) {
  if (plan->reduction == POOLCHECK_MAXIMUM) return window->greatest;
  int64_t divisor = plan->fixed_divisor;
  if (plan->reduction == POOLCHECK_LP) return powl(window->sum, 1.0L / plan->p) / divisor;
  if (plan->divisor == POOLCHECK_REAL_TAPS) divisor = window->real;
  if (plan->divisor == POOLCHECK_PADDED_TAPS) divisor = window->padded;
  if (plan->divisor == POOLCHECK_ALL_TAPS) divisor = window->all;
  if (divisor == 0 && plan->divisor_at_least_one) divisor = 1;
  if (plan->dtype == POOLCHECK_F64) return window->sum / divisor;
  if (divisor == 0) return 0;
  return (plan->integer_rounding == POOLCHECK_HALF_TO_EVEN ? rintl : truncl)(window->sum / divisor);
}

static poolcheck_status pool(const poolcheck_plan* plan, const poolcheck_call* call) {
  int64_t area = 1;
  for (size_t number = 0; number < plan->spatial_rank; ++number) area *= plan->axes[number].output;
  for (int64_t each = 0; each < plan->batch * plan->channels * area; ++each) {
    const int64_t plane = each / area;
    const int64_t n = plane / plan->channels;
    Place place = {plan, call->input, plane % plan->channels, {0}};
    int64_t rest = each;
    for (size_t number = plan->spatial_rank; number-- > 0; rest /= plan->axes[number].output)
      place.output[number] = rest % plan->axes[number].output;

    Window window = {0, plan->dtype == POOLCHECK_F64 ? -INFINITY : INT8_MIN, -1, 0, 1, 1};
    const int64_t outer = plan->layout == POOLCHECK_PLANAR ? plane : n;
    walk(&place, 0, outer,
         (n * plan->index_batch_step) + (place.channel * plan->index_channel_step), &window);
    count_taps(&place, &window);

    const int64_t at = offset_of(plan, (outer * area) + (each % area), place.channel);
    if (plan->dtype == POOLCHECK_F64) {
      ((double*)call->output)[at] = (double)value_of(plan, &window);
    } else {
      ((int8_t*)call->output)[at] = (int8_t)(int64_t)value_of(plan, &window);
    }
    if (call->indices && plan->index_dtype == POOLCHECK_I64) {
      ((int64_t*)call->indices)[at] = window.index;
    } else if (call->indices) {
      ((int32_t*)call->indices)[at] = (int32_t)window.index;
    }
  }
  return POOLCHECK_OK;
}

POOLCHECK_PLUGIN(plugin) {
  plugin->capabilities =
      "{\"supports\": [{\"dtypes\": [\"f64\", \"i8\"]}],"
      " \"layouts\": [\"planar\", \"channels-last\"]}";
  plugin->run_plan = pool;
}
