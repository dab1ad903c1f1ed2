#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <tuple>

#include "poolcheck/formats/stored_case.hpp"
#include "poolcheck/suites/result.hpp"
#include "poolcheck/suites/verdict.hpp"

namespace poolcheck {

/// A case of a run, with its place in the run's order.
struct NumberedCase {
  std::int64_t number = 0;
  StoredCase stored;
};

/// Failures that look alike: one target, family, operator, kind, rule and baseline entry.
struct FailureGroup {
  std::string target;
  std::int64_t count = 0;
  std::set<Opset> opsets;
  std::map<std::int64_t, std::string> origins;  ///< The first few, by case number.
  /// The simplest of them, and among equals the first.
  NumberedCase example;
  Verdict verdict;
  bool flaky = false;

  void absorb(FailureGroup&& other);
};

/// What one job has seen. Merging is commutative, so the total is the same for any number of jobs.
class Ledger {
 public:
  void add_case(const Expectation& expectation);
  void add_verdict(const NumberedCase& item, Expectation& expectation, const std::string& target,
                   Verdict verdict);
  void add_paths(const std::string& target, const Outcome& outcome);
  void add_stored_verdict(const NumberedCase& item, Verdict verdict);
  void add_not_run(const Case& question, const std::string& target, std::string note);

  void merge(Ledger other);

  /// Verdicts beyond the baseline.
  std::int64_t failed() const { return failed_; }
  /// Everything but the findings and the run.
  Result counts(const Targets& targets) const;
  std::vector<FailureGroup> take_failures();

 private:
  using CellKey = std::tuple<Opset, std::string, std::string>;
  using GroupKey =
      std::tuple<std::string, std::string, FailureKind, const Rule*, const BaselineEntry*>;

  Tally& tally_of(const Case& question, const std::string& target);
  void add_failure(const NumberedCase& item, const std::string& target, Verdict verdict);
  void add_group(const GroupKey& key, FailureGroup&& group);

  std::int64_t cases_ = 0;
  std::int64_t invalid_cases_ = 0;
  std::int64_t stored_answers_ = 0;
  std::int64_t failed_ = 0;
  std::map<CellKey, Tally> cells_;
  std::map<std::string, TargetSummary> targets_;
  std::map<GroupKey, FailureGroup> failures_;
  std::set<std::string> notes_;
};

}  // namespace poolcheck
