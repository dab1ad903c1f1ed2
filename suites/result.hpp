#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "poolcheck/core/answer.hpp"
#include "poolcheck/core/case.hpp"
#include "poolcheck/core/rule.hpp"

namespace poolcheck {

enum class FailureKind {
  shape,
  value,
  index,
  type,
  refusal,
  accepted_invalid,
  crash,
  timeout,
  memory,
  protocol
};

inline constexpr std::array<std::string_view, 10> kFailureKindNames{
    "shape", "value",   "index",  "type",    "refusal", "accepted-invalid",
    "crash", "timeout", "memory", "protocol"};

constexpr std::string_view name(FailureKind kind) {
  return kFailureKindNames[static_cast<std::size_t>(kind)];
}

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

  bool operator==(const TargetSummary&) const = default;
};

/// All failures of one target that break one rule in one way.
struct Finding {
  std::string id;  ///< Stable across runs and seeds; lower-case hexadecimal.
  std::string target;
  FailureKind kind = FailureKind::value;
  Rule rule;
  std::optional<std::string> cause;
  bool flaky = false;  ///< The failure did not repeat.
  std::int64_t count = 0;
  std::int64_t accepted_count = 0;   ///< The part of `count` that the baseline covers.
  std::vector<std::string> reasons;  ///< Of the baseline entries that cover that part.
  std::vector<Opset> opsets;         ///< Every version it was seen in, in order.
  std::vector<std::string> origins;  ///< The first few failures: "case 17", "cases.jsonl:3".

  // The rest describes the shrunk case, which the baseline covers only if it covers all failures.
  Case shrunk;
  std::string message;             ///< "output[0, 0, 1] is 6, expected 3"
  std::vector<std::string> paths;  ///< The target's code paths that gave `actual`.
  Answer expected;  ///< The reference's, under the readings that `actual` is closest to.
  std::optional<Answer> actual;              ///< None after a crash or timeout.
  std::vector<std::int64_t> wrong_elements;  ///< Flat positions, for the kinds value and index.

  bool accepted() const { return accepted_count == count; }
};

/// What it takes to run the same again.
struct RunInfo {
  std::string suite;                 ///< "check" or "replay".
  std::vector<std::string> command;  ///< The program and its arguments, unquoted.
  /// Options that `replay` needs to judge a finding's case the same way: "--strict".
  std::vector<std::string> judging_options;
  std::string poolcheck_version;
  std::optional<std::uint64_t> seed;
  std::int64_t shard = 0;
  std::int64_t shard_count = 1;
  double seconds = 0;
};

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

  Tally total() const;
  /// Something was judged, and nothing failed beyond the baseline.
  bool passed() const;
};

inline constexpr std::string_view kStoredAnswers = "stored-answer";

}  // namespace poolcheck
