#pragma once

#include <memory>
#include <optional>
#include <string>

#include "poolcheck/suites/verdict.hpp"
#include "poolcheck/targets/plugin/kernel.hpp"

// What libFuzzer and GoogleTest share: they live in a user's program, which has no options of ours.
namespace poolcheck {

/// POOLCHECK_STRICT, POOLCHECK_NARROW_SUMS and POOLCHECK_BASELINE go before the arguments. Throws
/// InputError.
Policy policy_from_settings(bool strict, bool narrow_sums, const std::string& baseline);

/// Runs a kernel in the calling thread, where a debugger or a coverage counter sees it.
class InProcessJudge {
 public:
  struct Ruling {
    bool is_judged = false;
    /// Unless the baseline covers it: "value, onnx/average: output[0, 0, 1] is 6, expected 3"
    std::optional<std::string> failure;
  };

  /// `name` is the target of baseline entries. Throws InputError.
  InProcessJudge(std::string name, const Kernel& kernel, Policy policy);

  const Capabilities& capabilities() const { return capabilities_; }
  /// A case that the kernel does not declare is not run.
  Ruling rule_on(const Case& question);

 private:
  std::string name_;
  std::unique_ptr<Implementation> implementation_;
  std::string version_;
  Capabilities capabilities_;
  Policy policy_;
};

}  // namespace poolcheck
