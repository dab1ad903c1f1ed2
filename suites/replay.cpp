#include "poolcheck/suites/replay.hpp"

#include <fmt/format.h>

#include <utility>

#include "poolcheck/core/input_error.hpp"
#include "poolcheck/formats/case_files.hpp"
#include "poolcheck/reference/opsets.hpp"

namespace poolcheck {
namespace {

constexpr std::size_t kMostInvalidNotes = 10;

void check_stored(const Case& question) {
  operator_of(question.opset, question.op);
  const auto* outputs = question.expected ? std::get_if<Outputs>(&*question.expected) : nullptr;
  if (outputs != nullptr && outputs->indices && !question.indices) {
    throw InputError(
        R"(expected has indices, but the case does not ask for them with "indices": true)");
  }
}

/// An invalid case passes, so one that is invalid by a slip of the pen would otherwise go unseen.
void note_invalid_cases(Replay& replay) {
  std::size_t count = 0;
  for (const StoredCase& stored : replay.cases) {
    const std::optional<Violation> violation =
        stored.value.expected ? std::nullopt : lower(stored.value).violation;
    if (violation && ++count <= kMostInvalidNotes) {
      replay.notes.push_back(
          fmt::format("{} is invalid, so it tests no values: {}", stored.place, violation->why));
    }
  }
  if (count > kMostInvalidNotes)
    replay.notes.push_back(fmt::format("So are {} more.", count - kMostInvalidNotes));
}

}  // namespace

Replay load_replay(const std::vector<std::filesystem::path>& paths, const Selection& selection,
                   std::optional<std::int64_t> most) {
  selection.check();
  StoredCases found = read_cases(paths);
  Replay replay;
  for (StoredCase& stored : found.cases) {
    at_place(stored.place, [&] { check_stored(stored.value); });
    const bool has_room = !most || std::ssize(replay.cases) < *most;
    if (has_room && selection.includes(stored.value)) replay.cases.push_back(std::move(stored));
  }
  note_invalid_cases(replay);
  if (found.cases.empty()) replay.notes.emplace_back("No case was found under the given paths.");
  if (replay.cases.size() < found.cases.size()) {
    replay.notes.push_back(fmt::format("The options select {} of {} stored cases.",
                                       replay.cases.size(), found.cases.size()));
  }
  if (found.models_without_pool > 0) {
    replay.notes.push_back(
        fmt::format("ONNX backend tests passed over for having no pooling node: {}.",
                    found.models_without_pool));
  }
  for (const std::string& skipped : found.skipped)
    replay.notes.push_back("Skipped " + skipped + ".");
  return replay;
}

Result run_replay(const Replay& replay, const Targets& targets, const RunOptions& options) {
  // One at a time, as stored cases can be large.
  const CaseSource source{std::ssize(replay.cases),
                          [&](std::int64_t number) { return replay.cases[number]; }, 1};
  Result result = run_cases(source, targets, options);
  result.run.suite = "replay";
  result.notes.insert(result.notes.begin(), replay.notes.begin(), replay.notes.end());
  return result;
}

}  // namespace poolcheck
