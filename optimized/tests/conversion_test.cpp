#include <algorithm>
#include <cstring>
#include <numeric>

#include "poolcheck/optimized/tests/fixture.hpp"

namespace poolcheck::optimized {
namespace {

constexpr std::int64_t kPatterns = 1 << 16;

/// Two channels: the positive bit patterns in rising order, and the negative ones.
Tensor every_pattern(ElementType type) {
  std::vector<std::uint16_t> patterns(kPatterns);
  std::iota(patterns.begin(), patterns.end(), 0);
  Tensor tensor(type, {1, 2, kPatterns / 2});
  std::memcpy(tensor.bytes().data(), patterns.data(), tensor.bytes().size());
  return tensor;
}

class ShortFloats : public EveryPath {
 protected:
  /// Sums each `kernel` neighbouring patterns, and compares with the rounding that core does.
  static void expect_rounded(ElementType type, std::int64_t kernel, std::int64_t divisor) {
    const Tensor input = every_pattern(type);
    const std::int64_t length = kPatterns / 2;
    Plan plan = average(type, {{length, length, kernel}}, {.value = divisor});
    plan.channels = 2;
    const Tensor output = run(plan, input).output;
    for (std::int64_t at = 0; at < kPatterns; ++at) {
      float sum = 0;
      for (std::int64_t tap = 0; tap < std::min(kernel, length - (at % length)); ++tap) {
        sum += static_cast<float>(input.at(at + tap));
      }
      const Number wanted = round_to(type, sum / static_cast<float>(divisor));
      const Number got = output.at(at);
      if (std::isnan(wanted) ? std::isnan(got) : got == wanted) continue;
      FAIL() << name(type) << " pattern " << at << " gives " << got << ", not " << wanted;
    }
  }
};

INSTANTIATE_TEST_SUITE_P(, ShortFloats, every_path(), path_name);

TEST_P(ShortFloats, ComeThroughAMaximumBitForBit) {
  for (const ElementType type : {ElementType::f16, ElementType::bf16}) {
    const Tensor input = every_pattern(type);
    const Plan plan{.type = type, .channels = 2, .axes = {{kPatterns / 2, kPatterns / 2}}};
    EXPECT_TRUE(run(plan, input).output == input) << name(type);
  }
}

TEST_P(ShortFloats, RoundToNearestEven) {
  for (const ElementType type : {ElementType::f16, ElementType::bf16}) {
    expect_rounded(type, 2, 2);  // Every tie.
    expect_rounded(type, 1, 3);  // Either side of a tie.
    expect_rounded(type, 2, 1);  // Overflow.
  }
}

}  // namespace
}  // namespace poolcheck::optimized
