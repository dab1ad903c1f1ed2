#include "poolcheck/targets/memory_watch.hpp"

#include <algorithm>

#include "poolcheck/targets/processes.hpp"

namespace poolcheck {

std::int64_t MemoryWatch::bytes() {
  if (next_search_.has_passed()) {
    const Deadline search(Seconds(0));
    tree_ = likely_process_tree(tree_.front());
    // The search may read about every process of the machine, so keep it near 1% of the time.
    next_search_ = Deadline(std::clamp(100 * search.elapsed(), Seconds(0.1), Seconds(1)));
  }
  std::int64_t total = 0;
  for (const pid_t process : tree_) total += anonymous_memory(process);
  return total;
}

}  // namespace poolcheck
