#pragma once

#include <cstdint>

#include "poolcheck/core/plan.hpp"
#include "poolcheck/trials/runtime/window_table.hpp"
#include "poolcheck/trials/slips.hpp"

namespace poolcheck::trials {

/// Some taps of a window, reduced. By default none.
struct Partial {
  Number value = 0;
  std::int64_t position = -1;  ///< Of a maximum, in its plane. Negative while there is none.
};

/// The arithmetic of one plan. Values travel as Number, and each operation rounds as the
/// accumulator would: f64 for f64, f32 for the other floats, and 64 bits for integers.
class Reducer {
 public:
  /// Keeps references to both.
  Reducer(const Plan& plan, const Slips& slips);

  /// What an input element contributes.
  Number term(Number element) const;
  void merge(Partial& into, const Partial& next) const;
  /// Takes an earlier term out of a sum again.
  void remove(Partial& from, const Partial& earlier) const;
  /// The output element.
  Number finish(const Partial& whole, const TapCounts& counts) const;

 private:
  Number rounded(Number value) const;
  Number add(Number left, Number right) const;
  bool beats(Number next, Number best) const;
  Number maximum(const Partial& whole, const TapCounts& counts) const;
  Number average(Number sum, const TapCounts& counts) const;
  Number integer_average(Number sum, std::int64_t divisor) const;
  Number norm(Number sum, const TapCounts& counts) const;

  const Plan& plan_;
  const Slips& slips_;
  const ElementTraits& element_;
  ElementType accumulator_ = ElementType::f32;
};

}  // namespace poolcheck::trials
