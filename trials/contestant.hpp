#pragma once

#include <memory>
#include <optional>

#include "poolcheck/reference/expectation.hpp"
#include "poolcheck/targets/worker.hpp"
#include "poolcheck/trials/slips.hpp"

namespace poolcheck::trials {

/// The runtime with one slip, as the only target of a run.
Targets start_mutant(const Slip& slip);

/// Asks one mutant: in this process, unless it may crash. Then it forks, as a Target does.
class Contestant {
 public:
  explicit Contestant(const Slip& slip);

  /// Nothing if it broke down.
  std::optional<Answer> answer(const Expectation& expectation);

 private:
  Slips slips_;
  Targets isolated_;
  std::unique_ptr<Worker> worker_;
};

}  // namespace poolcheck::trials
