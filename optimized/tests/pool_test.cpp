

#include <algorithm>
#include <limits>
#include <random>
#include <span>
#include <stdexcept>

#include "poolcheck/optimized/tests/fixture.hpp"
#include "poolcheck/optimized/tests/guarded.hpp"

namespace poolcheck::optimized {
namespace {

class Buffers : public EveryPath {
 protected:
  std::int64_t draw(std::int64_t low, std::int64_t high) {
    return low + static_cast<std::int64_t>(random_() % (high - low + 1));
  }

  Plan draw_plan() {
    std::vector<Axis> axes(draw(1, 2));
    for (Axis& axis : axes) {
      const std::int64_t input = draw(1, 40);
      const Axis windows{input, draw(1, 20), draw(1, 4), draw(1, 3), draw(1, 3), draw(-1, 3)};
      axis = draw(0, 3) == 0 ? global(input) : windows;
    }
    const ElementType type = kElementTypes[draw(0, kElementTypes.size() - 1)];
    Plan plan = maximum(type, axes);
    plan.indices->type = draw(0, 1) == 0 ? ElementType::i32 : ElementType::i64;
    switch (draw(0, is_float(type) ? 3 : 2)) {
      case 0: break;
      case 1: plan.indices.reset(); break;
      case 2: plan = average(type, axes); break;
      default: plan = lp(type, axes, 2);
    }
    plan.batch = draw(1, 2);
    plan.channels = draw(1, 9);
    return plan;
  }

  Tensor draw_input(const Plan& plan) {
    Tensor input(plan.type, input_shape(plan));
    for (std::int64_t at = 0; at < input.size(); ++at) input.set(at, draw(0, 100));
    return input;
  }

 private:
  std::mt19937_64 random_{1};  // NOLINT(bugprone-random-generator-seed): tests must repeat
};

INSTANTIATE_TEST_SUITE_P(, Buffers, every_path(), path_name);

TEST_P(Buffers, AreNeverOverstepped) {
  const Guarded input_memory;
  const Guarded output_memory;
  const Guarded index_memory;
  for (int trial = 0; trial < 200; ++trial) {
    Plan plan = draw_plan();
    plan.layout = layout();
    const Tensor input = draw_input(plan);
    const Outputs wanted = pool(plan, input, instruction_set());
    const Tensor wanted_indices = wanted.indices.value_or(Tensor());
    Pool prepared(plan, instruction_set());
    for (const bool at_end : {false, true}) {
      const auto from = input_memory.room_for(input, at_end);
      const auto to = output_memory.room_for(wanted.output, at_end);
      const auto indices = index_memory.room_for(wanted_indices, at_end);
      std::ranges::copy(input.bytes(), from.begin());
      prepared.run(from.data(), to.data(), plan.indices ? indices.data() : nullptr);
      ASSERT_TRUE(std::ranges::equal(to, wanted.output.bytes())) << "trial " << trial;
      ASSERT_TRUE(std::ranges::equal(indices, wanted_indices.bytes())) << "trial " << trial;
    }
  }
}

TEST_P(Buffers, GiveEachPlaneWhatItGetsAlone) {
  for (int trial = 0; trial < 50; ++trial) {
    Plan plan = draw_plan();
    const Tensor input = draw_input(plan);
    const Numbers together = run(plan, input).output.values();
    const std::int64_t planes = plan.batch * plan.channels;
    plan.batch = plan.channels = 1;
    Tensor plane(plan.type, input_shape(plan));
    Numbers alone;
    for (std::int64_t at = 0; at < planes; ++at) {
      const std::size_t bytes = plane.bytes().size();
      std::ranges::copy(input.bytes().subspan(at * bytes, bytes), plane.bytes().begin());
      for (const Number value : run(plan, plane).output.values()) alone.push_back(value);
    }
    // Sums of these small integers are exact in any order.
    const auto same = [](Number a, Number b) { return a == b || (std::isnan(a) && std::isnan(b)); };
    ASSERT_TRUE(std::ranges::equal(together, alone, same)) << "trial " << trial;
  }
}

TEST(Pool, StillRunsAfterAMove) {
  Pool first(average(ElementType::f32, {global(2)}));
  Pool second(std::move(first));
  const std::array<float, 2> input{1, 4};
  float output = 0;
  second.run(input.data(), &output, nullptr);
  EXPECT_EQ(output, 2.5F);
}

TEST(Pool, RefusesMalformedPlans) {
  constexpr ElementType kType = ElementType::f32;
  constexpr std::int64_t kMost = std::numeric_limits<std::int64_t>::max();
  const std::vector<Plan> malformed{
      {},
      {.channels = -1, .axes = {{}}},
      {.has_batch_axis = false, .batch = 2, .axes = {{}}},
      {.batch = kMost, .channels = 2, .axes = {{}}},
      {.axes = {{.output = -1}}},
      {.axes = {{.stride = 0}}},
      {.axes = {{.pad_end = -1}}},
      {.axes = {{.pad_end = kMost}}},
      {.axes = {{.kernel = 3, .dilation = kMost}}},
      {.axes = {{.input = 0, .adaptive = true}}},
      {.axes = {{.kernel = 2, .adaptive = true}}},
      {.axes = {{}}, .indices = IndexNumbering{}},
      {.axes = {{}}, .indices = IndexNumbering{.type = kType, .axis_steps = {1}}},
      {.axes = {{}}, .indices = IndexNumbering{.axis_steps = {-1}}},
      {.axes = {{.input = 3}}, .indices = IndexNumbering{.axis_steps = {kMost}}},
      average(kType, {{}}, {.value = 0}),
      average(kType, {{.kernel = kMost}, {.kernel = 2}}, {.count = Divisor::Count::all_taps}),
      lp(ElementType::i32, {{}}, 2),
      lp(kType, {{}}, 0),
      lp(kType, {{}}, std::numeric_limits<double>::infinity()),
  };
  for (std::size_t at = 0; at < malformed.size(); ++at) {
    EXPECT_THROW(Pool{malformed[at]}, std::invalid_argument) << "plan " << at;
  }
}

TEST(Pool, RefusesAnotherInputOrAnUnknownInstructionSet) {
  const Plan plan = average(ElementType::f32, {global(2)});
  const InstructionSet best = instruction_sets().front();
  EXPECT_THROW(pool(plan, Tensor(ElementType::f64, {1, 1, 2}), best), std::invalid_argument);
  EXPECT_THROW(pool(plan, Tensor(ElementType::f32, {1, 2, 1}), best), std::invalid_argument);
  EXPECT_THROW(Pool(plan, {"none", 0}), std::invalid_argument);
}

TEST(PoolReuse, AnswersAlikeAfterChangingInstructionSet) {
  const Plan plan{.channels = 2,
                  .axes = {{.input = 41, .output = 21, .kernel = 3, .stride = 2, .pad_begin = 1}},
                  .indices = IndexNumbering{.channel_step = 41, .axis_steps = {1}}};
  Tensor input(plan.type, input_shape(plan));
  for (std::int64_t i = 0; i < input.size(); ++i) input.set(i, i * 37 % 83);
  Pool reused(plan, instruction_sets().back());
  for (const InstructionSet instruction_set : instruction_sets()) {
    reused.use(instruction_set);
    Outputs outputs{Tensor(plan.type, output_shape(plan)),
                    Tensor(ElementType::i64, output_shape(plan))};
    reused.run(input.bytes().data(), outputs.output.bytes().data(),
               outputs.indices.value().bytes().data());
    EXPECT_TRUE(outputs == pool(plan, input, instruction_set)) << instruction_set.name;
  }
  EXPECT_THROW(reused.use({"none", 0}), std::invalid_argument);
}

}  // namespace
}  // namespace poolcheck::optimized
