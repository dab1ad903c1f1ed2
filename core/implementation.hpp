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

  /// What it supports, as the JSON that docs/targets.md describes. Empty if it declares nothing.
  virtual std::string capabilities() const { return {}; }

  /// Runs the case on every code path that the implementation has for it, the usual one first.
  /// Never empty. The opset and operator exist, but the rest of the case may be invalid.
  virtual std::vector<Reply> run(const Case& question) = 0;

  /// Like run, where only `path` is of interest. A slow implementation may leave out the others.
  virtual std::vector<Reply> run_path(const Case& question, const std::string& /*path*/) {
    return run(question);
  }
};

}  // namespace poolcheck
