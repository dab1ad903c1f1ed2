#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <set>

#include "poolcheck/formats/case_json.hpp"
#include "poolcheck/generators/schedule.hpp"
#include "poolcheck/generators/shrink.hpp"
#include "poolcheck/reference/geometry.hpp"
#include "poolcheck/reference/opsets.hpp"

namespace poolcheck {
namespace {

/// What a case needs in order to show one kind of fault.
struct Trigger {
  std::string fault;
  Selection selection;
  /// Situations that it has, and after a '!' those that it lacks.
  std::vector<std::string> situations;
  std::function<bool(const Case&, const Lowering&)> more;

  bool is_met(const Case& question) const {
    if (!selection.includes(question)) return false;
    Expectation expectation(question);
    if (!situations.empty() && expectation.lowering().violation) return false;
    const auto holds = [&](const std::string& name) {
      const bool is_lacking = name.front() == '!';
      return occurs_in(situation_named(name.substr(is_lacking ? 1 : 0)), expectation) != is_lacking;
    };
    return (!more || more(question, expectation.lowering())) &&
           std::ranges::all_of(situations, holds);
  }
};

/// On each of three seeds, among the cases of a whole family.
void expect_reached(const std::string& family, std::int64_t cases,
                    const std::vector<Trigger>& triggers) {
  for (std::uint64_t seed = 1; seed <= 3; ++seed) {
    const Schedule schedule({{{family}}}, seed);
    std::vector<Trigger> open = triggers;
    for (std::int64_t index = 0; index < cases && !open.empty(); ++index) {
      const Case question = schedule.at(index);
      std::erase_if(open, [&](const Trigger& trigger) { return trigger.is_met(question); });
    }
    for (const Trigger& trigger : open)
      ADD_FAILURE() << "seed " << seed << " missed: " << trigger.fault;
  }
}

Selection only(const std::string& op, std::vector<ElementType> types = {}) {
  return {{}, {op}, std::move(types)};
}

template <class Predicate>
auto on_an_axis(Predicate predicate) {
  return [=](const Case& /*question*/, const Lowering& lowering) {
    return std::ranges::any_of(lowering.plan().axes, predicate);
  };
}

bool breaks_output_size(const Case& /*question*/, const Lowering& lowering) {
  return lowering.violation && lowering.violation->rule->id.ends_with("output-size");
}

bool shrinks_and_grows(const Case& /*question*/, const Lowering& lowering) {
  const std::vector<Axis>& axes = lowering.plan().axes;
  return axes[0].output < axes[0].input && axes[1].output > axes[1].input;
}

TEST(Reach, HasEachKindOfFaultThatPeopleReport) {
  using enum ElementType;
  const auto fits_exactly = [](const Axis& axis) {
    return axis.stride > 1 && room(axis) % axis.stride == 0;
  };
  const auto starts_in_pad = [](const Axis& axis) {
    return axis.output > 1 && axis.kernel > 1 && axis.pad_begin % axis.dilation != 0;
  };
  expect_reached(
      "onnx", 5000,
      {{"a window kept in the end pad",
        {{{"onnx", 22}}, {"AveragePool"}},
        {"ceil-rounding", "late-window", "!wide-pad"}},
       {"ceil adds a window to an exact fit",
        only("MaxPool"),
        {"ceil-rounding", "!same-padding"},
        on_an_axis(fits_exactly)},
       {"a partial window divided by the kernel",
        only("AveragePool"),
        {"!counted-padding", "!padding", "overhang"}},
       {"count_include_pad lost", only("AveragePool"), {"counted-padding", "padding"}},
       {"dilated taps clipped to the input",
        only("MaxPool"),
        {"dilation"},
        on_an_axis(starts_in_pad)},
       {"SAME without the dilation", only("MaxPool"), {"same-padding", "!same-lower", "dilation"}},
       {"indices without the earlier planes",
        only("MaxPool"),
        {"indices", "several-batches", "several-channels"}},
       {"an i8 row shorter than a vector",
        only("MaxPool", {i8}),
        {"two-axes", "kernel-2-stride-2", "several-windows", "!wide-rows", "!padding"}}});
  expect_reached(
      "torch", 10'000,
      {{"a late window dropped on both axes",
        only("max_pool2d"),
        {"late-window", "indices", "unequal-axes", "overhang"}},
       {"a kernel above the input refused under ceil", only("avg_pool2d"), {"oversized-window"}},
       {"a kernel above the input taken under floor", only("max_pool2d"), {}, breaks_output_size},
       {"a default stride of 1",
        only("max_pool2d"),
        {"strides-left-out", "stride", "several-windows"}},
       {"overhang in the divisor", only("avg_pool2d"), {"counted-padding", "padding", "overhang"}},
       {"an f16 sum that overflows",
        only("adaptive_avg_pool2d", {f16}),
        {"large-sum", "!range-end"}},
       {"NaN lost in a channel tail", only("max_pool2d"), {"many-channels", "channel-tail", "nan"}},
       {"one axis shrinks and one grows",
        only("adaptive_max_pool2d"),
        {"indices"},
        shrinks_and_grows}});
}

TEST(Reach, HasTheFaultsOfASlowRuntimeEarly) {
  expect_reached("openvino", 600,
                 {{"no dilations",
                   {{{"openvino", 16}}, {"AvgPool"}, {ElementType::f32}},
                   {"dilations-left-out"}},
                  {"lost pads", only("AvgPool", {ElementType::f32}), {"!same-padding", "padding"}},
                  {"i64 adaptive indices", only("AdaptiveMaxPool"), {"i64-indices"}}});
  expect_reached(
      "onnx", 750,
      {{"a late window kept", {{{"onnx", 22}}, {"MaxPool"}}, {"ceil-rounding", "late-window"}},
       {"storage_order ignored",
        only("MaxPool", {ElementType::f32}),
        {"column-major-indices", "two-axes", "several-windows"}}});
}

TEST(Reach, HasWhatFastPathsGetWrong) {
  using enum ElementType;
  expect_reached(
      "onnx", 20'000,
      {{"8-bit channels past four vectors",
        only("MaxPool", {i8}),
        {"channels-above-256", "channel-tail", "two-axes", "padding"}},
       {"an 8-bit row at stride 2",
        only("MaxPool", {u8}),
        {"kernel-3-stride-2", "rows-above-64", "row-tail", "two-axes"}},
       {"a channel tail on three axes",
        only("AveragePool", {f32}),
        {"three-axes", "many-channels", "several-batches", "padding"}},
       {"a later pass over blocked channels",
        only("AveragePool"),
        {"two-axes", "window-above-64", "many-channels", "channel-blocks"}},
       {"16-bit indices", only("MaxPool"), {"plane-above-65535", "indices", "two-axes"}},
       {"16-bit offsets", only("AveragePool"), {"tensor-above-65535", "several-channels"}},
       {"a 16-bit count", only("GlobalAveragePool"), {"plane-above-65535"}},
       {"an 8-bit pad", only("AveragePool"), {"long-pad"}, on_an_axis([](const Axis& axis) {
          return axis.pad_begin > 255;
        })},
       {"an 8-bit stride", only("MaxPool"), {"long-stride"}, on_an_axis([](const Axis& axis) {
          return axis.stride > 255;
        })},
       {"an 8-bit dilation", only("MaxPool"), {"dilation"}, on_an_axis([](const Axis& axis) {
          return axis.dilation > 255;
        })}});
  expect_reached("openvino", 20'000,
                 {{"a 16-bit sum", only("AvgPool", {i8}), {"large-sum", "two-axes"}}});
  const auto has_null = [](const Case& question, const Lowering& /*lowering*/) {
    return to_text(question).find("null") != std::string::npos;
  };
  const auto has_stride = [](const Case& question, const Lowering& /*lowering*/) {
    return question.attributes.contains("stride");
  };
  expect_reached(
      "torch", 20'000,
      {{"a fast path taken despite dilation",
        only("max_pool2d"),
        {"dilation", "!indices", "!padding", "!overhang", "!unequal-axes"},
        on_an_axis([](const Axis& axis) { return axis.kernel == 3 && axis.stride == 2; })},
       {"prefix maxima of a long window",
        only("max_pool1d"),
        {"multi-pass-window", "!stride"},
        on_an_axis([](const Axis& axis) { return axis.input > 2 * axis.kernel; })},
       {"None as an output size", only("adaptive_avg_pool2d"), {"two-axes"}, has_null},
       {"an empty stride", only("max_pool2d"), {"strides-left-out", "stride"}, has_stride}});
}

/// ONNX Runtime leaves the dilation out of SAME's padding, and its blocked kernel then divides by
/// an output height of 0.
bool loses_every_row(const Case& question, const Lowering& lowering) {
  const auto windows = [](const Axis& axis) {
    return ((((axis.output - 1) * axis.stride) + axis.kernel - extent(axis)) / axis.stride) + 1;
  };
  const std::vector<Axis>& axes = lowering.plan().axes;
  return question.opset.version < 22 && question.input.shape()[1] % 16 == 0 && axes.size() == 2 &&
         windows(axes[0]) == 0 && windows(axes[1]) > 0;
}

TEST(Reach, MeetsAllConditionsOfAFastPathAtOnce) {
  using enum ElementType;
  const auto has_rows_of = [](std::int64_t kernel, std::int64_t stride, std::int64_t windows) {
    return [=](const Case& /*question*/, const Lowering& lowering) {
      const std::vector<Axis>& axes = lowering.plan().axes;
      return axes.size() == 2 && axes[1].output >= windows &&
             std::ranges::all_of(axes, [&](const Axis& axis) {
               return axis.kernel == kernel && axis.stride == stride && axis.dilation == 1;
             });
    };
  };
  expect_reached("onnx", 15'000,
                 {{"blocked channels under a dilated window longer than the input",
                   only("MaxPool", {f32}),
                   {"same-padding", "!indices"},
                   loses_every_row},
                  {"NaN in a vector of 2x2 windows at stride 1",
                   only("MaxPool", {f32}),
                   {"nan", "!indices", "!padding"},
                   has_rows_of(2, 1, 8)},
                  {"the tail of an 8-bit row of 2x2 windows",
                   only("MaxPool", {i8, u8}),
                   {"row-tail", "!indices", "!padding", "!overhang"},
                   has_rows_of(2, 2, 17)},
                  {"the last lane of a vector of 3x3 windows",
                   only("MaxPool", {f32}),
                   {"!indices", "!padding", "!overhang"},
                   has_rows_of(3, 2, 4)}});
}

TEST(Reach, HasTheLargerLayersOfRealNetworks) {
  const auto has_centred_squares = [](std::int64_t kernel, std::int64_t windows) {
    return [=](const Case& /*question*/, const Lowering& lowering) {
      const std::vector<Axis>& axes = lowering.plan().axes;
      return axes.size() == 2 && axes[1].output >= windows &&
             std::ranges::all_of(axes, [&](const Axis& axis) {
               return axis.kernel == kernel && axis.stride == 1 && axis.dilation == 1 &&
                      axis.pad_begin == kernel / 2 && axis.output == axis.input;
             });
    };
  };
  const auto has_deep_channels = [](const Case& question, const Lowering& /*lowering*/) {
    return question.input.shape()[1] > 2048;
  };
  const auto slides_far = [](const Axis& axis) {
    return axis.kernel >= 32 && axis.stride == 1 && axis.output > axis.kernel + 1;
  };
  const auto has_long_row = [](const Axis& axis) { return axis.kernel == 3 && axis.output > 1024; };
  const Selection maximum = only("MaxPool");
  expect_reached(
      "onnx", 20'000,
      {{"a vector of 5x5 windows", maximum, {"!indices"}, has_centred_squares(5, 16)},
       {"a 9x9 level of a pyramid", maximum, {"!indices"}, has_centred_squares(9, 8)},
       {"a 13x13 level of a pyramid", maximum, {"!indices"}, has_centred_squares(13, 8)},
       {"a buffer of 2,048 channels", only("AveragePool"), {"many-channels"}, has_deep_channels},
       {"prefix maxima from 32 taps on", maximum, {"!stride"}, on_an_axis(slides_far)},
       {"the seam of two tiles of a row", maximum, {"rows-above-64"}, on_an_axis(has_long_row)}});
}

/// Whether MindSpore's float32 arithmetic miscounts the windows of SAME or VALID.
bool is_miscounted(const Case& question) {
  const auto mode = question.attributes.find("pad_mode");
  const std::string name =
      mode == question.attributes.end() ? "VALID" : std::get<std::string>(mode->second.items[0]);
  const Lowering lowering = lower(question);
  return !lowering.violation && name != "PAD" &&
         std::ranges::any_of(lowering.plan().axes, [&](const Axis& axis) {
           const std::int64_t starts = name == "SAME" ? axis.input : axis.input - axis.kernel + 1;
           return static_cast<std::int64_t>(std::ceil(
                      static_cast<float>(starts) / static_cast<float>(axis.stride))) != axis.output;
         });
}

TEST(Large, CatchesShapesWorkedOutInFloat32AndShrinksThem) {
  const Schedule schedule({{{"mindspore"}}, {"AvgPool"}}, 1, {.large = true});
  std::vector<Case> failures;
  int large = 0;
  for (std::int64_t index = 0; index < 3000; ++index) {
    Case question = schedule.at(index);
    large += question.input.size() > (1 << 24) ? 1 : 0;
    if (is_miscounted(question)) failures.push_back(std::move(question));
  }
  EXPECT_EQ(large, 4);
  ASSERT_EQ(failures.size(), 2U);
  EXPECT_EQ(failures[0].attributes.at("pad_mode"), Attribute::scalar(std::string("SAME")));

  int large_probes = 0;
  const Case least = minimise(failures[1], 5000, [&](const Case& question) {
    large_probes += question.input.size() > (1 << 24) ? 1 : 0;
    return is_miscounted(question);
  });
  EXPECT_LE(large_probes, 16);
  EXPECT_LE(least.input.size(), (1 << 24) + 3);
  EXPECT_TRUE(least.input == Tensor(ElementType::f32, least.input.shape()));
}

TEST(Large, CatchesAdaptiveBoundsWorkedOutInFloat32) {
  const auto has_wrong_end = [](const Axis& axis) {
    for (std::int64_t window = 1; window <= axis.output; ++window) {
      const float end =
          std::ceil(static_cast<float>(window * axis.input) / static_cast<float>(axis.output));
      if (static_cast<std::int64_t>(end) != divide(window * axis.input, axis.output, Rounding::up))
        return true;
    }
    return false;
  };
  for (std::uint64_t seed = 1; seed <= 10; ++seed) {
    const Schedule schedule({{{"openvino"}}, {"AdaptiveAvgPool"}}, seed, {.large = true});
    EXPECT_TRUE(std::ranges::any_of(lower(schedule.at(24)).plan().axes, has_wrong_end)) << seed;
  }
}

}  // namespace
}  // namespace poolcheck
