#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "poolcheck/reference/expectation.hpp"
#include "poolcheck/suites/failure.hpp"

namespace poolcheck {

enum class Readings { any, principal_only };

struct Comparison {
  std::optional<Failure> failure;
  /// The readings other than the principal ones that the outputs needed, each once.
  std::vector<Reading> departures;
};

/// Holds `outputs` to one interpretation of a valid case that is not too large: first their shape,
/// then their types, values and indices. `readings` is for the open rules of single elements.
Comparison compare(Expectation& expectation, std::size_t interpretation, const Outputs& outputs,
                   Readings readings);

}  // namespace poolcheck
