#pragma once

#include <cstddef>

// A small case takes hundreds of small blocks, and a batch frees thousands at once, of which glibc
// keeps seven of each size at hand. Here each thread keeps them for its next batch. Every block is
// malloc's own, so `free` takes it too, and code under test can be left with plain malloc: a
// library that replaces the allocator cannot be turned off in one process.
namespace poolcheck {

/// A block for `bytes`, or null if there is no memory.
void* take_block(std::size_t bytes) noexcept;

/// `bytes` is what `block` was taken for.
void give_back_block(void* block, std::size_t bytes) noexcept;

/// Makes the two above exactly malloc and free, for good. No other thread may be running.
void stop_recycling() noexcept;

}  // namespace poolcheck
