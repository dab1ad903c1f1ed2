#include <numeric>

#include "poolcheck/optimized/tests/fixture.hpp"

namespace poolcheck::optimized {
namespace {

using enum ElementType;
using Count = Divisor::Count;

constexpr std::int64_t kHuge = std::int64_t{1} << 40;

class Maximum : public EveryPath {
 protected:
  /// The kernels with and without indices are different ones.
  static void expect_both(Plan plan, const Numbers& input, const Numbers& output,
                          const Numbers& indices) {
    expect(plan, input, output, indices);
    plan.indices.reset();
    expect(plan, input, output);
  }
};
using Average = EveryPath;
using Lp = EveryPath;

INSTANTIATE_TEST_SUITE_P(, Maximum, every_path(), path_name);
INSTANTIATE_TEST_SUITE_P(, Average, every_path(), path_name);
INSTANTIATE_TEST_SUITE_P(, Lp, every_path(), path_name);

TEST_P(Maximum, FindsTheFirstGreatestTapInRowMajorOrder) {
  const Axis axis{.input = 3, .output = 2, .kernel = 2};
  for (const ElementType type : kElementTypes) {
    expect_both(maximum(type, {axis, axis}), {1, 7, 2, 7, 3, 9, 4, 9, 5}, {7, 9, 9, 9},
                {1, 5, 7, 5});
  }
}

TEST_P(Maximum, KeepsTheFirstZeroAndTheLastNaN) {
  const Axis pairs{.input = 4, .output = 2, .kernel = 2, .stride = 2};
  for (const ElementType type : kFloatTypes) {
    const Plan plan = maximum(type, {global(2), pairs});
    expect_both(plan, {-1, -0.0L, -1, 0, 0, 0, -0.0L, -0.0L}, {-0.0L, 0}, {1, 3});
    expect_both(plan, {1, kNaN, kNaN, 2, kNaN, kInfinity, 3, 4}, {kNaN, kNaN}, {4, 2});
  }
}

TEST_P(Maximum, OfAWholePlaneKeepsTheOrderAcrossLanes) {
  for (const ElementType type : kFloatTypes) {
    const Plan plan = maximum(type, {global(5), global(7)});
    Numbers input(35, -1);
    input[15] = -0.0L;
    input[16] = input[34] = 0;
    expect_both(plan, input, {-0.0L}, {15});
    input[7] = input[32] = kNaN;
    expect_both(plan, input, {kNaN}, {32});
  }
}

TEST_P(Maximum, TellsTheLowestValueFromNoValue) {
  const Axis axis{.input = 2, .output = 5, .kernel = 2, .pad_begin = 2};
  for (const ElementType type : kElementTypes) {
    const Number low = is_float(type) ? -kInfinity : traits(type).lowest;
    expect_both(maximum(type, {global(2), axis}), Numbers(4, low), Numbers(5, low),
                {-1, 0, 0, 1, -1});
  }
}

TEST_P(Maximum, FollowsStrideAndDilationAlongALongRow) {
  Numbers input(120);
  std::iota(input.begin(), input.end(), 0);
  for (const std::int64_t stride : {1, 2, 3, 5, 37}) {
    const std::int64_t outputs = (112 / stride) + 1;
    Numbers last_taps;
    for (std::int64_t o = 0; o < outputs; ++o) last_taps.push_back((o * stride) + 7);
    const Axis axis{120, outputs, 3, stride, /*dilation=*/3, /*pad_begin=*/-1};
    for (const ElementType type : kElementTypes) {
      expect_both(maximum(type, {axis}), input, last_taps, last_taps);
    }
  }
}

TEST_P(Maximum, NumbersIndicesByThePlansSteps) {
  Plan plan = maximum(f32, {global(2), global(2)});
  plan.batch = plan.channels = 2;
  const Tensor input(f32, input_shape(plan), {9, 0, 0, 0, 0, 9, 0, 0, 0, 0, 9, 0, 0, 0, 0, 9});
  plan.indices = {i32, 1000, 100, {1, 10}};
  EXPECT_EQ(run(plan, input).indices, Tensor(i32, {2, 2, 1, 1}, {0, 110, 1001, 1111}));
  plan.indices = {i64, 0, 1, {kHuge, 0}};
  EXPECT_EQ(run(plan, input).indices, Tensor(i64, {2, 2, 1, 1}, {0, 1, kHuge, kHuge + 1}));
}

TEST_P(Maximum, TakesNoTimeOverHugeWindows) {
  const Axis wide{.input = 3, .output = 2, .kernel = kHuge, .pad_begin = kHuge - 2};
  const Axis sparse{3, 3, 2, /*stride=*/kHuge, /*dilation=*/kHuge, /*pad_begin=*/kHuge - 1};
  expect_both(maximum(f32, {wide}), {1, 2, 3}, {2, 3}, {1, 2});
  expect_both(maximum(f32, {sparse}), {1, 2, 3}, {2, 2, -kInfinity}, {1, 1, -1});
}

TEST_P(Maximum, OfAnEmptyInputIsEmptyOrTheLowestValue) {
  const Axis none{.input = 0, .output = 2};
  expect_both(maximum(i8, {{.input = kHuge}, none}), {}, {-128, -128}, {-1, -1});
  expect_both(maximum(i8, {{.output = kHuge}, {.output = 0}}), {5}, {}, {});
}

TEST_P(Average, DividesByEachKindOfCount) {
  // The windows are (pad, 12, 24), (24, 36, pad) and (pad, overhang, overhang).
  const Axis axis{.input = 3, .output = 3, .kernel = 3, .stride = 2, .pad_begin = 1, .pad_end = 1};
  const Numbers input{12, 24, 36};
  for (const ElementType type : kElementTypes) {
    const Number undefined = is_float(type) ? kNaN : 0;
    expect(average(type, {axis}), input, {18, 30, undefined});
    expect(average(type, {axis}, {Count::real_taps, 1, true}), input, {18, 30, 0});
    expect(average(type, {axis}, {Count::fixed, 4}), input, {9, 15, 0});
    Axis unpadded = axis;
    unpadded.pad_end = 0;
    expect(average(type, {unpadded}, {Count::padded_taps}), input, {12, 30, undefined});
    expect(average(type, {unpadded}, {Count::all_taps}), input, {12, 20, 0});
  }
}

TEST_P(Average, OfAWholePlaneServesEachNumberOfChannels) {
  // Past the most vectors that the registers hold, and with windows too long to go in blocks.
  for (const std::int64_t taps : {19, 67}) {
    for (std::int64_t channels = 8; channels < 560; channels += 7) {
      Plan plan = average(ElementType::f32, {global(taps)});
      plan.channels = channels;
      Tensor input(plan.type, input_shape(plan));
      for (std::int64_t at = 0; at < input.size(); ++at) input.set(at, at);
      const Tensor output = run(plan, input).output;
      for (std::int64_t channel = 0; channel < channels; ++channel)
        ASSERT_EQ(output.at(channel), (channel * taps) + (taps / 2)) << channels << " channels";
    }
  }
}

TEST_P(Average, CoversAdaptiveWindowsOnThreeAxes) {
  const std::vector<Axis> axes{{.input = 1, .output = 2, .adaptive = true},
                               global(2),
                               {.input = 5, .output = 3, .adaptive = true}};
  for (const ElementType type : kElementTypes) {
    expect(average(type, axes), {0, 2, 4, 6, 8, 10, 12, 14, 16, 18}, {6, 9, 12, 6, 9, 12});
  }
}

TEST_P(Average, KeepsAnInfinityInsideItsWindows) {
  for (const ElementType type : kFloatTypes) {
    expect(average(type, {{.input = 5, .output = 4, .kernel = 2}}), {1, kInfinity, 1, 3, kNaN},
           {kInfinity, kInfinity, 2, kNaN});
  }
}

TEST_P(Average, RoundsAQuotientAsADivisionDoes) {
  using Limits = std::numeric_limits<float>;
  constexpr std::int64_t kSide = 24;
  const Axis tiled{.input = kSide, .output = kSide / 3, .kernel = 3, .stride = 3};
  const Axis centred{kSide, kSide, 3, 1, 1, 1, 1};
  for (const std::int64_t divisor : {2, 3, 7, 9, -49, 262'143}) {
    std::vector<float> sums{Limits::max(), -Limits::infinity(), Limits::infinity(),
                            static_cast<float>(divisor) * Limits::denorm_min()};
    while (std::ssize(sums) < tiled.output * tiled.output)
      sums.push_back(std::sqrt(static_cast<float>(sums.size() + std::abs(divisor))));
    // One sum in the middle of each square of 3 by 3, so that every window holds one.
    Numbers input(kSide * kSide, 0);
    Numbers of_tiled;
    Numbers of_centred;
    for (std::int64_t at = 0; at < kSide * kSide; ++at) {
      const float sum = sums[(at / kSide / 3 * tiled.output) + (at % kSide / 3)];
      of_centred.push_back(sum / static_cast<float>(divisor));
      if (at / kSide % 3 != 1 || at % 3 != 1) continue;
      input[at] = sum;
      of_tiled.push_back(of_centred.back());
    }
    expect(average(ElementType::f32, {tiled, tiled}, {.value = divisor}), input, of_tiled);
    expect(average(ElementType::f32, {centred, centred}, {.value = divisor}), input, of_centred);
  }
}

TEST_P(Average, AccumulatesShortFloatsInF32) {
  for (const ElementType type : {f16, bf16}) {
    expect(average(type, {global(4100)}), Numbers(4100, 32768), {32768});
  }
}

TEST_P(Average, RoundsIntegersAsThePlanSays) {
  const Numbers input{1, 3, 5, -1, -3, -5};
  for (const ElementType type : {i8, i32, i64}) {
    Plan plan = average(type, {{.input = 6, .output = 6}}, {Count::fixed, -2});
    expect(plan, input, {0, -1, -2, 0, 1, 2});
    plan.integer_rounding = IntegerRounding::half_to_even;
    expect(plan, input, {0, -2, -2, 0, 2, 2});
  }
}

TEST_P(Average, IsExactAtTheEndsOfEachIntegerType) {
  const Axis pairs{.input = 3, .output = 2, .kernel = 2};
  for (const ElementType type : {i8, u8, i32, i64}) {
    const Number low = traits(type).lowest;
    const Number high = traits(type).highest;
    for (const Number end : {low, high}) {
      expect(average(type, {global(5), global(7)}), Numbers(35, end), {end});
      expect(average(type, {pairs, pairs}), Numbers(9, end), Numbers(4, end));
    }
    expect(average(type, {global(2)}), {high, high - 1}, {high - 1});
    expect(average(type, {global(2)}, {Count::fixed, 1}), {high, 1}, {low});
    expect(average(type, {global(1)}, {Count::fixed, -1}), {low}, {low});
  }
}

TEST_P(Lp, TakesRootsOfSumsOfPowers) {
  for (const ElementType type : kFloatTypes) {
    expect(lp(type, {global(2)}, 1), {-3, 4}, {7});
    expect(lp(type, {global(2)}, 1, false), {3, -4}, {-1});
    expect(lp(type, {global(2)}, 4), {-2, 0}, {2});
    expect(lp(type, {global(2)}, 0.5), {-4, 9}, {25});
    expect(lp(type, {global(2)}, -1), {-4, 4}, {2});
    expect(lp(type, {global(2)}, 3, false), {-2, 2}, {0});
    Plan halved = lp(type, {{.input = 3, .output = 2, .kernel = 2}}, 2);
    halved.divisor.value = 2;
    expect(halved, {-5, 12, 9}, {6.5, 7.5});
  }
  expect(lp(f32, {global(3)}, 3), {3, -4, 5}, {6});
}

TEST_P(Lp, TakesCubeRootsToAnUlpAtEveryScale) {
  // Forty values in each binade, from where the cube is 0 to where it is infinite.
  Plan plan = lp(f32, {{.input = 4000, .output = 4000}}, 3);
  Tensor input(f32, input_shape(plan));
  for (std::int64_t at = 0; at < input.size(); ++at) input.set(at, std::exp2((at / 40.0L) - 55));
  const Tensor output = run(plan, input).output;
  for (std::int64_t at = 0; at < input.size(); ++at) {
    const auto x = static_cast<float>(input.at(at));
    const Number root = std::cbrt(static_cast<Number>(x * x * x));
    if (root == 0 || std::isinf(root)) {
      ASSERT_EQ(output.at(at), root) << x;
    } else {
      ASSERT_LE(std::abs(output.at(at) - root), std::ldexp(1.0L, std::ilogb(root) - 23)) << x;
    }
  }
}

TEST_P(Lp, APowerThatOverflowsIsInfinite) {
  expect(lp(f32, {global(8)}, 5), {0x1p26L, 1, 1, 1, 1, 1, 1, 1}, {kInfinity});
}

TEST_P(Lp, FollowsPowInItsSpecialCases) {
  const Axis then_empty{.input = 2, .output = 2, .kernel = 2, .stride = 2};
  for (const ElementType type : kFloatTypes) {
    expect(lp(type, {then_empty}, 3, false), {-2, 1}, {kNaN, 0});
    expect(lp(type, {then_empty}, 0.5, false), {-4, 1}, {kNaN, 0});
    expect(lp(type, {then_empty}, 0.5, false), {-kInfinity, 1}, {kInfinity, 0});
    expect(lp(type, {then_empty}, -2), {0, 1}, {0, kInfinity});
  }
}

}  // namespace
}  // namespace poolcheck::optimized
