#pragma once

#include <cstdint>
#include <iostream>

#include "poolcheck/cli/command.hpp"
#include "poolcheck/formats/case_files.hpp"

namespace poolcheck {

/// Tells the user of cases that cannot be read, while a command goes on with the others.
class BadCases {
 public:
  void add(const BadCase& bad) {
    if (++count_ <= kMostShown) std::cerr << "poolcheck: " << bad.message << '\n';
  }
  bool any() const { return count_ > 0; }

  /// The status of the command, given that of the cases that were read.
  ExitStatus finish(ExitStatus status) const {
    if (count_ > kMostShown)
      std::cerr << "poolcheck: further errors, not shown: " << count_ - kMostShown << '\n';
    return any() ? ExitStatus::wrong_input : status;
  }

 private:
  static constexpr std::int64_t kMostShown = 50;
  std::int64_t count_ = 0;
};

}  // namespace poolcheck
