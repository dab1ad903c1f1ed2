#include "poolcheck/suites/sweep/sweep.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <string>
#include <vector>

namespace poolcheck {
namespace {

/// "onnx MaxPool 1/8, LpPool 22; torch max_pool1d"
std::string operators_text(const std::vector<Subject>& subjects) {
  std::string text;
  const Subject* last = nullptr;
  for (const Subject& subject : subjects) {
    const bool is_new_family = last == nullptr || last->opset.family != subject.opset.family;
    if (is_new_family) text += (last == nullptr ? "" : "; ") + subject.opset.family + " ";
    const bool is_new_op = is_new_family || last->version->op != subject.version->op;
    if (is_new_op) text += (is_new_family ? "" : ", ") + subject.version->op;
    if (subject.opset.version != 0)
      text += (is_new_op ? " " : "/") + std::to_string(subject.opset.version);
    last = &subject;
  }
  return text;
}

std::vector<std::string> coverage_notes(const Sweep& sweep) {
  const SweepCensus& census = sweep.census();
  const std::string modes =
      census.modes.empty() ? ""
                           : fmt::format(", in each mode of {}", fmt::join(census.modes, ", "));
  const std::string rotated = census.rotated.empty() ? ""
                                                     : fmt::format(", as do the values of {}",
                                                                   fmt::join(census.rotated, ", "));
  std::vector<std::string> notes{
      fmt::format("The box is {}, on each axis position{}. Element types take turns{}.",
                  to_string(sweep.request().box), modes, rotated),
      fmt::format("The operators are {}.", operators_text(census.subjects))};
  if (sweep.valid_cases() == census.valid) {
    notes.push_back(fmt::format("The sweep has all {} valid cases of the box.", census.valid));
  } else {
    notes.push_back(
        fmt::format("The sweep is not exhaustive: --cases cut it to {} of the {} valid cases of "
                    "the box, spread evenly.",
                    sweep.valid_cases(), census.valid));
  }
  if (census.invalid > 0) {
    notes.push_back(fmt::format("The opsets call {} more invalid, and the sweep has {} of those.",
                                census.invalid, sweep.invalid_cases()));
  }
  if (census.undeclared > 0) {
    notes.push_back(fmt::format("{} more are outside the declared capabilities, and are left out.",
                                census.undeclared));
  }
  if (census.has_repeats) {
    notes.emplace_back(
        "Declarations that differ on an operator are each swept, and counted, on their own.");
  }
  return notes;
}

}  // namespace

Result run_sweep(const Sweep& sweep, const Targets& targets, const RunOptions& options) {
  constexpr std::int64_t kBatchSize = 128;
  const auto case_at = [&](std::int64_t number) {
    return StoredCase{sweep.at(number), "case " + std::to_string(number)};
  };
  Result result = run_cases({sweep.size(), case_at, kBatchSize}, targets, options);
  result.run.suite = "sweep";
  result.run.seed = sweep.request().seed;
  const std::vector<std::string> notes = coverage_notes(sweep);
  result.notes.insert(result.notes.begin(), notes.begin(), notes.end());
  return result;
}

}  // namespace poolcheck
