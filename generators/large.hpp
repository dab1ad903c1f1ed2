#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "poolcheck/generators/source.hpp"

namespace poolcheck {

/// The cases of --large, whose sizes go wrong in float32 arithmetic.
class LargeCases {
 public:
  LargeCases() = default;
  explicit LargeCases(const std::vector<Source>& sources);

  /// Nothing at most indices, or where the declaration allows no such size.
  std::optional<Case> at(std::int64_t index, Draw draw) const;

  /// Each way to count windows has its own size at which float32 miscounts.
  enum class Goal { same, adaptive_bounds, valid, rounded_down, rounded_up, whole_axis };

 private:
  struct Turn {
    Source source;
    Goal goal;
  };
  std::vector<Turn> turns_;
};

}  // namespace poolcheck
