#pragma once

#include <optional>
#include <string>
#include <vector>

#include "poolcheck/suites/runner.hpp"

namespace poolcheck {

/// What some code paths of a target made of one case.
struct JudgedAnswer {
  std::string target;
  std::vector<std::string> paths;
  std::optional<Answer> answer;  ///< None after a breakdown.
  Judgement judgement;
};

/// Everything about one case.
struct Account {
  std::vector<JudgedAnswer> answers;
  Result result;  ///< Of replaying it, which names the causes.
};

Account account_for(const StoredCase& stored, const Targets& targets, const RunOptions& options);

}  // namespace poolcheck
