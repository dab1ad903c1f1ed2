#pragma once

#include <sys/types.h>

#include <cstdint>
#include <vector>

#include "poolcheck/targets/waiting.hpp"

namespace poolcheck {

/// Measures the memory that a process and its descendants really use. A limit on their address
/// space would be simpler, but sanitizers and virtual machines reserve terabytes of it.
class MemoryWatch {
 public:
  explicit MemoryWatch(pid_t root) : tree_{root} {}

  std::int64_t bytes();

 private:
  std::vector<pid_t> tree_;
  Deadline next_search_{Seconds(0.1)};
};

}  // namespace poolcheck
