#pragma once

#include <rapidcheck/Random.h>

#include <cstdint>
#include <initializer_list>
#include <utility>

namespace poolcheck {

/// Draws from RapidCheck generators, one after another.
///
/// It does the job of rc::gen::exec, whose `*gen` keeps its state in a global that jobs on several
/// threads cannot share. A case must not depend on the compiler, so no two draws may be arguments
/// of one call or operands of one operator.
class Draw {
 public:
  explicit Draw(const rc::Random& random) : random_(random) {}

  /// Both ends included.
  std::int64_t between(std::int64_t low, std::int64_t high);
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
  rc::Random stream() { return random_.split(); }

 private:
  rc::Random random_;
};

}  // namespace poolcheck
