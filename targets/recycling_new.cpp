// Puts a program's `new` and `delete` on recycled blocks. Only poolcheck's own programs link this.

#include <cstdlib>
#include <new>

#include "poolcheck/targets/recycling.hpp"

// A sanitizer must see every block come and go.
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
#define POOLCHECK_SANITIZED
#elif defined(__has_feature)
#if __has_feature(address_sanitizer) || __has_feature(thread_sanitizer) || \
    __has_feature(memory_sanitizer)
#define POOLCHECK_SANITIZED
#endif
#endif

#ifndef POOLCHECK_SANITIZED

void* operator new(std::size_t bytes) {
  while (true) {
    if (void* block = poolcheck::take_block(bytes)) return block;
    const std::new_handler make_room = std::get_new_handler();
    if (make_room == nullptr) throw std::bad_alloc();
    make_room();
  }
}

// Or a preloaded sanitizer would serve this one, and object to the `delete` below.
void* operator new(std::size_t bytes, const std::nothrow_t& /*tag*/) noexcept {
  try {
    return ::operator new(bytes);
  } catch (const std::bad_alloc&) {
    return nullptr;
  }
}

void operator delete(void* block, std::size_t bytes) noexcept {
  poolcheck::give_back_block(block, bytes);
}

void operator delete(void* block) noexcept { std::free(block); }
void operator delete(void* block, const std::nothrow_t& /*tag*/) noexcept { std::free(block); }

#endif
