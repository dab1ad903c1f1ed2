#include "poolcheck/trials/wrong_trial.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <limits>
#include <set>
#include <string>

#include "poolcheck/formats/case_json.hpp"
#include "poolcheck/suites/gate.hpp"
#include "poolcheck/trials/backend_tests.hpp"
#include "poolcheck/trials/contestant.hpp"
#include "poolcheck/trials/false_conditions.hpp"
#include "poolcheck/trials/hunt.hpp"
#include "poolcheck/trials/right_names.hpp"

namespace poolcheck::trials {
namespace {

constexpr std::int64_t kMissed = std::numeric_limits<std::int64_t>::max();
constexpr std::int64_t kLargestMedianInput = 8;
constexpr const char* kNoCause = "none";

/// What became of one slip.
struct Score {
  std::vector<std::int64_t> cases;  ///< To the first failure, for each seed.
  std::int64_t shrunk = kMissed;    ///< Input elements, of the finding with the most failures.
  std::vector<Finding> findings;
  std::set<std::string> causes;
  bool is_misnamed = false;
  std::optional<bool> backend_catches;

  std::int64_t worst() const { return std::ranges::max(cases); }
  bool is_named() const { return !causes.empty() && !causes.contains(kNoCause); }
};

/// Of an even number, the greater of the middle two.
std::int64_t median_of(std::vector<std::int64_t> values) {
  std::ranges::sort(values);
  return values[values.size() / 2];
}

std::string count_text(std::int64_t count) {
  return count == kMissed ? "missed" : std::to_string(count);
}

/// Runs the real gate, on the first seed that catches the slip.
void diagnose(const Slip& slip, const WrongTrial& trial, Score& score) {
  const auto first = std::ranges::find_if(score.cases, [](auto cases) { return cases != kMissed; });
  if (first == score.cases.end()) return;
  RunOptions options;
  options.jobs = trial.jobs;
  const Result result = run_gate(schedule_for(slip, 1 + (first - score.cases.begin())),
                                 std::max(trial.gate_cases, *first), start_mutant(slip), options);
  if (result.findings.empty()) {
    // Only what the gate reports counts as caught.
    *first = kMissed;
    return;
  }
  score.shrunk =
      std::ranges::max_element(result.findings, {}, &Finding::count)->shrunk.input.size();
  score.findings = result.findings;
  for (const Finding& finding : result.findings) {
    const bool is_wrong = !is_rightly_named(finding, slip);
    score.causes.insert(finding.cause.value_or(kNoCause) + (is_wrong ? " (WRONG)" : ""));
    score.is_misnamed = score.is_misnamed || is_wrong;
  }
}

template <class... Cells>
void print_row(std::ostream& out, const Cells&... cells) {
  out << fmt::format("{:<32}{:<10}{:<12}{:>7}{:>7}{:>7}{:>9}  {:<8}{}\n", cells...) << std::flush;
}

void print_score(std::ostream& out, const Slip& slip, const Score& score) {
  const char* backend = "-";
  if (score.backend_catches) backend = *score.backend_catches ? "caught" : "missed";
  print_row(out, slip.name, name(slip.kind), slip.opset, count_text(median_of(score.cases)),
            count_text(score.worst()), count_text(score.shrunk), score.findings.size(), backend,
            fmt::format("{}", fmt::join(score.causes, ", ")));
}

void print_findings(std::ostream& out, const Score& score) {
  constexpr std::size_t kLongestCase = 300;
  for (const Finding& finding : score.findings) {
    out << fmt::format(
        "  {} {} {} {} in {}, {} times; {}\n    {}\n", finding.id, finding.cause.value_or(kNoCause),
        name(finding.kind), finding.rule.id, fmt::join(finding.ops, " "), finding.count,
        fmt::join(finding.conditions, ", "), to_text(finding.shrunk).substr(0, kLongestCase));
  }
}

void print_false_conditions(std::ostream& out, const WrongTrial& trial,
                            const std::vector<Score>& scores) {
  std::vector<Claim> claims;
  for (std::size_t number = 0; number < scores.size(); ++number) {
    for (const Finding& finding : scores[number].findings) {
      for (const std::string& condition : finding.conditions)
        claims.push_back({&trial.slips[number], &finding, condition});
    }
  }
  const std::vector<Claim> refuted = false_conditions(claims, trial.seeds + 1, trial.fresh_cases);
  out << fmt::format("Conditions that {} fresh cases refute: {} of {}\n", trial.fresh_cases,
                     refuted.size(), claims.size());
  for (const Claim& claim : refuted)
    out << fmt::format("  {} {}: {}\n", claim.slip->name, claim.finding->id, claim.condition);
}

bool print_totals(std::ostream& out, const WrongTrial& trial, const std::vector<Score>& scores,
                  const std::optional<BackendTests>& backend) {
  const auto count = [&](auto holds) { return std::ranges::count_if(scores, holds); };
  std::vector<std::int64_t> sizes(scores.size());
  std::ranges::transform(scores, sizes.begin(), &Score::shrunk);
  const auto caught = count([](const Score& score) { return score.worst() != kMissed; });
  out << fmt::format(
             "\nCaught within {} cases on each of {} seeds: {} of {} ({} are kernel slips)\n",
             trial.cases, trial.seeds, caught, scores.size(),
             std::ranges::count(trial.slips, SlipKind::kernel, &Slip::kind))
      << fmt::format("Median elements of a shrunk input: {} (the limit is {})\n",
                     count_text(median_of(sizes)), kLargestMedianInput)
      << fmt::format("Given a wrong name: {}\n", count(&Score::is_misnamed))
      << fmt::format("Every finding has a cause: {} of {}\n", count(&Score::is_named),
                     scores.size())
      << fmt::format("Exactly one finding: {} of {}\n",
                     count([](const Score& score) { return score.findings.size() == 1; }),
                     scores.size());
  if (trial.fresh_cases > 0) print_false_conditions(out, trial, scores);
  if (backend) {
    out << fmt::format(
        "Caught by ONNX's {} backend tests of pools: {} of the {} onnx slips\n", backend->size(),
        count([](const Score& score) { return score.backend_catches.value_or(false); }),
        count([](const Score& score) { return score.backend_catches.has_value(); }));
  }
  return caught == std::ssize(scores) && count(&Score::is_misnamed) == 0 &&
         median_of(sizes) <= kLargestMedianInput;
}

}  // namespace

bool run_wrong_trial(const WrongTrial& trial, std::ostream& out) {
  std::optional<BackendTests> backend;
  if (trial.backend_tests) backend.emplace(*trial.backend_tests);

  std::vector<Score> scores(trial.slips.size());
  const auto catches = hunt(trial.slips, trial.seeds, trial.cases, trial.jobs);
  print_row(out, "slip", "kind", "opset", "median", "worst", "shrunk", "findings", "backend",
            "causes");
  for (std::size_t number = 0; number < scores.size(); ++number) {
    const Slip& slip = trial.slips[number];
    for (const Catch& one : catches[number]) scores[number].cases.push_back(one.value_or(kMissed));
    diagnose(slip, trial, scores[number]);
    if (backend) scores[number].backend_catches = backend->catches(slip);
    print_score(out, slip, scores[number]);
    if (trial.lists_findings) print_findings(out, scores[number]);
  }
  return print_totals(out, trial, scores, backend);
}

}  // namespace poolcheck::trials
