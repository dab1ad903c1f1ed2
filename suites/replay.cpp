#include "poolcheck/suites/replay.hpp"

#include <fmt/format.h>

#include <utility>

#include "poolcheck/core/input_error.hpp"
#include "poolcheck/reference/opsets.hpp"
#include "poolcheck/suites/case_spool.hpp"

namespace poolcheck {
namespace {

constexpr std::int64_t kMostNotesOfAKind = 10;
constexpr std::int64_t kMostBytesInMemory = 8 << 20;

void check_stored(const Case& question) {
  operator_of(question.opset, question.op);
  const auto* outputs = question.expected ? std::get_if<Outputs>(&*question.expected) : nullptr;
  if (outputs != nullptr && outputs->indices && !question.indices) {
    throw InputError(
        R"(expected has indices, but the case does not ask for them with "indices": true)");
  }
}

/// Roughly.
std::int64_t bytes_of(const StoredCase& stored) {
  constexpr std::int64_t kDescription = 1024;
  const Case& question = stored.value;
  const auto* outputs = question.expected ? std::get_if<Outputs>(&*question.expected) : nullptr;
  return kDescription + std::ssize(question.input.bytes()) +
         (outputs == nullptr ? 0 : 2 * std::ssize(outputs->output.bytes()));
}

/// The first few notes of one kind, and the number of the others.
class FewNotes {
 public:
  void add(std::string note) {
    if (++count_ <= kMostNotesOfAKind) first_.push_back(std::move(note));
  }

  void append_to(std::vector<std::string>& notes) const {
    notes.insert(notes.end(), first_.begin(), first_.end());
    if (count_ > kMostNotesOfAKind)
      notes.push_back(fmt::format("So are {} more.", count_ - kMostNotesOfAKind));
  }

 private:
  std::vector<std::string> first_;
  std::int64_t count_ = 0;
};

Replay gather(const std::vector<std::filesystem::path>& paths, const Selection& selection,
              std::optional<std::int64_t> most, std::int64_t room, const TakeBadCase& take_bad) {
  selection.check();
  Replay replay;
  FewNotes bad_notes;
  FewNotes invalid_notes;
  std::int64_t count = 0;
  const auto take = [&](StoredCase stored) {
    check_stored(stored.value);
    ++count;
    if ((most && replay.size() >= *most) || !selection.includes(stored.value)) return;
    // An invalid case passes, so one that is invalid by a slip of the pen would go unseen.
    if (const auto broken = stored.value.expected ? std::nullopt : lower(stored.value).violation) {
      invalid_notes.add(
          fmt::format("{} is invalid, so it tests no values: {}", stored.place, broken->why));
    }
    room -= bytes_of(stored);
    if (room >= 0 || replay.cases.empty()) return replay.cases.push_back(std::move(stored));
    if (!replay.spooled) replay.spooled = std::make_shared<CaseSpool>();
    replay.spooled->add(stored);
  };
  const StoredCases left_out = stream_cases(paths, take, [&](const BadCase& bad) {
    take_bad(bad);
    replay.has_bad_cases = true;
    bad_notes.add("This is unreadable, and was left out: " + bad.message);
  });
  bad_notes.append_to(replay.notes);
  invalid_notes.append_to(replay.notes);
  if (count == 0) replay.notes.emplace_back("No case was found under the given paths.");
  if (replay.size() < count) {
    replay.notes.push_back(
        fmt::format("The options select {} of {} stored cases.", replay.size(), count));
  }
  if (left_out.models_without_pool > 0) {
    replay.notes.push_back(
        fmt::format("ONNX backend tests passed over for having no pooling node: {}.",
                    left_out.models_without_pool));
  }
  for (const std::string& skipped : left_out.skipped)
    replay.notes.push_back("Skipped " + skipped + ".");
  return replay;
}

}  // namespace

std::int64_t Replay::size() const { return std::ssize(cases) + (spooled ? spooled->size() : 0); }

StoredCase Replay::at(std::int64_t number) const {
  return number < std::ssize(cases) ? cases[number] : spooled->at(number - std::ssize(cases));
}

Replay load_replay(const std::vector<std::filesystem::path>& paths, const Selection& selection,
                   std::optional<std::int64_t> most) {
  return gather(paths, selection, most, INT64_MAX, refuse_bad_case);
}

Replay stream_replay(const std::vector<std::filesystem::path>& paths, const Selection& selection,
                     std::optional<std::int64_t> most, const TakeBadCase& take_bad) {
  return gather(paths, selection, most, kMostBytesInMemory, take_bad);
}

Result run_replay(const Replay& replay, const Targets& targets, const RunOptions& options) {
  // One at a time, as stored cases can be large.
  const CaseSource source{replay.size(), [&](std::int64_t number) { return replay.at(number); }, 1};
  Result result = run_cases(source, targets, options);
  if (replay.has_bad_cases) result.run.is_incomplete = true;
  result.run.suite = "replay";
  result.notes.insert(result.notes.begin(), replay.notes.begin(), replay.notes.end());
  return result;
}

}  // namespace poolcheck
