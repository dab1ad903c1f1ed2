#pragma once

#include <compare>
#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "poolcheck/suites/diagnosis/circumstances.hpp"
#include "poolcheck/suites/finding.hpp"

// The failures of a run, between judging and the findings. Whatever is drawn from a group depends
// only on its simplest failure, and merging is commutative. So the findings are the same for any
// number of jobs and shards.
namespace poolcheck {

/// What a group adds to one finding.
struct Contribution {
  /// Without the counts and the conditions. It has reasons if the baseline covers the group.
  Finding finding;
  std::vector<std::string> entries;  ///< The places of the entries that cover it.
  /// What the shrunk case shares with the probes that failed like it. It has no failure if the
  /// case was not shrunk and probed, as another group's was.
  Circumstances shrunk;
  /// A finding shows the case of the contribution for which this is least.
  std::vector<double> preference;
  bool is_doubtful = false;         ///< Its cause has stood the trial, but not with ease.
  std::vector<std::string> rivals;  ///< The causes that have stood it just as well.
};

/// Failures of one target, operator and kind that have the same suspects, or with none break the
/// same rule, and that the same baseline entries describe.
struct FailureGroup {
  /// Of its simplest failure: the complexity of the case, then its number.
  std::vector<double> rank;
  std::map<std::int64_t, std::string> origins;  ///< The first few, by case number.
  Circumstances circumstances;
  /// One for each cause, or one if it has none. Empty until it has been investigated.
  std::vector<Contribution> contributions;

  void merge(FailureGroup other);
};

/// Verdicts that failed in the same ways. Each code path can be in a group of its own.
struct FailedVerdicts {
  Opset opset;
  std::string op;
  std::string target;
  std::vector<std::string> groups;

  auto operator<=>(const FailedVerdicts&) const = default;
};

struct Evidence {
  std::map<std::string, FailureGroup> groups;
  std::map<FailedVerdicts, std::int64_t> counts;

  void merge(Evidence other);
};

}  // namespace poolcheck
