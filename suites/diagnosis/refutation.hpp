#pragma once

#include <cstdint>
#include <functional>
#include <optional>

#include "poolcheck/suites/diagnosis/circumstances.hpp"
#include "poolcheck/suites/diagnosis/variations.hpp"
#include "poolcheck/suites/failure.hpp"

// What a few failures share is mostly chance, so each condition is put to cases that lack it.
namespace poolcheck {

/// What a probe says about one finding. By default nothing, as when another fault spoils it.
struct Testimony {
  bool passes = false;
  std::optional<Failure> failure;  ///< If it belongs to the finding.
};

struct Refutation {
  std::function<Testimony(const Case&)> ask;
  const Capabilities& capabilities;
  VariationScope scope = VariationScope::same_reduction;
  std::int64_t probes = 0;  ///< At most. A large case gets fewer.
};

/// The circumstances of the shrunk case that no probe failed without, and that some passed without.
/// `origin` is the failure that it was shrunk from. It depends on nothing else.
Circumstances unrefuted_circumstances(Expectation& shrunk, const Failure& failure,
                                      const Case& origin, const Refutation& refutation);

}  // namespace poolcheck
