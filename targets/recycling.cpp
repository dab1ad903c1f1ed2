#include "poolcheck/targets/recycling.hpp"

#include <array>
#include <cstdlib>
#include <new>
#include <utility>

namespace poolcheck {
namespace {

/// Shelf n has blocks of 16 n + 8 bytes, which are the sizes that glibc rounds up to anyway.
constexpr std::size_t shelf_for(std::size_t bytes) { return (bytes + 7) / 16; }
constexpr std::size_t block_bytes(std::size_t shelf) { return (16 * shelf) + 8; }

constexpr std::size_t kLargestBlock = block_bytes(127);
constexpr std::size_t kBytesOnShelf = std::size_t{128} << 10;

struct SpareBlock {
  SpareBlock* next;
};

struct Shelf {
  SpareBlock* first = nullptr;
  std::size_t room = 0;  ///< In blocks.
};

// They have no destructor, so using them takes no check, and is safe while a thread ends.
constinit thread_local std::array<Shelf, shelf_for(kLargestBlock) + 1> shelves;
constinit thread_local bool has_opened_shelves = false;
constinit bool is_recycling = true;

void close_shelves() {
  for (Shelf& shelf : shelves) {
    while (shelf.first != nullptr) std::free(std::exchange(shelf.first, shelf.first->next));
    shelf.room = 0;
  }
}

void open_shelves() {
  struct Closer {
    ~Closer() { close_shelves(); }
  };
  has_opened_shelves = true;
  thread_local const Closer at_thread_end;
  for (std::size_t shelf = 0; shelf < shelves.size(); ++shelf)
    shelves[shelf].room = kBytesOnShelf / block_bytes(shelf);
}

[[gnu::noinline]] void* take_new_block(std::size_t bytes) {
  if (!is_recycling || bytes > kLargestBlock) return std::malloc(bytes == 0 ? 1 : bytes);
  if (!has_opened_shelves) open_shelves();
  return std::malloc(block_bytes(shelf_for(bytes)));
}

}  // namespace

void* take_block(std::size_t bytes) noexcept {
  if (bytes > kLargestBlock) return take_new_block(bytes);
  Shelf& shelf = shelves[shelf_for(bytes)];
  if (shelf.first == nullptr) return take_new_block(bytes);
  ++shelf.room;
  // The next one has probably left the cache since its batch ended.
  __builtin_prefetch(shelf.first->next);
  return std::exchange(shelf.first, shelf.first->next);
}

void give_back_block(void* block, std::size_t bytes) noexcept {
  if (bytes > kLargestBlock || block == nullptr) return std::free(block);
  Shelf& shelf = shelves[shelf_for(bytes)];
  if (shelf.room == 0) return std::free(block);
  --shelf.room;
  shelf.first = ::new (block) SpareBlock{shelf.first};
}

void stop_recycling() noexcept {
  is_recycling = false;
  close_shelves();
}

}  // namespace poolcheck
