#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "poolcheck/formats/stored_case.hpp"
#include "poolcheck/suites/result.hpp"
#include "poolcheck/suites/verdict.hpp"

namespace poolcheck {

/// A case of a run, with its place in the run's order and its expectation, which refers to it.
struct NumberedCase {
  NumberedCase(std::int64_t case_number, StoredCase from, Accumulation accumulation)
      : number(case_number), stored(std::move(from)), expectation(stored.value, accumulation) {}
  NumberedCase(const NumberedCase&) = delete;
  NumberedCase& operator=(const NumberedCase&) = delete;

  std::int64_t number;
  StoredCase stored;
  Expectation expectation;
  SituationSet situations;
  std::vector<const Rule*> open_rules;
  std::vector<Tally>* tallies = nullptr;  ///< Of its operator in the ledger, by target.
};

/// The simplest failure of a group.
struct Example {
  std::string target;
  Case question;
  Fault fault;
};

/// What some jobs have seen. Merging is commutative, so the total is the same for any number.
/// Targets go by their numbers.
class Ledger {
 public:
  Ledger(const Targets& targets, const Baseline& baseline);
  Ledger(Ledger&&) = default;
  Ledger& operator=(Ledger&&) = default;
  ~Ledger() = default;

  /// Before any of its verdicts.
  void add_case(NumberedCase& item);
  void add_verdict(NumberedCase& item, std::size_t target, const Outcome& outcome, Verdict verdict);
  void add_stored_verdict(NumberedCase& item, Verdict verdict);
  void add_undeclared(const NumberedCase& item, std::size_t target);
  void add_not_run(const NumberedCase& item, std::size_t target, std::string note);
  void add_note(std::string note) { notes_.insert(std::move(note)); }

  void merge(Ledger other);

  const Coverage& coverage() const { return coverage_; }
  Evidence& evidence() { return evidence_; }
  /// Those of the groups that have not been investigated, by key.
  std::map<std::string, Example>& examples() { return examples_; }
  /// Everything but the failures and the run.
  Result counts() const;

 private:
  struct TargetCounts {
    void count_paths(const std::vector<std::string>& agreeing);

    std::map<std::vector<std::string>, std::int64_t> paths;
    /// In `paths`. Most replies name the same ones as the reply before.
    decltype(paths)::value_type* last_paths = nullptr;
    std::map<std::pair<const Rule*, std::size_t>, std::int64_t> readings;
    std::int64_t accepted_invalid = 0;
    /// For each entry of a baseline file that is about the target, the cases that it describes.
    std::vector<std::pair<const BaselineEntry*, std::int64_t>> tried;
  };

  static void add_readings(NumberedCase& item, const Judgement& pass, TargetCounts& counts);
  void add_faults(NumberedCase& item, const std::string& target, std::vector<Fault> faults);
  /// Whether the failure that `group` brings is the one to investigate.
  bool is_to_investigate(const std::string& key, const FailureGroup& group) const;

  const Targets* targets_;
  const Baseline* baseline_;
  std::int64_t cases_ = 0;
  std::int64_t invalid_cases_ = 0;
  std::int64_t stored_answers_ = 0;
  std::map<std::pair<Opset, std::string>, std::vector<Tally>> tallies_;
  std::vector<TargetCounts> counts_;
  Coverage coverage_;
  Evidence evidence_;
  std::map<std::string, Example> examples_;
  std::set<std::string> notes_;
};

}  // namespace poolcheck
