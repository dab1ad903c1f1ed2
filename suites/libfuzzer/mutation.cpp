#include <algorithm>
#include <random>

#include "poolcheck/libfuzzer/harness.hpp"

// Null in a program without libFuzzer.
// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name
extern "C" [[gnu::weak]] std::size_t LLVMFuzzerMutate(std::uint8_t* data, std::size_t size,
                                                      std::size_t max_size);

namespace poolcheck::libfuzzer {

std::size_t mutate(std::span<std::uint8_t> room, std::size_t size, unsigned seed) {
  // case_from_bytes reads this many as choices, each from a place of its own, and the rest as
  // elements.
  constexpr std::size_t kChoiceBytes = 128;
  std::mt19937 random(seed);
  const std::size_t choices = std::min(kChoiceBytes, room.size());
  if (choices == 0) return 0;
  size = std::min(size, room.size());
  for (; size < choices; ++size) room[size] = random();

  if (LLVMFuzzerMutate != nullptr && room.size() > choices && random() % 8 == 0)
    return choices + LLVMFuzzerMutate(&room[choices], size - choices, room.size() - choices);
  for (auto changes = 1 + (random() % 6); changes > 0; --changes) {
    const std::size_t place = random() % choices;
    room[place] = random();
  }
  return size;
}

}  // namespace poolcheck::libfuzzer
