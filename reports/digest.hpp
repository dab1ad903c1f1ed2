#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "poolcheck/suites/result.hpp"

// The selections and sentences that the reports share, so that they agree. Users' text in what
// these return is still raw.
namespace poolcheck::reports {

struct Verdict {
  std::string_view key;
  std::string_view label;
  std::int64_t Tally::* count;
};

inline constexpr std::array<Verdict, 5> kVerdicts{
    {{"passed", "passed", &Tally::passed},
     {"failed", "failed", &Tally::failed},
     {"accepted", "accepted", &Tally::accepted},
     {"unsupported", "unsupported", &Tally::unsupported},
     {"not_run", "not run", &Tally::not_run}}};

/// Points into a Result.
using Findings = std::vector<const Finding*>;

/// Those with a failure beyond the baseline, and the others. Both are ordered by the opset and
/// operator of the shrunk case.
Findings new_findings(const Result& result);
Findings accepted_findings(const Result& result);

/// Those behind the failed and the accepted verdicts of `cell`.
Findings findings_of(const Result& result, const Cell& cell);

/// Every target that has a cell: those of `result.targets` in their order, then any other.
std::vector<std::string> target_names(const Result& result);

/// Why the run passed or failed: "3 new findings", "2 hazards".
std::string headline(const Result& result);

/// "100,000 cases (4,812 invalid) in 12 s, seed 1"
std::string run_text(const Result& result);

/// "120 passed, 3 failed"
std::string tally_text(const Tally& tally);

/// "onnx:19 MaxPool"
std::string group_name(const Finding& finding);

/// "wrong shape"
std::string_view symptom(FailureKind kind);

/// "12 failures, 3 of them accepted"
std::string count_text(const Finding& finding);

/// "pads a maximum with zeros (zero-padding); only with padding", or "none known; fails only ..."
std::string cause_text(const Finding& finding);

/// The notes of the run, then one for each stale baseline entry.
std::vector<std::string> all_notes(const Result& result);

std::vector<Reach> reach_of(const Result& result);

/// "Reached, over 2 operator versions: 140 of 150 situations, and ..." Empty if there are none.
std::string reach_text(const std::vector<Reach>& reaches);

/// "onnx:19, onnx:22"
std::string opsets_text(const Finding& finding);

}  // namespace poolcheck::reports
