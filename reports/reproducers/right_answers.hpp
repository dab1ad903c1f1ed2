#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "poolcheck/reports/reproducers/exhibit.hpp"

// The acceptable answers to a case as plain data, which a few lines in any language can check.
namespace poolcheck::reports {

/// Values from `low` to `high`, or NaN if both are, with an index from the first to the last.
struct Leeway {
  Number low = 0;
  Number high = 0;
  std::int64_t first_index = INT64_MIN;
  std::int64_t last_index = INT64_MAX;

  bool takes_any_index() const { return first_index == INT64_MIN && last_index == INT64_MAX; }
};

struct RightElement {
  std::int64_t position = 0;
  Number value = 0;  ///< The sign of a zero counts, as it does not in a leeway.
  std::int64_t index = 0;
  std::vector<Leeway> also;
};

/// Under one choice of readings.
struct RightOutputs {
  std::string reading;
  Shape shape;
  /// Of a long output only a sample, with the first elements that were wrong.
  std::vector<RightElement> elements;
};

struct RightAnswers {
  std::vector<RightOutputs> outputs;  ///< None for an invalid case.
  std::optional<ElementType> index_type;
  bool refusal = false;
  bool any_outputs = false;
};

/// Of one element of the output of `plan`, which is among those of the exhibit's lowering.
RightElement right_element(const Exhibit& exhibit, const Plan& plan, std::int64_t position);

/// Nothing if the exhibit has no lowering.
std::optional<RightAnswers> right_answers(const Exhibit& exhibit);

}  // namespace poolcheck::reports
