#pragma once

#include <cstdint>
#include <variant>
#include <vector>

#include "poolcheck/core/plan.hpp"
#include "poolcheck/optimized/kernels.hpp"

namespace poolcheck::optimized {

/// Divides sums or norms by what the plan says for each window.
class Division {
 public:
  /// `lane` is f32, f64 or i64.
  Division(const Plan& plan, ElementType lane);

  /// Picks the kernel of a Highway target. Needed before the first division.
  void use(std::int64_t target);

  void operator()(const Planes& planes, std::int64_t plane_count, Source from, void* to) const;

 private:
  /// One for each position of an output plane, in the lane type, and then slack.
  std::variant<std::vector<float>, std::vector<double>, std::vector<std::int64_t>> divisors_;
  ElementType lane_;
  IntegerRounding rounding_;
  Divide divide_ = nullptr;
};

}  // namespace poolcheck::optimized
