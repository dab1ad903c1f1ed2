#include "poolcheck/suites/fuzz/fuzz.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <string_view>
#include <utility>

#include "poolcheck/suites/merge.hpp"

namespace poolcheck {
namespace {

using FuzzClock = std::chrono::steady_clock;

constexpr Seconds kStage{1};
constexpr FuzzClock::duration kCheckpointInterval = std::chrono::seconds(10);
/// One case in so many is the rarest of several. The rest keep to the schedule, so that what is
/// common in real models stays common here.
constexpr std::int64_t kSteeredPeriod = 7;
constexpr std::uint64_t kChoices = 4;
/// Steering goes by the coverage at fixed case numbers, so that no case depends on timing. They are
/// at least so far apart, and further as the counts settle.
constexpr std::int64_t kShortestEpoch = 128;
/// Saving takes no more than one part in so many of the time, however large the findings.
constexpr int kSavingShare = 20;
constexpr std::string_view kUnfinishedNote =
    "The run was still going when this was written. If it was killed, --resume continues it.";
constexpr std::string_view kBadCorpusNote = "Left out of the corpus, as unreadable: ";
constexpr std::int64_t kMostBadCorpusNotes = 10;
/// Shards of one seed take their cases from ranges this far apart.
constexpr std::int64_t kShardSpacing = std::int64_t{1} << 40;

Case rarest_choice(const Schedule& schedule, std::int64_t number, const Coverage& seen) {
  constexpr std::int64_t kLargestSteered = 1 << 14;
  Case best;
  std::int64_t fewest = INT64_MAX;
  for (std::uint64_t attempt = 0; attempt < kChoices; ++attempt) {
    Case choice = schedule.at(number, attempt);
    Expectation expectation(choice);
    if (attempt == 0 && (expectation.lowering().violation || choice.input.size() > kLargestSteered))
      return choice;
    const std::int64_t count = seen.rarest_pair(choice, situations_of(expectation));
    if (attempt > 0 && count >= fewest) continue;
    fewest = count;
    best = std::move(choice);
  }
  return best;
}

/// The run may have been killed, or left cases undiagnosed, or had a damaged corpus. Those cases
/// and the corpus have now been run again.
Result without_what_resuming_mends(Result earlier) {
  const auto is_mended = [](const std::string& note) {
    return note == kUnfinishedNote || note == kCutShortNote || note.starts_with(kBadCorpusNote);
  };
  if (std::erase_if(earlier.notes, is_mended) > 0) earlier.run.is_incomplete = false;
  return earlier;
}

class Fuzzer {
 public:
  Fuzzer(const Campaign& campaign, const Targets& targets, const RunOptions& options)
      : campaign_(campaign),
        options_(options),
        runner_(targets, options),
        batch_size_(batch_size_for(targets)),
        next_(campaign.earlier ? campaign.earlier->run.next_case : options.shard * kShardSpacing) {}

  Result run() {
    // Numbered before any generated case.
    const std::int64_t stored = campaign_.corpus.size();
    runner_.judge(
        {stored, [&](std::int64_t number) { return campaign_.corpus.at(number + stored); }},
        -stored, 0);
    std::int64_t left = INT64_MAX;
    if (campaign_.cases)
      left = (*campaign_.cases + options_.shard_count - 1 - options_.shard) / options_.shard_count;
    for (std::int64_t size = batch_size_ * options_.jobs; left > 0 && goes_on();) {
      if (runner_.has_news() || FuzzClock::now() >= save_at_) checkpoint();
      if (next_ >= epoch_end_) start_epoch();
      const std::int64_t count = std::min({size, left, epoch_end_ - next_});
      left -= count;
      const double per_second = run_stage(count);
      const double wanted = per_second * std::min(kStage, time_left()).count();
      size = std::max(static_cast<std::int64_t>(std::min(wanted, 4 * static_cast<double>(size))),
                      batch_size_ * options_.jobs);
    }
    return result();
  }

 private:
  Seconds time_left() const {
    return campaign_.time.value_or(Seconds::max()) - (FuzzClock::now() - start_);
  }

  bool goes_on() const {
    const bool is_interrupted = options_.interrupted != nullptr && *options_.interrupted;
    return !is_interrupted && time_left() > Seconds(0) && !runner_.has_given_up();
  }

  void start_epoch() {
    seen_ = runner_.coverage();
    if (campaign_.earlier) seen_.merge(campaign_.earlier->coverage);
    epoch_end_ = next_ + std::max(kShortestEpoch, next_ % kShardSpacing / 4);
  }

  /// Returns the cases per second.
  double run_stage(std::int64_t size) {
    const auto case_at = [&](std::int64_t number) {
      return StoredCase{number % kSteeredPeriod == 0
                            ? rarest_choice(campaign_.schedule, number, seen_)
                            : campaign_.schedule.at(number),
                        "case " + std::to_string(number)};
    };
    const FuzzClock::time_point before = FuzzClock::now();
    runner_.judge({size, case_at, batch_size_}, next_, next_ + size);
    next_ += size;
    return static_cast<double>(size) / Seconds(FuzzClock::now() - before).count();
  }

  void checkpoint() {
    Result so_far = result();
    so_far.run.is_incomplete = true;
    so_far.notes.emplace(so_far.notes.begin(), kUnfinishedNote);
    const FuzzClock::time_point before = FuzzClock::now();
    if (campaign_.on_checkpoint) campaign_.on_checkpoint(std::move(so_far));
    const FuzzClock::time_point now = FuzzClock::now();
    save_at_ = now + std::max(kCheckpointInterval, (now - before) * kSavingShare);
  }

  Result result() {
    Result result = runner_.conclude();
    result.run.suite = "fuzz";
    result.run.seed = campaign_.schedule.seed();
    if (std::ranges::count(result.notes, kCutShortNote) == 0) undiagnosed_ = next_;
    result.run.next_case = undiagnosed_;
    result.notes.insert(result.notes.end(), campaign_.corpus.notes.begin(),
                        campaign_.corpus.notes.end());
    if (campaign_.earlier) add_result(result, without_what_resuming_mends(*campaign_.earlier));
    if (campaign_.corpus.has_bad_cases) result.run.is_incomplete = true;
    return result;
  }

  const Campaign& campaign_;
  const RunOptions& options_;
  Runner runner_;
  std::int64_t batch_size_;
  std::int64_t next_;
  std::int64_t undiagnosed_ = next_;  ///< The first case that a resumed run must not skip.
  std::int64_t epoch_end_ = 0;
  Coverage seen_;
  FuzzClock::time_point start_ = FuzzClock::now();
  FuzzClock::time_point save_at_;
};

}  // namespace

Replay load_corpus(const std::filesystem::path& folder, const Selection& selection,
                   const TakeBadCase& take_bad) {
  std::vector<std::string> notes;
  std::int64_t bad_cases = 0;
  Replay corpus = stream_replay({folder}, selection, {}, [&](const BadCase& bad) {
    take_bad(bad);
    if (++bad_cases <= kMostBadCorpusNotes)
      notes.push_back(fmt::format("{}{}", kBadCorpusNote, bad.message));
  });
  if (bad_cases > kMostBadCorpusNotes)
    notes.push_back(fmt::format("{}{} more.", kBadCorpusNote, bad_cases - kMostBadCorpusNotes));
  if (corpus.size() > 0)
    notes.push_back(fmt::format("Cases replayed from the corpus: {}.", corpus.size()));
  // In place of a replay's notes, as its invalid cases are there on purpose.
  corpus.notes = std::move(notes);
  return corpus;
}

Result run_fuzz(const Campaign& campaign, const Targets& targets, const RunOptions& options) {
  return Fuzzer(campaign, targets, options).run();
}

}  // namespace poolcheck
