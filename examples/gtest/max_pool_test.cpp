// A kernel's own test program: a maximum over channels-last bytes, held to three opsets.
#include <algorithm>
#include <cstdint>

#include "poolcheck/gtest/conformance.hpp"

namespace {

void max_pool(const poolcheck::Plan& plan, const void* input, void* output, void* /*indices*/) {
  const poolcheck::Axis& h = plan.axes[0];
  const poolcheck::Axis& w = plan.axes[1];
  const auto* images = static_cast<const std::uint8_t*>(input);
  auto* pixel = static_cast<std::uint8_t*>(output);
  for (std::int64_t n = 0; n < plan.batch; ++n) {
    for (std::int64_t window = 0; window < h.output * w.output; ++window, pixel += plan.channels) {
      const std::int64_t top = (window / w.output * h.stride) - h.pad_begin;
      const std::int64_t left = (window % w.output * w.stride) - w.pad_begin;
      std::fill_n(pixel, plan.channels, 0);
      for (auto y = std::max<std::int64_t>(top, 0); y < std::min(top + h.kernel, h.input); ++y) {
        for (auto x = std::max<std::int64_t>(left, 0); x < std::min(left + w.kernel, w.input);
             ++x) {
          const std::uint8_t* tap =
              images + (((((n * h.input) + y) * w.input) + x) * plan.channels);
          for (std::int64_t c = 0; c < plan.channels; ++c) pixel[c] = std::max(pixel[c], tap[c]);
        }
      }
    }
  }
}

poolcheck::Kernel max_pool_kernel() {
  return {.capabilities = R"({"layouts": ["channels-last"], "supports": [{
            "opsets": ["onnx", "openvino", "torch"], "ops": ["MaxPool", "max_pool2d"],
            "dtypes": ["u8"], "spatial_rank": 2, "dilation": 1, "indices": false}]})",
          .paths = {{"scalar", max_pool}}};
}

POOLCHECK_CONFORMANCE(MaxPoolU8, max_pool_kernel(), {.cases = 500});

// A case worth keeping, run in this process.
TEST(MaxPoolU8Cases, AWindowThatOverhangs) {
  EXPECT_TRUE(poolcheck::gtest::passes(max_pool_kernel(), R"({"opset": "torch", "op": "max_pool2d",
      "attributes": {"kernel_size": [1, 2], "ceil_mode": true},
      "input": {"dtype": "u8", "shape": [1, 1, 1, 3], "data": [1, 2, 3]}})"));
}

}  // namespace
