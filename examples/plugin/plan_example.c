/* Maximum and average pools of f32 images, for every opset. The plan has resolved the attributes.
 *
 *   cc -O2 -shared -fPIC -I targets/plugin/include examples/plugin/plan_example.c -o pool.so
 *   ./run check --target plugin:pool.so */
#include <math.h>
#include <poolcheck_plugin.h>

static int64_t position(const poolcheck_axis* axis, int64_t window, int64_t tap) {
  return (window * axis->stride) - axis->pad_begin + (tap * axis->dilation);
}

static float pool_window(const poolcheck_plan* plan, const float* plane, int64_t row,
                         int64_t column) {
  const poolcheck_axis* h = &plan->axes[0];
  const poolcheck_axis* w = &plan->axes[1];
  float greatest = -INFINITY;
  float sum = 0;
  int64_t real = 0;
  int64_t padded = 0;
  for (int64_t i = 0; i < h->kernel; ++i) {
    for (int64_t j = 0; j < w->kernel; ++j) {
      const int64_t y = position(h, row, i);
      const int64_t x = position(w, column, j);
      if (y < h->input + h->pad_end && x < w->input + w->pad_end) ++padded;
      if (y < 0 || y >= h->input || x < 0 || x >= w->input) continue;
      const float value = plane[(y * w->input) + x];
      if (value > greatest || isnan(value)) greatest = value;
      sum += value;
      ++real;
    }
  }
  if (plan->reduction == POOLCHECK_MAXIMUM) return greatest;

  int64_t divisor = plan->fixed_divisor;
  if (plan->divisor == POOLCHECK_REAL_TAPS) divisor = real;
  if (plan->divisor == POOLCHECK_PADDED_TAPS) divisor = padded;
  if (plan->divisor == POOLCHECK_ALL_TAPS) divisor = h->kernel * w->kernel;
  if (divisor == 0 && plan->divisor_at_least_one) divisor = 1;
  return sum / (float)divisor;
}

static poolcheck_status pool(const poolcheck_plan* plan, const poolcheck_call* call) {
  const float* plane = (const float*)call->input;
  float* output = (float*)call->output;
  for (int64_t planes = plan->batch * plan->channels; planes > 0; --planes) {
    for (int64_t row = 0; row < plan->axes[0].output; ++row) {
      for (int64_t column = 0; column < plan->axes[1].output; ++column)
        *output++ = pool_window(plan, plane, row, column);
    }
    plane += plan->axes[0].input * plan->axes[1].input;
  }
  return POOLCHECK_OK;
}

POOLCHECK_PLUGIN(plugin) {
  plugin->version = "1.0";
  plugin->capabilities =
      "{\"layouts\": [\"planar\"], \"supports\": [{"
      "  \"ops\": [\"MaxPool\", \"AveragePool\", \"AvgPool\", \"max_pool2d\", \"avg_pool2d\"],"
      "  \"dtypes\": [\"f32\"], \"spatial_rank\": 2, \"indices\": false}]}";
  plugin->run_plan = pool;
}
