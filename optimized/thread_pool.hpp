#pragma once

#include <functional>
#include <memory>

namespace poolcheck::optimized {

/// Threads for a Pool to share its work among. Implement it to lend a runtime's own.
class ThreadPool {
 public:
  virtual ~ThreadPool() = default;

  /// How many tasks can run at once, the calling thread included.
  virtual int size() const = 0;
  /// Calls `task` once with each number below `count`, on any threads, and returns when all calls
  /// have. Tasks do not throw, and do not wait for each other.
  virtual void run(int count, const std::function<void(int)>& task) = 0;
};

/// A pool of the caller and `size - 1` more threads, which spin briefly before they sleep. It
/// serves one caller at a time. Throws std::invalid_argument if `size` is below 1.
std::unique_ptr<ThreadPool> make_thread_pool(int size);

}  // namespace poolcheck::optimized
