#pragma once

#include <stdexcept>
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

/// An Implementation throws this to report a breakdown. Its worker is then replaced.
class BrokenDown : public std::runtime_error {
 public:
  explicit BrokenDown(const Breakdown& breakdown) : BrokenDown(breakdown.kind, breakdown.what) {}
  /// `what` follows the words "the target".
  BrokenDown(Breakdown::Kind kind, const std::string& what) : runtime_error(what), kind_(kind) {}

  Breakdown breakdown() const { return {kind_, what()}; }

 private:
  Breakdown::Kind kind_;
};

/// What came of giving a target one case. There is at least one reply.
using Outcome = std::variant<std::vector<Reply>, Breakdown>;

}  // namespace poolcheck
