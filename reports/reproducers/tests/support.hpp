#pragma once

#include <string>
#include <utility>

#include "poolcheck/reference/expectation.hpp"
#include "poolcheck/suites/result.hpp"

namespace poolcheck {

/// A result whose one finding is of `target` on `question`.
inline Result result_with_finding(Case question, const std::string& target = "onnxruntime") {
  Result result;
  Finding& finding = result.findings.emplace_back(Finding{"abc123", target});
  finding.count = 1;
  finding.shrunk = std::move(question);
  finding.expected = Expectation(finding.shrunk).principal();
  return result;
}

}  // namespace poolcheck
