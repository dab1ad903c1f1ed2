#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "poolcheck/generators/coverage.hpp"
#include "poolcheck/suites/evidence.hpp"
#include "poolcheck/suites/finding.hpp"
#include "poolcheck/suites/scan/layer.hpp"

namespace poolcheck {

/// Verdicts, one for each case and target.
struct Tally {
  std::int64_t passed = 0;
  std::int64_t failed = 0;
  std::int64_t accepted = 0;  ///< Failures that the baseline covers.
  std::int64_t unsupported = 0;
  std::int64_t not_run = 0;  ///< Skipped for a budget.

  std::int64_t judged() const { return passed + failed + accepted; }
  Tally& operator+=(const Tally& other);
  bool operator==(const Tally&) const = default;
};

/// The verdicts of one target on one operator of one opset version.
struct Cell {
  Opset opset;
  std::string op;
  std::string target;
  Tally tally;

  bool operator==(const Cell&) const = default;
};

struct TargetSummary {
  std::string name;
  std::string version;
  /// Cases run on each code path. libtorch has "native", "native channels-last" and "composed".
  std::map<std::string, std::int64_t> paths;
  /// Invalid cases that it answered instead of refusing. They fail only under --strict.
  std::int64_t accepted_invalid = 0;
  /// For each open rule, the passed cases in which it followed each reading.
  std::map<std::string, std::map<std::string, std::int64_t>> readings;
  std::string capabilities;           ///< What it declared, as JSON. Empty if nothing.
  std::vector<std::string> left_out;  ///< Sentences on what was selected, but not declared.

  /// Adds the counts of the same target in other cases.
  void add(const TargetSummary& other);
  bool operator==(const TargetSummary&) const = default;
};

/// What came of one entry of a baseline file.
struct EntryUse {
  std::string place;  ///< "known.json: entries[2]"
  std::string target;
  std::string reason;
  std::int64_t tried = 0;    ///< Judged cases that it describes.
  std::int64_t covered = 0;  ///< Failures that it covers.

  /// Its fault may have been fixed.
  bool is_stale() const { return tried > 0 && covered == 0; }
  bool operator==(const EntryUse&) const = default;
};

inline constexpr std::int64_t kMostShards = 1'000'000;

/// What it takes to run the same again.
struct RunInfo {
  std::string suite;                 ///< "check", "sweep", "fuzz", "replay" or "scan".
  std::vector<std::string> command;  ///< The program and its arguments, unquoted.
  /// Options that `replay` needs to judge a finding's case the same way: "--strict".
  std::vector<std::string> judging_options;
  std::string poolcheck_version;
  std::optional<std::uint64_t> seed;
  std::int64_t shard = 0;
  std::int64_t shard_count = 1;
  double seconds = 0;
  /// It was interrupted, or a shard is missing. Such a run does not pass.
  bool is_incomplete = false;
  std::int64_t next_case = 0;  ///< Of a fuzzing run: where it resumes.
  // What was selected, which decides the situations that can occur.
  std::vector<ElementType> types;  ///< Empty for all.
  bool is_large = false;
  /// As this_cpu() gives it. Merged results list each machine's once, with "; " between. Empty in
  /// the results of earlier releases.
  std::string cpu;
};

/// The processor's name and its best instruction set: "AMD EPYC 7763 64-Core Processor (AVX2)".
const std::string& this_cpu();

/// The one value that every report is rendered from.
struct Result {
  RunInfo run;
  std::int64_t cases = 0;
  std::int64_t invalid_cases = 0;  ///< The part of `cases` that breaks a rule of its opset.
  /// Stored answers held to the reference. One that it rejects is a failed verdict of the target
  /// kStoredAnswers, which has cells and findings only then, and no entry in `targets`.
  std::int64_t stored_answers = 0;
  std::vector<TargetSummary> targets;
  std::vector<Cell> cells;         ///< Ordered by opset, operator and target.
  std::vector<Finding> findings;   ///< Those beyond the baseline first, then by opset and operator.
  std::vector<std::string> notes;  ///< Sentences for the reader, such as what was skipped and why.
  Coverage coverage;
  std::vector<EntryUse> baseline;  ///< Without the shipped entries.
  /// What `findings` was drawn from. Only a shard keeps it, so that shards can be merged exactly.
  Evidence evidence;
  std::vector<Layer> layers;  ///< Of a scan, in the order of the model.

  Tally total() const;
  /// There should be a verdict, and is none. A scan needs none without a target or a layer.
  bool judged_nothing() const;
  /// The run is complete, something was judged, nothing failed beyond the baseline, and no layer is
  /// a hazard.
  bool passed() const;
};

/// Sets the findings of `result`, and its counts of failures, to what `evidence` shows.
void draw_conclusions(const Evidence& evidence, Result& result);

inline constexpr std::string_view kStoredAnswers = "stored-answer";

}  // namespace poolcheck
