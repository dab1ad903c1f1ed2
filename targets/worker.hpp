#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <span>
#include <string>

#include "poolcheck/core/case.hpp"
#include "poolcheck/targets/outcome.hpp"
#include "poolcheck/targets/target.hpp"

namespace poolcheck {

class WorkerProcess;

/// One job's process of a target. It starts when first needed, and again after a breakdown.
class Worker {
 public:
  /// `timeout` is for each case, and for each 2^20 elements of a larger input.
  Worker(Target& target, Seconds timeout);
  Worker(const Worker&) = delete;
  Worker& operator=(const Worker&) = delete;
  ~Worker();

  /// Passes each case's position and outcome to `take`, in order, until it returns false. Both
  /// forms throw Abandoned after Target::abandon.
  void run(std::span<const Case* const> cases,
           const std::function<bool(std::size_t, Outcome)>& take);
  /// With a `path`, the target may leave out its other code paths.
  Outcome run(const Case& question, const std::string& path = {});

 private:
  void run(std::span<const Case* const> cases, const std::string& path,
           const std::function<bool(std::size_t, Outcome)>& take);

  Target& target_;
  Seconds timeout_;
  std::unique_ptr<WorkerProcess> process_;
};

}  // namespace poolcheck
