#pragma once

#include <memory>
#include <optional>

#include "poolcheck/reference/expectation.hpp"
#include "poolcheck/targets/worker.hpp"
#include "poolcheck/trials/slips.hpp"

namespace poolcheck::trials {

/// The runtime with one slip, as the only target of a run.
Targets start_mutant(const Slip& slip);

/// Asks one mutant: in this process, unless it may crash. A copy serves another thread.
class Contestant {
 public:
  /// May fork, as a Target does, so no other thread may be running.
  explicit Contestant(const Slip& slip);
  Contestant(const Contestant& other) : slips_(other.slips_), isolated_(other.isolated_) {}
  Contestant& operator=(const Contestant&) = delete;

  /// Nothing if it broke down.
  std::optional<Answer> answer(const Expectation& expectation);

 private:
  Slips slips_;
  std::shared_ptr<Target> isolated_;
  std::optional<Worker> worker_;
};

}  // namespace poolcheck::trials
