#pragma once

#include <rapidcheck/Random.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <span>
#include <utility>

namespace poolcheck {

struct Aim;

/// SplitMix64. It stretches one of RapidCheck's numbers, which cost a block cipher each.
class RandomBits {
 public:
  explicit RandomBits(std::uint64_t seed) : state_(seed) {}

  std::uint64_t next() {
    std::uint64_t bits = state_ += 0x9e3779b97f4a7c15U;
    bits = (bits ^ (bits >> 30U)) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ (bits >> 27U)) * 0x94d049bb133111ebU;
    return bits ^ (bits >> 31U);
  }

  /// From 0 up to `bound`, exclusive.
  std::uint64_t below(std::uint64_t bound) {
    __extension__ using Wide = unsigned __int128;
    return static_cast<std::uint64_t>((static_cast<Wide>(next()) * bound) >> 64U);
  }

  // So that these can stand for RapidCheck's numbers, which Draw::stream gave in the first release.
  operator rc::Random() const { return {state_}; }
  RandomBits split() { return RandomBits(next()); }

 private:
  std::uint64_t state_;
};

/// The choices that make up a case, one after another, from RapidCheck or from a fuzzer's bytes.
///
/// It does the job of rc::gen::exec, whose `*gen` keeps its state in a global that jobs on several
/// threads cannot share. A case must not depend on the compiler, so no two draws may be arguments
/// of one call or operands of one operator.
class Draw {
 public:
  explicit Draw(rc::Random random) : bits_(random.next()) {}
  /// Each choice takes the next byte, or as many as its range needs. Fixed random ones follow.
  explicit Draw(std::span<const std::uint8_t> bytes) : bits_(0), bytes_(bytes) {}

  /// Both ends included.
  std::int64_t between(std::int64_t low, std::int64_t high) {
    if (low >= high) return low;
    const auto count = static_cast<std::uint64_t>(high - low) + 1;
    return low + static_cast<std::int64_t>(bytes_.empty() ? bits_.below(count) : read(count));
  }
  /// Like between, with the two ends more likely than the rest.
  std::int64_t edgy(std::int64_t low, std::int64_t high);
  bool percent(int chance) { return between(0, 99) < chance; }

  template <class T>
  T one_of(std::initializer_list<T> choices) {
    return choices.begin()[between(0, std::ssize(choices) - 1)];
  }

  template <class T>
  T weighted(std::initializer_list<std::pair<int, T>> choices) {
    std::int64_t total = 0;
    for (const auto& choice : choices) total += choice.first;
    std::int64_t ticket = between(0, total - 1);
    const auto* choice = choices.begin();
    for (; ticket >= choice->first; ++choice) ticket -= choice->first;
    return choice->second;
  }

  /// Random bits in bulk, for the elements of a tensor.
  RandomBits stream() { return RandomBits(static_cast<std::uint64_t>(between(0, INT32_MAX))); }

  /// Choices for one part of a case. It takes `bytes` bytes however many it uses, so that a change
  /// to that part leaves the others as they are.
  Draw part(std::size_t bytes);
  std::span<const std::uint8_t> unread_bytes() const { return bytes_; }

  /// What sizes are drawn for. `aim` must outlive the draws.
  void aim_at(const Aim& aim) { aim_ = &aim; }
  const Aim& aim() const;

 private:
  std::uint64_t read(std::uint64_t count);

  RandomBits bits_;
  std::span<const std::uint8_t> bytes_;
  const Aim* aim_ = nullptr;
};

}  // namespace poolcheck
