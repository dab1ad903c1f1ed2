// Holds every way through the kernels to a plain loop, bit for bit, between guard pages.

#include <algorithm>
#include <cstring>
#include <random>

#include "poolcheck/optimized/tests/fixture.hpp"
#include "poolcheck/optimized/tests/guarded.hpp"
#include "poolcheck/optimized/tests/ways.hpp"
#include "poolcheck/optimized/thread_pool.hpp"

namespace poolcheck::optimized {
namespace {

class Drawer {
 public:
  std::int64_t draw(std::int64_t low, std::int64_t high) {
    return low + static_cast<std::int64_t>(random_() % (high - low + 1));
  }
  std::int64_t one_of(std::initializer_list<std::int64_t> values) {
    return values.begin()[draw(0, std::ssize(values) - 1)];
  }

  Plan plan() {
    const bool is_centred = draw(0, 3) == 0;
    for (;;) {
      const Plan drawn = any_plan(is_centred);
      auto taps = static_cast<double>(drawn.batch * drawn.channels);
      for (const Axis& axis : drawn.axes) {
        taps *= static_cast<double>(
            std::max(axis.input, axis.output * std::min(axis.kernel, axis.input)));
      }
      if (taps < 40'000) return drawn;
    }
  }

  /// Few values, so that they tie, and small, so that sums are exact in any order.
  Tensor input(const Plan& plan) {
    Tensor tensor(plan.type, input_shape(plan));
    const std::int64_t most = plan.reduction == Reduction::lp ? 15 : 60;
    const std::int64_t low = plan.type == ElementType::u8 ? 0 : -one_of({1, 9, most});
    const std::int64_t high = one_of({0, 1, most});
    for (std::int64_t at = 0; at < tensor.size(); ++at) tensor.set(at, draw(low, high));
    if (!is_float(plan.type) || plan.reduction != Reduction::maximum) return tensor;
    for (const Number odd : {-0.0L, kNaN, -kNaN, -kInfinity}) {
      for (std::int64_t left = one_of({0, 0, 0, 1, tensor.size() / 8}); left > 0; --left) {
        tensor.set(draw(0, tensor.size() - 1), odd);
      }
    }
    return tensor;
  }

 private:
  Axis axis(std::int64_t longest, const Axis* like) {
    const std::int64_t input = draw(1, longest);
    if (like != nullptr && like->adaptive)
      return {.input = input, .output = draw(1, 9), .adaptive = true};
    if (like != nullptr && *like == global(like->input)) return global(input);
    Axis drawn{.input = input,
               .kernel = one_of({1, 2, 2, 3, 3, 3, 4, 5, 5, 7, 13, 21}),
               .stride = one_of({1, 1, 1, 2, 2, 3, 4, 9}),
               .dilation = one_of({1, 1, 1, 1, 1, 2, 7})};
    if (like != nullptr) drawn = *like;
    drawn.input = input;
    const std::int64_t extent = ((drawn.kernel - 1) * drawn.dilation) + 1;
    drawn.pad_begin = one_of({0, extent / 2, extent / 2, extent / 2, draw(-1, extent + 2)});
    drawn.pad_end = std::max<std::int64_t>(drawn.pad_begin, 0);
    const std::int64_t room = input + drawn.pad_begin + drawn.pad_end - extent;
    drawn.output = (std::max<std::int64_t>(room, 0) / drawn.stride) + one_of({1, 1, 1, 2});
    return drawn;
  }

  /// At a stride of 1, with the padding that keeps the sizes.
  std::vector<Axis> centred_axes() {
    const std::int64_t side = one_of({1, 1, 2, 3});
    const std::int64_t rank = side == 1 ? one_of({2, 2, 3}) : 2;
    const std::int64_t dilation = side == 1 ? one_of({1, 1, 2, 4}) : 1;
    std::vector<Axis> axes;
    while (std::ssize(axes) < rank) {
      const std::int64_t size = draw(1, one_of({9, 24}));
      axes.push_back({size, size, (2 * side) + 1, 1, dilation, side * dilation, side * dilation});
    }
    return axes;
  }

  std::vector<Axis> any_axes() {
    const std::int64_t rank = one_of({1, 2, 2, 2, 3});
    const std::int64_t longest = rank == 1 ? one_of({40, 600}) : one_of({6, 20, 70});
    std::vector<Axis> axes{axis(longest, nullptr)};
    const std::int64_t kind = draw(0, 9);
    if (kind == 0) axes[0] = global(axes[0].input);
    if (kind == 1) axes[0] = {.input = axes[0].input, .output = draw(1, 9), .adaptive = true};
    while (std::ssize(axes) < rank)
      axes.push_back(axis(longest, draw(0, 3) > 0 ? axes.data() : nullptr));
    return axes;
  }

  Plan any_plan(bool is_centred) {
    const ElementType type = draw(0, 1) == 0 ? ElementType::f32 : kElementTypes[draw(0, 7)];
    Plan drawn = maximum(type, is_centred ? centred_axes() : any_axes());
    drawn.batch = one_of({1, 1, 2, 17});
    drawn.channels = one_of({1, 2, 3, 8, 16, 19, 24, 32, 37, 64, 70, 133});
    drawn.layout = draw(0, 1) == 0 ? Layout::planar : Layout::channels_last;
    const std::int64_t reduction = draw(0, is_float(type) ? 5 : 4);
    if (reduction > 0) {
      drawn.indices.reset();
    } else {
      const std::int64_t scale = one_of({1, 1, 1, std::int64_t{1} << 32});
      for (std::int64_t& step : drawn.indices->axis_steps) step *= scale;
      drawn.indices->channel_step = 1000;
      drawn.indices->batch_step = 1'000'000;
      if (scale == 1 && draw(0, 1) == 0) drawn.indices->type = ElementType::i32;
    }
    if (reduction == 5) {
      drawn.reduction = Reduction::lp;
      drawn.p = 2;
      drawn.divisor = {Divisor::Count::fixed, one_of({1, 1, 3})};
    } else if (reduction > 2) {
      drawn.reduction = Reduction::average;
      drawn.divisor = {draw(0, 3) > 0 ? Divisor::Count::real_taps : Divisor::Count::fixed,
                       one_of({1, 3, 9, -2}), /*at_least_one=*/true};
      if (draw(0, 1) == 0) drawn.integer_rounding = IntegerRounding::half_to_even;
    }
    return drawn;
  }

  std::mt19937_64 random_{1};  // NOLINT(bugprone-random-generator-seed): tests must repeat
};

std::vector<std::int64_t> positions_of(const Axis& axis, std::int64_t output) {
  std::vector<std::int64_t> positions;
  for (std::int64_t at = 0; at < axis.input; ++at) {
    const std::int64_t offset = at + axis.pad_begin - (output * axis.stride);
    const bool is_tap = axis.adaptive ? (at + 1) * axis.output > output * axis.input &&
                                            at * axis.output < (output + 1) * axis.input
                                      : offset >= 0 && offset % axis.dilation == 0 &&
                                            offset / axis.dilation < axis.kernel;
    if (is_tap) positions.push_back(at);
  }
  return positions;
}

struct Tap {
  std::int64_t position;
  std::int64_t index;
};

/// In row-major order.
std::vector<Tap> taps_of(const Plan& plan, const Shape& window) {
  std::vector<Tap> taps{{0, 0}};
  for (std::size_t axis = 0; axis < window.size(); ++axis) {
    const std::int64_t step = plan.indices ? plan.indices->axis_steps[axis] : 0;
    const std::vector<std::int64_t> positions = positions_of(plan.axes[axis], window[axis]);
    std::vector<Tap> finer;
    for (const Tap tap : taps) {
      for (const std::int64_t at : positions) {
        finer.push_back({(tap.position * plan.axes[axis].input) + at, tap.index + (at * step)});
      }
    }
    taps = std::move(finer);
  }
  return taps;
}

Number average_of(const Plan& plan, Number sum, std::int64_t count) {
  const bool is_fixed = plan.divisor.count == Divisor::Count::fixed;
  const auto divisor =
      static_cast<Number>(is_fixed ? plan.divisor.value : std::max<std::int64_t>(count, 1));
  if (plan.type == ElementType::f64) return static_cast<double>(sum) / static_cast<double>(divisor);
  if (is_float(plan.type)) return static_cast<float>(sum) / static_cast<float>(divisor);
  const bool to_even = plan.integer_rounding == IntegerRounding::half_to_even;
  const auto quotient =
      static_cast<std::int64_t>(to_even ? std::rint(sum / divisor) : sum / divisor);
  if (plan.type == ElementType::u8) return static_cast<std::uint8_t>(quotient);
  return plan.type == ElementType::i8 ? static_cast<std::int8_t>(quotient) : quotient;
}

Number norm_of(const Plan& plan, Number squares) {
  const auto root = plan.type == ElementType::f64 ? std::sqrt(static_cast<double>(squares))
                                                  : std::sqrt(static_cast<float>(squares));
  return average_of(plan, root, 1);
}

Outputs plain_loop(const Plan& plan, const Tensor& input) {
  Outputs outputs{Tensor(plan.type, output_shape(plan))};
  if (plan.indices) outputs.indices.emplace(plan.indices->type, output_shape(plan));
  const Planes planes(plan);
  const std::vector<Number> values = input.values();
  Shape windows;
  for (const Axis& axis : plan.axes) windows.push_back(axis.output);
  for (std::int64_t window = 0; window < planes.outputs; ++window) {
    const std::vector<Tap> taps = taps_of(plan, coordinates_of(window, windows));
    for (std::int64_t line = 0; line < planes.count * planes.width; ++line) {
      const std::int64_t plane = line / planes.width;
      const std::int64_t column = line % planes.width;
      Number sum = 0;
      Number best = is_float(plan.type) ? -kInfinity : traits(plan.type).lowest;
      std::int64_t index = -1;
      for (const Tap tap : taps) {
        const Number value =
            values[(((plane * planes.inputs) + tap.position) * planes.width) + column];
        if (plan.reduction == Reduction::average) sum += value;
        if (plan.reduction == Reduction::lp) sum += value * value;
        if (index >= 0 && !(value > best) && !std::isnan(value)) continue;
        best = value;
        index = tap.index;
      }
      const std::int64_t at = (((plane * planes.outputs) + window) * planes.width) + column;
      if (plan.reduction == Reduction::average) best = average_of(plan, sum, std::ssize(taps));
      if (plan.reduction == Reduction::lp) best = norm_of(plan, sum);
      outputs.output.set(at, best);
      if (!plan.indices) continue;
      const std::int64_t base = (line / plan.channels * plan.indices->batch_step) +
                                (line % plan.channels * plan.indices->channel_step);
      outputs.indices->set(at, index < 0 ? -1 : base + index);
    }
  }
  return outputs;
}

std::string describe(const Plan& plan) {
  std::string text = std::string(name(plan.type)) + " " + std::string(name(plan.layout)) + " " +
                     to_string(input_shape(plan)) + (plan.indices ? " with indices" : "") +
                     (plan.reduction == Reduction::maximum ? " maximum"
                      : plan.reduction == Reduction::lp    ? " norm"
                                                           : " average");
  for (const Axis& axis : plan.axes) {
    text += " " + to_string({axis.output, axis.kernel, axis.stride, axis.dilation, axis.pad_begin});
  }
  return text;
}

TEST(Routes, AllAgreeWithAPlainLoop) {
  const Guarded input_memory;
  const Guarded output_memory;
  const Guarded index_memory;
  const auto threads = make_thread_pool(3);
  Drawer drawer;
  Ways ways;
  for (int trial = 0; trial < 2300; ++trial) {
    const Plan plan = drawer.plan();
    const Tensor input = drawer.input(plan);
    const Outputs wanted = plain_loop(plan, input);
    const Tensor wanted_indices = wanted.indices.value_or(Tensor());
    const Settings settings{.threads = trial % 3 == 0 ? threads.get() : nullptr,
                            .cache_bytes = drawer.one_of({64, 1024, 32 << 10}),
                            .prefetch_bytes = trial % 5 < 2 ? 0 : default_prefetch_bytes()};
    ways.add(plan, settings, settings.threads != nullptr ? 3 : 1);
    const bool at_end = trial % 2 == 0;
    const auto from = input_memory.room_for(input, at_end);
    const auto to = output_memory.room_for(wanted.output, at_end);
    const auto indices = index_memory.room_for(wanted_indices, at_end);
    std::memcpy(from.data(), input.bytes().data(), from.size());
    Pool pool = Pool::with(settings, plan);
    for (const InstructionSet instruction_set : instruction_sets()) {
      SCOPED_TRACE(testing::Message() << "trial " << trial << " on " << instruction_set.name << ": "
                                      << describe(plan));
      std::memset(to.data(), 0x45, to.size());
      std::memset(indices.data(), 0x45, indices.size());
      pool.use(instruction_set);
      pool.run(from.data(), to.data(), plan.indices ? indices.data() : nullptr);
      ASSERT_EQ(std::memcmp(to.data(), wanted.output.bytes().data(), to.size()), 0);
      if (!plan.indices) continue;
      ASSERT_EQ(std::memcmp(indices.data(), wanted_indices.bytes().data(), indices.size()), 0);
    }
  }
  EXPECT_EQ(ways.missed(), std::set<std::string>{});
}

}  // namespace
}  // namespace poolcheck::optimized
