#include "poolcheck/optimized/thread_pool.hpp"

#include <hwy/cache_control.h>

#include <atomic>
#include <chrono>
#include <stdexcept>
#include <thread>
#include <vector>

namespace poolcheck::optimized {
namespace {

/// Waking a thread takes longer than most layers, and the next layer usually comes sooner.
constexpr std::chrono::microseconds kSpinTime{200};

/// Returns once `value` is no longer `old`.
void await_change(const std::atomic<int>& value, int old) {
  const auto end = std::chrono::steady_clock::now() + kSpinTime;
  while (value.load() == old) {
    if (std::chrono::steady_clock::now() > end) return value.wait(old);
    hwy::Pause();
  }
}

class SpinningPool : public ThreadPool {
 public:
  explicit SpinningPool(int size) {
    try {
      for (int thread = 1; thread < size; ++thread) threads_.emplace_back([this] { serve(); });
    } catch (...) {
      stop();
      throw;
    }
  }
  SpinningPool(const SpinningPool&) = delete;
  SpinningPool& operator=(const SpinningPool&) = delete;
  ~SpinningPool() override { stop(); }

  int size() const override { return static_cast<int>(threads_.size()) + 1; }

  void run(int count, const std::function<void(int)>& task) override {
    if (count <= 0) return;
    task_ = &task;
    unfinished_ = count - 1;
    unclaimed_ = count - 1;
    unclaimed_.notify_all();
    // The same share each time, which is then still in this core's cache.
    task(0);
    // A thread that is slow to wake must not hold up the caller.
    run_unclaimed();
    for (int left = unfinished_; left > 0; left = unfinished_) await_change(unfinished_, left);
  }

 private:
  static constexpr int kStopped = -1;

  void run_unclaimed() {
    for (int number = unclaimed_; number > 0; number = unclaimed_) {
      if (!unclaimed_.compare_exchange_weak(number, number - 1)) continue;
      (*task_)(number);
      if (--unfinished_ == 0) unfinished_.notify_one();
    }
  }

  void serve() {
    while (unclaimed_ != kStopped) {
      run_unclaimed();
      await_change(unclaimed_, 0);
    }
  }

  void stop() {
    unclaimed_ = kStopped;
    unclaimed_.notify_all();
    for (std::thread& thread : threads_) thread.join();
  }

  const std::function<void(int)>* task_ = nullptr;
  std::atomic<int> unclaimed_ = 0;
  std::atomic<int> unfinished_ = 0;
  std::vector<std::thread> threads_;
};

}  // namespace

std::unique_ptr<ThreadPool> make_thread_pool(int size) {
  if (size < 1) throw std::invalid_argument("a thread pool needs at least 1 thread");
  return std::make_unique<SpinningPool>(size);
}

}  // namespace poolcheck::optimized
