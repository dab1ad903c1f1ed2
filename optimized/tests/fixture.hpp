#pragma once

#include <gtest/gtest.h>

#include <array>
#include <cmath>
#include <ostream>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "poolcheck/optimized/pool.hpp"

namespace poolcheck::optimized {

inline void PrintTo(InstructionSet set, std::ostream* out) { *out << set.name; }

using Numbers = std::vector<Number>;

/// Runs a test on each instruction set and in both layouts. Tests give and get planar tensors.
class EveryPath : public testing::TestWithParam<std::tuple<InstructionSet, Layout>> {
 protected:
  static InstructionSet instruction_set() { return std::get<InstructionSet>(GetParam()); }
  static Layout layout() { return std::get<Layout>(GetParam()); }

  static Outputs run(Plan plan, const Tensor& input) {
    plan.layout = layout();
    if (layout() == Layout::planar) return pool(plan, input, instruction_set());
    const std::int64_t last = input.rank() - 1;
    Outputs outputs = pool(plan, move_axis(input, 1, last), instruction_set());
    outputs.output = move_axis(outputs.output, last, 1);
    if (outputs.indices) outputs.indices = move_axis(*outputs.indices, last, 1);
    return outputs;
  }

  /// Checks one plane, copied to enough channels to fill a vector and leave a ragged end.
  static void expect(Plan plan, const Numbers& input, const Numbers& output,
                     const Numbers& indices = {}) {
    plan.channels = kCopies;
    const Outputs got = run(plan, Tensor(plan.type, input_shape(plan), copies_of(input)));
    expect_same(got.output.values(), copies_of(output), plan.type);
    if (plan.indices) expect_same(got.indices->values(), copies_of(indices), plan.type);
  }

 private:
  static constexpr int kCopies = 19;

  static Numbers copies_of(const Numbers& plane) {
    Numbers all;
    for (int copy = 0; copy < kCopies; ++copy) all.insert(all.end(), plane.begin(), plane.end());
    return all;
  }

  /// The zeros differ, and all NaNs are alike.
  static void expect_same(const Numbers& got, const Numbers& wanted, ElementType type) {
    ASSERT_EQ(got.size(), wanted.size());
    for (std::size_t at = 0; at < got.size(); ++at) {
      const bool same = got[at] == wanted[at] && std::signbit(got[at]) == std::signbit(wanted[at]);
      ASSERT_TRUE(std::isnan(wanted[at]) ? std::isnan(got[at]) : same)
          << name(type) << " element " << at << " is " << got[at] << ", not " << wanted[at];
    }
  }
};

inline std::string path_name(const testing::TestParamInfo<EveryPath::ParamType>& info) {
  const auto [instruction_set, layout] = info.param;
  return std::string(instruction_set.name) +
         (layout == Layout::planar ? "_planar" : "_channels_last");
}

inline auto every_path() {
  return testing::Combine(testing::ValuesIn(instruction_sets()),
                          testing::Values(Layout::planar, Layout::channels_last));
}

inline constexpr std::array kFloatTypes{ElementType::f64, ElementType::f32, ElementType::f16,
                                        ElementType::bf16};

inline Axis global(std::int64_t input) { return {.input = input, .kernel = input}; }

/// With row-major indices within the plane.
inline Plan maximum(ElementType type, std::vector<Axis> axes) {
  std::vector<std::int64_t> steps(axes.size(), 1);
  for (std::size_t axis = axes.size() - 1; axis > 0; --axis) {
    steps[axis - 1] = steps[axis] * axes[axis].input;
  }
  return {.type = type, .axes = std::move(axes), .indices = IndexNumbering{.axis_steps = steps}};
}

inline Plan average(ElementType type, std::vector<Axis> axes,
                    Divisor divisor = {.count = Divisor::Count::real_taps}) {
  return {
      .type = type, .axes = std::move(axes), .reduction = Reduction::average, .divisor = divisor};
}

inline Plan lp(ElementType type, std::vector<Axis> axes, double p, bool absolute = true) {
  return {.type = type,
          .axes = std::move(axes),
          .reduction = Reduction::lp,
          .p = p,
          .absolute = absolute};
}

}  // namespace poolcheck::optimized
