#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "poolcheck/core/answer.hpp"
#include "poolcheck/core/plan.hpp"
#include "poolcheck/reference/bounds.hpp"
#include "poolcheck/reference/windows.hpp"

namespace poolcheck {

/// What is special about one window. It decides which rules touch the element.
struct WindowFacts {
  bool padded = false;     ///< It has a tap on padding.
  bool overhang = false;   ///< It has a tap past the padding.
  bool undefined = false;  ///< A maximum of no element, or an average over a divisor of 0.
  bool nan = false;        ///< A maximum with a NaN among its inputs.
  bool several_nans = false;
  bool tied = false;        ///< Several inputs are greatest, NaN aside.
  bool both_zeros = false;  ///< Among them are 0 and -0.
  bool extreme = false;     ///< That greatest is infinite, subnormal or the lowest of its type.
  bool non_finite = false;  ///< A sum with a term that is NaN or infinite.
};

struct ElementExpectation {
  /// Under the principal readings, as values of the element type.
  ValueSet values;
  /// A maximum with NaN skipped, which is NaN if nothing is left; an integer average whose sum
  /// wrapped around.
  Number alternative = kNaN;
  WindowFacts facts;
};

/// One element of the output.
struct Reduced {
  Number value = 0;
  std::int64_t index = -1;
  ElementExpectation expectation;
};

/// One window by itself, whose taps' offsets are into `values`. The plan's axes do not matter.
Reduced reduce_window(const Plan& plan, std::vector<Number> values, const Window& window,
                      Accumulation accumulation);
/// The same with no copy. It may change `values`.
Reduced reduce_in_place(const Plan& plan, std::span<Number> values, const Window& window,
                        Accumulation accumulation);

/// The scalar evaluation of one plan.
struct Evaluation {
  Outputs principal;
  std::vector<ElementExpectation> elements;  ///< One for each element of the output.
};

/// `plan` is within the limits of beyond_limits, and `input` has its type and shape.
Evaluation evaluate(const Plan& plan, const Tensor& input, Accumulation accumulation);

}  // namespace poolcheck
