#pragma once

#include <string>
#include <variant>
#include <vector>

#include "poolcheck/core/answer.hpp"

namespace poolcheck {

/// A target gave no answer at all.
struct Breakdown {
  enum class Kind { crash, timeout, memory, protocol };
  Kind kind = Kind::crash;
  std::string what;  ///< "killed by signal 11 (Segmentation fault)"

  bool operator==(const Breakdown&) const = default;
};

/// What came of giving a target one case. There is at least one reply.
using Outcome = std::variant<std::vector<Reply>, Breakdown>;

}  // namespace poolcheck
