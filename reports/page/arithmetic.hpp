#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>

#include "poolcheck/reference/windows.hpp"
#include "poolcheck/reports/page/geometry.hpp"
#include "poolcheck/reports/page/markup.hpp"

namespace poolcheck::reports {

/// One element of a finding's output, worked out from its window.
class Working {
 public:
  /// Keeps references to all but `at`, which has a window in `plan`.
  Working(const Finding& finding, const Plan& plan, const Window& window, Shape at);

  /// The position in the input of the element that a maximum takes.
  std::optional<std::int64_t> winner() const;
  /// What the target gave as this element's index, if that is wrong.
  std::optional<Number> wrong_index() const;

  /// "output[0, 0, 1] = (6 + 2) / 2 = 4", and what the target gave.
  Html equation(std::size_t most_terms) const;
  /// Sentences on where the taps lie, and on what the divisor counts.
  std::string account() const;

 private:
  std::int64_t divisor() const;
  bool is_wrong(FailureKind kind) const;
  Html formula(std::size_t most_terms) const;
  Html answer(const Outputs& outputs) const;
  std::string implied_divisor() const;

  const Finding& finding_;
  const Plan& plan_;
  const Window& window_;
  const Outputs& expected_;
  Shape at_;
  std::optional<std::int64_t> position_;  ///< In the expected output.
};

}  // namespace poolcheck::reports
