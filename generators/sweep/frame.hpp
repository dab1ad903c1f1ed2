#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "poolcheck/core/plan.hpp"
#include "poolcheck/generators/capabilities.hpp"
#include "poolcheck/generators/sweep/box.hpp"
#include "poolcheck/generators/sweep/modes.hpp"

namespace poolcheck::sweep {

/// All sizes of one case: the swept axis, and the small ones around it.
struct Frame {
  std::int64_t batch = 1;
  std::int64_t channels = 1;
  std::vector<Axis> axes;  ///< `output` is set only for adaptive ones.
  std::size_t swept = 0;
  /// Another axis, whose first and last rows lie in different windows. `swept` if there is none.
  std::size_t partner = 0;
  Layout layout = Layout::planar;

  Shape shape() const;
};

/// The most real taps that a window of `axis` can have.
std::int64_t most_taps(const Axis& axis);

/// The geometries that a box holds for one operator in one mode, valid or not.
class Geometries {
 public:
  /// Keeps a reference to `support`.
  Geometries(const Box& box, const Dialect& dialect, const OperatorVersion& version,
             const WindowMode& mode, const Support& support);

  std::int64_t count() const;
  Axis at(std::int64_t number) const;

  /// `axis` at place `swept` among `rank` axes. The other sizes depend on `noise`, and are the
  /// nearest that the support allows.
  Frame frame(const Axis& axis, std::int64_t rank, std::size_t swept, std::uint64_t noise) const;

 private:
  enum class Kind { windowed, adaptive, global };

  struct Side {
    std::int64_t Axis::* field;
    Box::Range range;
  };

  Axis fitted(Axis wanted, bool has_dilation) const;

  Kind kind_ = Kind::global;
  Padding padding_;
  Layout layout_;
  const Support* support_;
  std::vector<Side> sides_;  ///< The fastest first.
  // The other axes, which are valid in every mode.
  Axis overlapping_;  ///< Two windows that share a row.
  Axis single_;       ///< One window.
  Axis pointwise_;    ///< Two windows of one row each.
};

}  // namespace poolcheck::sweep
