/* A maximum along one axis of f32, with the slip that $SLIP names when it is loaded. */
#include <math.h>
#include <poolcheck_plugin.h>
#include <stdlib.h>

static char slip[64];
static volatile float sink;

static int slips(const char* name) { return strcmp(slip, name) == 0; }

static void pool_row(const poolcheck_axis* axis, const float* input, float* output) {
  for (int64_t o = 0; o < axis->output; ++o) {
    float greatest = slips("starts-from-output") ? output[o] : -INFINITY;
    int64_t taps = 0;
    for (int64_t j = 0; j < axis->kernel; ++j) {
      const int64_t x = (o * axis->stride) - axis->pad_begin + (j * axis->dilation);
      if (x < 0 || x >= axis->input) continue;
      if (input[x] > greatest) greatest = input[x];
      ++taps;
    }
    if (taps > 0 || !slips("skips-empty-windows")) output[o] = greatest;
  }
}

static poolcheck_status pool(const poolcheck_plan* plan, const poolcheck_call* call) {
  const poolcheck_axis* axis = plan->axes;
  const int64_t rows = plan->batch * plan->channels;
  const int64_t inputs = rows * axis->input;
  const int64_t outputs = rows * axis->output;
  float* input = (float*)call->input;
  float* output = (float*)call->output;
  for (int64_t row = 0; row < rows - slips("skips-last-row"); ++row)
    pool_row(axis, input + (row * axis->input), output + (row * axis->output));
  if (inputs == 0 || outputs == 0) return POOLCHECK_OK;

  if (slips("reads-past-input")) sink = input[inputs];
  if (slips("reads-before-input")) sink = input[-1];
  if (slips("reads-past-output")) sink = output[outputs];
  if (slips("reads-before-output")) sink = output[-1];
  if (slips("writes-past-output")) output[outputs] = 0;
  if (slips("writes-before-output")) output[-1] = 0;
  if (slips("writes-past-input")) input[inputs] = 0;
  if (slips("rewrites-input")) *(volatile float*)input = input[0];
  if (slips("reads-declared")) sink = input[inputs + 3];
  if (slips("reads-more-than-declared")) sink = input[inputs + 4];
  if (slips("uses-declared")) output[outputs - 1] = fmaxf(output[outputs - 1], input[inputs]);
  if (slips("writes-declared")) output[outputs + 1] = 0;
  if (slips("needs-alignment") && ((uintptr_t)input | (uintptr_t)output) % 64 != 0) abort();
  for (volatile float* at = output; slips("runs-away"); ++at) *at = 0;
  if (slips("crashes")) sink = *(const float*)call->context;
  return slips("returns-nonsense") ? 7 : POOLCHECK_OK;
}

POOLCHECK_PLUGIN(plugin) {
  const char* chosen = getenv("SLIP");
  strncat(slip, chosen ? chosen : "", sizeof slip - 1);
  plugin->capabilities =
      "{\"supports\": [{\"opsets\": [\"onnx:22\"], \"ops\": [\"MaxPool\"], \"dtypes\": [\"f32\"],"
      " \"spatial_rank\": 1, \"indices\": false}]}";
  if (strstr(slip, "declared")) plugin->readable_past_end = 16;
  if (slips("needs-alignment")) plugin->alignment = 64;
  plugin->run_plan = pool;
}
