#pragma once

#include <cstddef>
#include <functional>
#include <span>

#include "poolcheck/core/case.hpp"
#include "poolcheck/targets/outcome.hpp"
#include "poolcheck/targets/target.hpp"

namespace poolcheck {

/// One job's process of a target. It starts when first needed, and again after a breakdown.
class Worker {
 public:
  /// `timeout` is for each case.
  Worker(Target& target, Seconds timeout) : target_(target), timeout_(timeout) {}
  Worker(const Worker&) = delete;
  Worker& operator=(const Worker&) = delete;
  ~Worker();

  /// Passes each case's position and outcome to `take`, in order, until it returns false.
  void run(std::span<const Case* const> cases,
           const std::function<bool(std::size_t, Outcome)>& take);
  /// With a `path`, the target may leave out its other code paths.
  Outcome run(const Case& question, const std::string& path = {});

 private:
  void start();
  std::string stop();
  Outcome receive();

  Target& target_;
  Seconds timeout_;
  pid_t process_ = -1;
  Channel connection_;
};

}  // namespace poolcheck
