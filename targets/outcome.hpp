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
  /// The name of a cause in the catalogue, where the guards around a kernel have seen it happen.
  std::string cause;

  bool operator==(const Breakdown&) const = default;
};

/// An Implementation throws this to report a breakdown. Its worker is then replaced.
class BrokenDown : public std::runtime_error {
 public:
  explicit BrokenDown(const Breakdown& breakdown)
      : runtime_error(breakdown.what), kind_(breakdown.kind), cause_(breakdown.cause) {}
  /// `what` follows the words "the target".
  BrokenDown(Breakdown::Kind kind, const std::string& what) : BrokenDown(Breakdown{kind, what}) {}

  Breakdown breakdown() const { return {kind_, what(), cause_.what()}; }

 private:
  Breakdown::Kind kind_;
  std::runtime_error cause_;  ///< A string whose copy cannot throw.
};

/// What came of giving a target one case. There is at least one reply.
using Outcome = std::variant<std::vector<Reply>, Breakdown>;

}  // namespace poolcheck
