#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "poolcheck/core/plan.hpp"
#include "poolcheck/suites/finding.hpp"

// Where the windows of a finding's case lie, in the coordinates of its tensors. Positions in the
// input go below 0 and past its size, for padding and overhang.
namespace poolcheck::reports {

/// Positions from `begin` up to `end`, exclusive.
struct Stretch {
  std::int64_t begin = 0;
  std::int64_t end = 0;
};

/// The taps of one window along one dimension.
struct TapRow {
  std::int64_t first = 0;
  std::int64_t step = 1;
  std::int64_t count = 1;

  std::int64_t last() const { return first + ((count - 1) * step); }
  bool has(std::int64_t position) const {
    return position >= first && position <= last() && (position - first) % step == 0;
  }
};

/// Batch and channel are dimensions too, whose windows hold one element.
struct Dimension {
  char letter = 'N';
  bool is_spatial = false;
  Axis axis;
  std::int64_t index_step = 0;

  TapRow taps(std::int64_t output) const;
  /// The input with its padding and overhang.
  Stretch covered() const;
};

enum class Ground { input, padding, overhang };

class Geometry {
 public:
  /// Under the readings that gave `finding.expected`. Nothing if the case has no windows: it is
  /// invalid, too large, or of an operator that this release does not know.
  static std::optional<Geometry> of(const Finding& finding);

  /// Its axes run on for the first few windows that only the actual output has.
  const Plan& plan() const { return plan_; }
  const std::vector<Dimension>& dimensions() const { return dimensions_; }

  bool has_window(const Shape& output) const;
  bool is_tap(const Shape& output, const Shape& input) const;
  Ground ground_at(const Shape& input) const;
  /// In the opset's numbering, of an element on the input. The plan must have indices.
  std::int64_t index_at(const Shape& input) const;

 private:
  explicit Geometry(Plan plan);

  Plan plan_;
  std::vector<Dimension> dimensions_;
};

/// Null unless the target answered with tensors.
const Outputs* actual_outputs(const Finding& finding);

/// The row-major position of `at`, if a tensor of `shape` has such an element.
std::optional<std::int64_t> position_in(const Shape& shape, const Shape& at);

}  // namespace poolcheck::reports
