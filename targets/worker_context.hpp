#pragma once

#include <functional>

#include "poolcheck/targets/waiting.hpp"

// What an Implementation may ask of the process that it runs in.
namespace poolcheck {

/// How long a target may take to start: $POOLCHECK_START_TIMEOUT, or else `usual`.
Seconds longest_start(Seconds usual);

/// For an implementation that keeps the time itself, so as to leave its start-up out. Returns the
/// current case's timeout, and has the worker killed only `extra` later. Infinite outside a worker.
Seconds take_over_timing(Seconds extra);

/// Has `farewell` run when a sound worker is no longer needed. It gets about a second.
void at_worker_end(std::function<void()> farewell);

/// For an implementation that prints only as it dies. Its workers then save the system call after
/// each case that tells whose output is whose.
void promise_silence();

/// The worker's side of the functions above.
struct WorkerContext {
  static WorkerContext& of_this_process();

  std::function<Seconds(Seconds extra)> extend_timeout;
  std::function<void()> farewell;
  bool is_silent = false;
};

}  // namespace poolcheck
