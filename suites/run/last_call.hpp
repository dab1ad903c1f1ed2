#pragma once

#include <atomic>
#include <functional>
#include <thread>

namespace poolcheck {

/// While it lives, an interruption leaves the probes a few seconds. Then it calls `end_probes`, and
/// makes whatever waits for a target give up.
class LastCall {
 public:
  /// `interrupted` may be null, for a run that cannot be interrupted.
  LastCall(const std::atomic<bool>* interrupted, std::function<void()> end_probes);
  LastCall(const LastCall&) = delete;
  LastCall& operator=(const LastCall&) = delete;
  ~LastCall() = default;

 private:
  std::jthread watch_;
};

}  // namespace poolcheck
