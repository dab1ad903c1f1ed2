/* A plug-in with a planted fault, to show what coverage adds. Its fast path is for one layer of one
 * network, which random cases seldom are, and leaves out the last tap. */
#include <poolcheck_plugin.h>

static int is_the_tuned_layer(const poolcheck_plan* plan) {
  /* volatile keeps each test a branch of its own, as in a dispatcher that is spread over calls. */
  const volatile poolcheck_axis* axis = plan->axes;
  const volatile poolcheck_plan* layer = plan;
  return axis->kernel == 5 && axis->stride == 3 && axis->dilation == 2 && layer->channels == 3 &&
         layer->batch == 3;
}

static poolcheck_status pool(const poolcheck_plan* plan, const poolcheck_call* call) {
  const poolcheck_axis* axis = plan->axes;
  const int64_t taps = is_the_tuned_layer(plan) ? 4 : axis->kernel;
  const uint8_t* row = (const uint8_t*)call->input;
  uint8_t* output = (uint8_t*)call->output;
  for (int64_t rows = plan->batch * plan->channels; rows > 0; --rows, row += axis->input) {
    for (int64_t window = 0; window < axis->output; ++window) {
      uint8_t greatest = 0;
      for (int64_t tap = 0; tap < taps; ++tap) {
        const int64_t x = (window * axis->stride) - axis->pad_begin + (tap * axis->dilation);
        if (x >= 0 && x < axis->input && row[x] > greatest) greatest = row[x];
      }
      *output++ = greatest;
    }
  }
  return POOLCHECK_OK;
}

POOLCHECK_PLUGIN(plugin) {
  plugin->capabilities =
      "{\"supports\": [{\"opsets\": [\"onnx:22\"], \"ops\": [\"MaxPool\"], \"dtypes\": [\"u8\"],"
      "  \"spatial_rank\": 1, \"indices\": false}]}";
  plugin->run_plan = pool;
}
