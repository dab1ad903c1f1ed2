// The kernels as a library: the maxima of the four quarters of a 4x4 image.
#include <array>
#include <cstdio>
#include <numeric>

#include "poolcheck/optimized/pool.hpp"

int main() {
  std::array<float, 16> image{};
  std::iota(image.begin(), image.end(), 0.0F);

  const poolcheck::Axis axis{.input = 4, .output = 2, .kernel = 2, .stride = 2};
  poolcheck::optimized::Pool pool(poolcheck::Plan{.channels = 1, .axes = {axis, axis}});
  std::array<float, 4> maxima{};
  pool.run(image.data(), maxima.data(), /*indices=*/nullptr);

  for (const float maximum : maxima) std::printf("%g\n", maximum);
  return maxima == std::array<float, 4>{5, 7, 13, 15} ? 0 : 1;
}
