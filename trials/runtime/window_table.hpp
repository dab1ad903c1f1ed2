#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "poolcheck/core/plan.hpp"
#include "poolcheck/trials/slips.hpp"

namespace poolcheck::trials {

/// How many taps of a window are real, real or padding, and anything.
struct TapCounts {
  std::int64_t real = 1;
  std::int64_t padded = 1;
  std::int64_t all = 1;

  /// What `divisor` makes of them.
  std::int64_t of(const Divisor& divisor) const;
};

/// One window along one axis.
struct Span {
  std::int64_t start = 0;  ///< The position of tap 0.
  std::int64_t first = 0;  ///< The position of the first real tap.
  TapCounts taps;
};

using Positions = std::vector<std::int64_t>;

/// The windows of one plane. Outputs and positions are row-major numbers within a plane.
class WindowTable {
 public:
  /// Keeps a reference to `plan`, whose output has elements.
  WindowTable(const Plan& plan, const Slips& slips);

  std::int64_t outputs() const { return std::ssize(counts_); }
  const TapCounts& counts(std::int64_t output) const { return counts_[output]; }
  const Span& span(std::size_t axis, std::int64_t output) const;

  /// The window's real taps in row-major order.
  void list_taps(std::int64_t output, Positions& into) const { list(spans_.size(), output, into); }
  /// Where the input rows that the window touches start.
  void list_rows(std::int64_t output, Positions& into) const {
    list(spans_.size() - 1, output, into);
  }

 private:
  void list(std::size_t axes, std::int64_t output, Positions& into) const;

  const Plan& plan_;
  std::vector<std::vector<Span>> spans_;
  Positions input_steps_;
  Positions output_steps_;
  std::vector<TapCounts> counts_;
};

}  // namespace poolcheck::trials
