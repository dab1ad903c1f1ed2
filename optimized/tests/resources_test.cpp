#include <atomic>
#include <cfenv>
#include <cstdlib>
#include <limits>
#include <new>
#include <stdexcept>

#include "poolcheck/optimized/tests/fixture.hpp"
#include "poolcheck/optimized/thread_pool.hpp"

namespace {
std::atomic<std::int64_t> allocations = 0;
}  // namespace

// NOLINTBEGIN(misc-new-delete-overloads, cppcoreguidelines-no-malloc): they count allocations
[[gnu::noinline]] void* operator new(std::size_t bytes) {
  ++allocations;
  if (void* memory = std::malloc(bytes)) return memory;
  throw std::bad_alloc();
}
[[gnu::noinline]] void* operator new(std::size_t bytes, const std::nothrow_t& /*tag*/) noexcept {
  ++allocations;
  return std::malloc(bytes);
}
[[gnu::noinline]] void operator delete(void* memory) noexcept { std::free(memory); }
[[gnu::noinline]] void operator delete(void* memory, std::size_t /*bytes*/) noexcept {
  std::free(memory);
}
// NOLINTEND(misc-new-delete-overloads, cppcoreguidelines-no-malloc)

namespace poolcheck::optimized {
namespace {

Axis same_size(std::int64_t input, std::int64_t kernel) {
  return {input, input, kernel, 1, 1, kernel / 2, kernel / 2};
}

/// Square planes of 256 channels, through each kind of kernel.
std::vector<Plan> layers(std::int64_t side, Layout layout) {
  const Axis halving{.input = side, .output = side / 2, .kernel = 2, .stride = 2};
  std::vector<Plan> plans;
  for (const Axis& axis :
       {halving, same_size(side, 3), same_size(side, 5), same_size(side, 31), global(side)}) {
    for (const ElementType type : {ElementType::f32, ElementType::bf16}) {
      plans.push_back({.type = type, .axes = {axis, axis}});
      plans.push_back(maximum(type, {axis, axis}));
      plans.push_back(average(type, {axis, axis}));
      plans.push_back(lp(type, {axis, axis}, 2));
    }
  }
  for (Plan& plan : plans) {
    plan.channels = 256;
    plan.layout = layout;
  }
  return plans;
}

TEST(Resources, ARunAllocatesNothing) {
  const auto threads = make_thread_pool(2);
  std::vector<std::int64_t> memory(std::size_t{3} * 256 * 16 * 16);
  for (const Layout layout : {Layout::planar, Layout::channels_last}) {
    for (const Plan& plan : layers(16, layout)) {
      const std::int64_t at_first = allocations;
      Pool pool = Pool::with({.threads = threads.get()}, plan);
      const std::int64_t before = allocations;
      ASSERT_GT(before, at_first);
      pool.run(memory.data(), &memory[memory.size() / 3], &memory[memory.size() / 3 * 2]);
      EXPECT_EQ(allocations, before);
    }
  }
}

TEST(Resources, ScratchIsAFewRowsOrOnePlane) {
  constexpr std::int64_t kSide = 512;
  for (const Layout layout : {Layout::planar, Layout::channels_last}) {
    for (const Plan& plan : layers(kSide, layout)) {
      // A row of a channels-last tensor has every channel.
      const std::int64_t row = kSide * (layout == Layout::planar ? 1 : plan.channels);
      const std::int64_t cells = layout == Layout::planar ? kSide * kSide : 16 * row;
      const std::size_t cell_bytes = plan.indices ? 8 : 4;
      EXPECT_LE(Pool(plan).scratch_bytes(), (cells + (row * 16)) * cell_bytes)
          << name(layout) << " " << name(plan.type) << " kernel " << plan.axes[0].kernel;
    }
  }
}

TEST(Resources, TheCallersFlagsNeitherMisleadNorChange) {
  const std::array<float, 4> input{1, std::numeric_limits<float>::quiet_NaN(), 3, 4};
  std::array<float, 2> output{};
  Pool pool(Plan{.axes = {{.input = 4, .output = 2, .kernel = 2, .stride = 2}}});
  for (const bool is_raised : {false, true}) {
    std::feclearexcept(FE_ALL_EXCEPT);
    if (is_raised) std::feraiseexcept(FE_INVALID);
    pool.run(input.data(), output.data(), nullptr);
    EXPECT_TRUE(!is_raised || std::fetestexcept(FE_INVALID) != 0);
    EXPECT_TRUE(std::isnan(output[0]));
    EXPECT_EQ(output[1], 4);
  }
}

TEST(Threads, RunEachTaskOnce) {
  const auto threads = make_thread_pool(3);
  for (int count = 0; count < 200; ++count) {
    std::vector<int> calls(count % 9);
    threads->run(count % 9, [&](int task) { ++calls[task]; });
    ASSERT_EQ(calls, std::vector<int>(count % 9, 1));
  }
  EXPECT_THROW(make_thread_pool(0), std::invalid_argument);
}

TEST(Threads, AreLeftAloneByASmallLayer) {
  struct Counting : ThreadPool {
    int size() const override { return 2; }
    void run(int count, const std::function<void(int)>& task) override {
      for (int at = 0; at < count; ++at, ++tasks) task(at);
    }
    int tasks = 0;
  } threads;
  std::vector<float> memory(std::size_t{2} * 256 * 28 * 28);
  for (const std::int64_t channels : {4, 256}) {
    Pool::with({.threads = &threads},
               {.channels = channels, .axes = {same_size(28, 3), same_size(28, 3)}})
        .run(memory.data(), &memory[memory.size() / 2], nullptr);
    EXPECT_EQ(threads.tasks, channels == 4 ? 0 : 2);
  }
}

}  // namespace
}  // namespace poolcheck::optimized
