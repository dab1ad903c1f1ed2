// The floor reads the input once and writes the outputs once. Which way of doing so is fastest
// depends on the processor and on the cache that holds the layer, so each is a form.
#include <omp.h>

#include <algorithm>
#include <array>
#include <cstring>

#include "contestant.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "floor_contestant.cpp"
#include <hwy/cache_control.h>
#include <hwy/foreach_target.h>  // Before highway.h, as it includes this file again.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace poolcheck::bench::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

/// Reads `streams` parts of `input` side by side, and spreads the writes evenly between the reads.
/// Each span starts on a cache line, and is taken to go on to the end of a step.
template <bool Prefetches>
void move_memory(std::span<const std::byte> input, std::span<std::byte> output,
                 std::span<std::byte> indices, std::size_t streams) {
  const hn::CappedTag<std::uint8_t, 64> tag;
  const std::size_t lanes = hn::Lanes(tag);
  const std::size_t step = 4 * lanes;
  const std::size_t steps = std::max<std::size_t>(hwy::DivCeil(input.size(), step), 4) / 4 * 4;
  const std::size_t apart = streams == 1 ? step : steps / 4 * step;
  const std::size_t advance = streams == 1 ? 4 * step : step;
  const std::size_t rounds = steps / 4;

  auto even = hn::Zero(tag);
  auto odd = hn::Zero(tag);
  const auto* from = reinterpret_cast<const std::uint8_t*>(input.data());
  const auto fetch_after = [](const void* at, std::size_t bytes) {
    constexpr std::size_t kAhead = 2048;
    if constexpr (Prefetches) {
      const std::uintptr_t address = reinterpret_cast<std::uintptr_t>(at) + kAhead + bytes;
      // NOLINTNEXTLINE(performance-no-int-to-ptr): a pointer must not leave its buffer
      hwy::Prefetch(reinterpret_cast<const char*>(address));
    }
  };
  const auto read = [&](const std::uint8_t* at) HWY_ATTR {
    for (std::size_t line = 0; line < step; line += 64) fetch_after(at, line);
    even = hn::Xor(even, hn::Xor(hn::Load(tag, at), hn::Load(tag, at + lanes)));
    odd = hn::Xor(odd, hn::Xor(hn::Load(tag, at + (2 * lanes)), hn::Load(tag, at + (3 * lanes))));
  };
  // Positions have 16 bits of fraction, so that the loop needs no division.
  const auto write = [&](std::span<std::byte> to, std::size_t& done, std::size_t due) HWY_ATTR {
    for (; done < due >> 16; done += lanes) {
      fetch_after(to.data(), done);
      hn::Store(even, tag, reinterpret_cast<std::uint8_t*>(to.data()) + done);
    }
  };
  const std::size_t output_rate = (output.size() << 16) / rounds;
  const std::size_t indices_rate = (indices.size() << 16) / rounds;
  std::size_t output_done = 0;
  std::size_t indices_done = 0;
  for (std::size_t round = 1; round <= rounds; ++round, from += advance) {
    read(from);
    read(from + apart);
    read(from + (2 * apart));
    read(from + (3 * apart));
    write(output, output_done, round * output_rate);
    write(indices, indices_done, round * indices_rate);
  }
  const auto* first = reinterpret_cast<const std::uint8_t*>(input.data());
  for (std::size_t at = steps * step; at < input.size(); at += step) read(first + at);
  write(output, output_done, output.size() << 16);
  write(indices, indices_done, indices.size() << 16);
  // The compiler may drop no read.
  HWY_ALIGN std::array<std::uint8_t, 64> sum{};
  hn::Store(hn::Xor(even, odd), tag, sum.data());
  asm volatile("" : : "r"(sum.data()) : "memory");
}

auto mover(bool prefetches) { return prefetches ? move_memory<true> : move_memory<false>; }

}  // namespace poolcheck::bench::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace poolcheck::bench {
namespace {

HWY_EXPORT(mover);

struct Movement {
  void (*move)(std::span<const std::byte>, std::span<std::byte>, std::span<std::byte>, std::size_t);
  std::size_t streams;
  /// memset can write a cache line without fetching it first.
  bool uses_memset;
};

std::span<std::byte> share_of(std::span<std::byte> whole, int thread, int threads) {
  constexpr std::size_t kCacheLine = 64;
  const std::size_t each = hwy::RoundUpTo(hwy::DivCeil(whole.size(), threads), kCacheLine);
  const std::size_t first = std::min(whole.size(), thread * each);
  return whole.subspan(first, std::min(each, whole.size() - first));
}

void move_share(const Problem& problem, Movement how, int thread, int threads) {
  const auto input = share_of(problem.input(), thread, threads);
  const auto output = share_of(problem.output(), thread, threads);
  const auto indices = share_of(problem.indices(), thread, threads);
  if (input.empty()) return;
  if (!how.uses_memset) {
    how.move(input, output, indices, how.streams);
    return;
  }
  how.move(input, {}, {}, how.streams);
  for (const auto bytes : {output, indices}) {
    if (!bytes.empty()) std::memset(bytes.data(), 1, bytes.size());
  }
}

Prepared prepare_movement(const Problem& problem, Movement how, int threads) {
  if (threads == 1) return {[=, &problem] { move_share(problem, how, 0, 1); }};
  return {[=, &problem] {
#pragma omp parallel num_threads(threads)
    move_share(problem, how, omp_get_thread_num(), omp_get_num_threads());
  }};
}

}  // namespace

Contestant floor_contestant() {
  // Some processors lower their clock for the widest vectors, so the next narrower are tried too.
  std::vector<std::int64_t> targets = hwy::SupportedAndGeneratedTargets();
  std::erase_if(targets, [&, best = targets.front()](std::int64_t target) {
    return target != best && target != HWY_AVX2;
  });
  std::vector<std::pair<std::string, Movement>> movements;
  for (const std::int64_t target : targets) {
    hwy::GetChosenTarget().Update(target);
    const auto mover = HWY_DISPATCH_TABLE(mover)[hwy::GetChosenTarget().GetIndex()];
    const auto move = mover(false);
    const std::string name = hwy::TargetName(target);
    movements.push_back({name + ", 1 stream", {move, 1, false}});
    movements.push_back({name + ", 4 streams", {move, 4, false}});
    movements.push_back({name + ", 4 streams, memset", {move, 4, true}});
    movements.push_back({name + ", 4 streams, prefetch", {mover(true), 4, false}});
  }
  hwy::GetChosenTarget().Update(hwy::SupportedTargets());
  return {
      "floor", Role::floor, "", [movements](const Problem& problem, int threads) {
        std::vector<Form> forms;
        const auto add = [&](const std::string& name, Movement how, int used) {
          forms.push_back({name, [=, &problem] { return prepare_movement(problem, how, used); }});
        };
        for (const auto& [name, how] : movements) add(name, how, threads);
        // A small layer is moved before a second thread has started.
        if (threads > 1) add(movements.front().first + ", 1 thread", movements.front().second, 1);
        return forms;
      }};
}

}  // namespace poolcheck::bench
#endif
