#pragma once

#include <cstdint>

#include "poolcheck/core/plan.hpp"

// What a correct floating-point implementation can give for a sum. docs/bounds.md derives it.
namespace poolcheck {

/// The least precision in which a target may sum 16-bit floats.
enum class Accumulation { at_least_f32, element_type };

/// A closed interval, and the non-finite values beside it.
struct ValueSet {
  Number low = kInfinity;  ///< Above `high` where the interval is empty.
  Number high = -kInfinity;
  bool nan = false;
  bool plus_infinity = false;
  bool minus_infinity = false;

  /// A finite value stretches the interval.
  void add(Number value);
  bool contains(Number value) const;
  bool has_interval() const { return low <= high; }
};

/// The terms of one window, as far as the bounds depend on them.
struct Sum {
  Number positive = 0;    ///< Of the finite terms above 0.
  Number negative = 0;    ///< Of the magnitudes of the finite terms below 0.
  Number total = 0;       ///< Of the finite terms, in order.
  Number term_error = 0;  ///< How far a target's terms can be from the exact ones, in all.
  std::int64_t terms = 0;
  ValueSet non_finite;

  void add(Number term, Number error = 0);
  /// The IEEE sum of all terms.
  Number value() const;
};

/// The bounds for one plan.
class Bounds {
 public:
  Bounds(const Plan& plan, Accumulation accumulation);

  /// How far a target's |x|^p can be from `power`, the exact one.
  Number power_error(Number power) const;

  // The acceptable results, before they are rounded to the element type.
  ValueSet average(const Sum& sum, Number divisor) const;
  ValueSet norm(const Sum& powers, Number divisor) const;

 private:
  Number relative_error(Number roundings) const;
  ValueSet sum_range(const Sum& sum) const;
  Number scaling_underflow(const Sum& sum) const;

  const ElementTraits& accumulator_;
  Number scalings_;
  Number p_;
};

/// pow(value, p), and pow(value, 1 / p).
Number power(Number value, Number p);
Number root(Number value, Number p);

}  // namespace poolcheck
