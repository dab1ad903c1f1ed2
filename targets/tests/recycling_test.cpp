#include "poolcheck/targets/recycling.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <span>
#include <thread>
#include <vector>

namespace poolcheck {
namespace {

TEST(Recycling, HandsOutTheBlockThatCameBackLast) {
  std::thread([] {
    void* block = take_block(100);
    give_back_block(block, 100);
    EXPECT_EQ(take_block(97), block);
    std::free(block);
  }).join();
}

TEST(Recycling, BlocksOfEverySizeHoldTheirBytesAfterReuse) {
  constexpr std::size_t kSizes = 3000;
  std::thread([] {
    for (const bool is_rising : {true, false, true}) {
      std::vector<std::span<std::uint8_t>> blocks;
      for (std::size_t step = 0; step < kSizes; ++step) {
        const std::size_t bytes = is_rising ? step : kSizes - 1 - step;
        blocks.emplace_back(static_cast<std::uint8_t*>(take_block(bytes)), bytes);
        ASSERT_NE(blocks.back().data(), nullptr);
        std::memset(blocks.back().data(), static_cast<std::uint8_t>(bytes), bytes);
      }
      for (const std::span<std::uint8_t> block : blocks) {
        EXPECT_EQ(std::ranges::count(block, static_cast<std::uint8_t>(block.size())),
                  std::ssize(block));
        give_back_block(block.data(), block.size());
      }
    }
  }).join();
}

TEST(Recycling, KeepsNothingOnceStopped) {
  const auto keeps_nothing = [] {
    give_back_block(take_block(100), 100);
    stop_recycling();
    // Had it been kept, malloc could not hand out the same block again.
    void* block = take_block(100);
    give_back_block(block, 100);
    void* volatile next = std::malloc(100);
    std::_Exit(next == block ? 0 : 1);
  };
#ifdef __SANITIZE_ADDRESS__
  GTEST_SKIP() << "AddressSanitizer holds freed blocks back";
#endif
  EXPECT_EXIT(keeps_nothing(), testing::ExitedWithCode(0), "");
}

}  // namespace
}  // namespace poolcheck
