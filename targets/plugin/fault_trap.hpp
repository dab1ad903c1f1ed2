#pragma once

#include <pthread.h>

#include <atomic>
#include <csetjmp>
#include <csignal>
#include <functional>
#include <mutex>
#include <optional>
#include <span>
#include <string>

#include "poolcheck/targets/plugin/guarded_buffer.hpp"

namespace poolcheck::plugin {

/// While it exists, notes what any thread touches of the guards around `buffers`. Other faults go
/// to whoever handled them before.
///
/// The guard then gives way and the kernel runs to its end, so that its locks, memory and threads
/// are left in order. Only one that goes on to fault somewhere else is left by a jump.
class FaultTrap {
 public:
  explicit FaultTrap(std::span<GuardedBuffer> buffers);
  FaultTrap(const FaultTrap&) = delete;
  FaultTrap& operator=(const FaultTrap&) = delete;
  ~FaultTrap();

  /// Returns early if `kernel` has to be left.
  void run(const std::function<void()>& kernel);
  /// The caller knows what is wrong, so that a crash from now on is only its consequence.
  void expect_crash() { expects_crash_ = true; }
  /// Describes the first write, or else the first read.
  std::optional<std::string> trespass() const;

 private:
  /// Set once, by whichever thread comes first.
  struct Sighting {
    std::atomic<const GuardedBuffer*> buffer = nullptr;
    std::atomic<std::ptrdiff_t> offset = 0;
  };

  static void on_fault(int signal, siginfo_t* info, void* context);
  bool lets_continue(const std::byte* address);

  std::scoped_lock<std::mutex> only_one_;
  std::span<GuardedBuffer> buffers_;
  struct sigaction previous_{};
  pthread_t caller_ = ::pthread_self();
  sigjmp_buf way_out_{};
  std::atomic<bool> is_running_ = false;
  std::atomic<bool> expects_crash_ = false;
  Sighting read_, write_, far_;
};

}  // namespace poolcheck::plugin
