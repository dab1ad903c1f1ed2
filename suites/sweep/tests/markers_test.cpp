#include "poolcheck/generators/sweep/markers.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <set>
#include <vector>

#include "poolcheck/reference/evaluation.hpp"
#include "poolcheck/reference/opsets.hpp"

namespace poolcheck::sweep {
namespace {

using Positions = std::set<std::int64_t>;

/// The lines of a marked input, pooled along the swept axis by any set of positions.
class Probe {
 public:
  /// The swept axis is the last.
  Probe(const Axis& axis, std::int64_t rank, ElementType type, Reduction reduction)
      : plan_{.type = type, .axes = std::vector<Axis>(rank), .reduction = reduction}, axis_(axis) {
    plan_.divisor.count =
        reduction == Reduction::lp ? Divisor::Count::fixed : Divisor::Count::padded_taps;
    const Support any;
    const Geometries geometries({}, dialect_of("onnx"), operator_of({"onnx", 22}, "MaxPool"), {},
                                any);
    frame_ = geometries.frame(axis, rank, rank - 1, 1);
    values_ = marked_input(frame_, type, reduction, axis.input + axis.kernel).values();
  }

  /// Whether pooling `wrong`, as if it had `divisor` taps, is unacceptable somewhere.
  bool tells_apart(const Positions& right, const Positions& wrong, std::size_t divisor) const {
    // In rank 2 the other axis has three rows, and windows of two.
    const std::int64_t rows = std::ssize(frame_.axes) == 1 ? 1 : 3;
    const std::int64_t height = std::min<std::int64_t>(rows, 2);
    for (std::int64_t row = 0; row < frame_.batch * frame_.channels * rows; ++row) {
      if ((row % rows) + height > rows) continue;
      const Reduced expected = reduce(row, height, right, right.size());
      const Number actual = round_to(plan_.type, reduce(row, height, wrong, divisor).value);
      if (!expected.expectation.values.contains(actual)) return true;
    }
    return false;
  }

  bool is_below_zero() const { return std::ranges::max(values_) < 0; }

 private:
  Reduced reduce(std::int64_t row, std::int64_t height, const Positions& positions,
                 std::size_t divisor) const {
    const auto taps = static_cast<std::int64_t>(divisor) * height;
    Window window{{}, taps, taps};
    std::vector<Number> values;
    for (std::int64_t line = row; line < row + height; ++line) {
      for (const std::int64_t position : positions) {
        window.taps.push_back({std::ssize(values), 0});
        values.push_back(values_[(line * axis_.input) + position]);
      }
    }
    return reduce_window(plan_, values, window, Accumulation::at_least_f32);
  }

  Plan plan_;
  Axis axis_;
  Frame frame_;
  std::vector<Number> values_;
};

/// Every way to lose, add or move one tap of `right`.
std::vector<Positions> slips_of(const Positions& right, std::int64_t input) {
  std::vector<Positions> slips;
  for (std::int64_t lost = -1; lost < input; ++lost) {
    for (std::int64_t added = -1; added < input; ++added) {
      Positions wrong = right;
      if (lost >= 0 && wrong.erase(lost) == 0) continue;
      if (added >= 0 && !wrong.insert(added).second) continue;
      if (wrong != right) slips.push_back(wrong);
    }
  }
  return slips;
}

void expect_every_slip_shows(const Axis& axis, std::int64_t rank, ElementType type,
                             Reduction reduction) {
  SCOPED_TRACE(testing::Message() << name(type) << " reduction " << static_cast<int>(reduction)
                                  << " rank " << rank << " kernel " << axis.kernel);
  const Probe probe(axis, rank, type, reduction);
  if (reduction == Reduction::maximum && type != ElementType::u8) {
    EXPECT_TRUE(probe.is_below_zero());
  }
  for (std::int64_t start = -4; start < axis.input; ++start) {
    Positions right;
    for (std::int64_t tap = 0; tap < axis.kernel; ++tap) {
      const std::int64_t position = start + (tap * axis.dilation);
      if (position >= 0 && position < axis.input) right.insert(position);
    }
    if (right.empty()) continue;
    for (const Positions& wrong : slips_of(right, axis.input)) {
      ASSERT_TRUE(probe.tells_apart(right, wrong, right.size()))
          << testing::PrintToString(right) << " and " << testing::PrintToString(wrong);
    }
    if (reduction == Reduction::average) {
      EXPECT_TRUE(probe.tells_apart(right, right, right.size() + 1));
    }
  }
}

TEST(Markers, ShowEachLostAddedOrMovedTapAndEachWrongDivisor) {
  using enum ElementType;
  for (const Axis& axis : {Axis{.input = 12, .kernel = 5}, Axis{.input = 12, .kernel = 1},
                           Axis{.input = 11, .kernel = 3, .dilation = 2},
                           Axis{.input = 7, .kernel = 4, .dilation = 3}}) {
    for (const std::int64_t rank : {1, 2}) {
      for (const ElementType type : {bf16, i8, u8}) {  // Those that round the most.
        expect_every_slip_shows(axis, rank, type, Reduction::maximum);
        expect_every_slip_shows(axis, rank, type, Reduction::average);
      }
      expect_every_slip_shows(axis, rank, bf16, Reduction::lp);
    }
  }
}

}  // namespace
}  // namespace poolcheck::sweep
