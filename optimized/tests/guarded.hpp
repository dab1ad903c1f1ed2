#pragma once

#include <sys/mman.h>
#include <unistd.h>

#include <new>
#include <span>

#include "poolcheck/core/tensor.hpp"

namespace poolcheck::optimized {

/// Memory between two pages that fault when touched.
class Guarded {
 public:
  Guarded() {
    void* mapping =
        mmap(nullptr, kBytes + (2 * page_), PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (mapping == MAP_FAILED) throw std::bad_alloc();
    memory_ = {static_cast<std::byte*>(mapping) + page_, kBytes};
    if (mprotect(memory_.data(), kBytes, PROT_READ | PROT_WRITE) != 0) throw std::bad_alloc();
  }
  Guarded(const Guarded&) = delete;
  Guarded& operator=(const Guarded&) = delete;
  ~Guarded() { munmap(memory_.data() - page_, kBytes + (2 * page_)); }

  /// Room for a tensor like this one, touching one of the guards.
  std::span<std::byte> room_for(const Tensor& tensor, bool at_end) const {
    const std::size_t bytes = tensor.bytes().size();
    return at_end ? memory_.last(bytes) : memory_.first(bytes);
  }

 private:
  static constexpr std::size_t kBytes = 1 << 20;
  std::size_t page_ = static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
  std::span<std::byte> memory_;
};

}  // namespace poolcheck::optimized
