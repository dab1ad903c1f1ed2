#pragma once

#include <string>
#include <vector>

#include "poolcheck/core/answer.hpp"
#include "poolcheck/core/case.hpp"

namespace poolcheck {

/// Something that answers cases in the calling process.
class Implementation {
 public:
  virtual ~Implementation() = default;

  /// Of the code under test: "2.14.1". Baselines compare its leading numbers.
  virtual std::string version() const = 0;

  /// Runs the case on every code path that the implementation has for it, the usual one first.
  /// Never empty. The opset and operator exist, but the rest of the case may be invalid.
  virtual std::vector<Reply> run(const Case& question) = 0;
};

}  // namespace poolcheck
