/* ONNX's GlobalLpPool for f32. It gets the raw case, so its reading of the attributes, its output
 * shape and its refusals are tested too.
 *
 *   cc -O2 -shared -fPIC -I targets/plugin/include examples/plugin/case_example.c -o lp.so -lm
 *   ./run check --target plugin:lp.so */
#include <math.h>
#include <poolcheck_plugin.h>

enum { highest_rank = 5 };

static poolcheck_status global_lp_pool(const poolcheck_case* question, const poolcheck_call* call) {
  int64_t p = 2;
  if (poolcheck_get_int(question, "p", &p) == POOLCHECK_WRONG_TYPE || p < 1)
    return poolcheck_invalid(call, "p must be a positive integer");
  if (question->rank < 3) return poolcheck_invalid(call, "the input needs a spatial axis");
  if (question->dtype != POOLCHECK_F32 || question->rank > highest_rank)
    return poolcheck_unsupported(call, "only f32 with up to three spatial axes");

  const int64_t shape[highest_rank] = {question->shape[0], question->shape[1], 1, 1, 1};
  float* output = (float*)poolcheck_output(call, POOLCHECK_F32, question->rank, shape);
  if (!output) return poolcheck_invalid(call, "the output is too large");

  int64_t area = 1;
  for (size_t axis = 2; axis < question->rank; ++axis) area *= question->shape[axis];
  const float* input = (const float*)call->input;
  for (int64_t plane = 0; plane < shape[0] * shape[1]; ++plane) {
    double sum = 0;
    for (int64_t i = 0; i < area; ++i) sum += pow(fabs((double)*input++), (double)p);
    output[plane] = (float)pow(sum, 1 / (double)p);
  }
  return POOLCHECK_OK;
}

POOLCHECK_PLUGIN(plugin) {
  plugin->version = "1.0";
  plugin->capabilities =
      "{\"supports\": [{\"opsets\": [\"onnx:2-22\"], \"ops\": [\"GlobalLpPool\"],"
      "  \"dtypes\": [\"f32\"], \"spatial_rank\": {\"max\": 3}}]}";
  plugin->run_case = global_lp_pool;
}
