#include "poolcheck/suites/run/last_call.hpp"

#include <chrono>
#include <condition_variable>
#include <mutex>
#include <utility>

#include "poolcheck/targets/target.hpp"

namespace poolcheck {

LastCall::LastCall(const std::atomic<bool>* interrupted, std::function<void()> end_probes) {
  if (interrupted == nullptr) return;
  watch_ = std::jthread([interrupted, end = std::move(end_probes)](const std::stop_token& stop) {
    constexpr std::chrono::milliseconds kLook{50};
    constexpr std::chrono::milliseconds kGrace{3000};
    std::mutex mutex;
    std::condition_variable_any stopped;
    const auto lives_through = [&](std::chrono::milliseconds time) {
      std::unique_lock lock(mutex);
      return !stopped.wait_for(lock, stop, time, [&] { return stop.stop_requested(); });
    };
    while (!*interrupted) {
      if (!lives_through(kLook)) return;
    }
    if (!lives_through(kGrace)) return;
    end();
    // Again and again, since a probe that was abandoned by the signal itself resumes.
    Target::abandon();
    while (lives_through(kLook)) Target::abandon();
    Target::resume();
  });
}

}  // namespace poolcheck
