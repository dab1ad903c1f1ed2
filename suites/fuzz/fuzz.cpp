#include "poolcheck/suites/fuzz/fuzz.hpp"

#include <algorithm>
#include <chrono>
#include <utility>

#include "poolcheck/suites/merge.hpp"

namespace poolcheck {
namespace {

using FuzzClock = std::chrono::steady_clock;

constexpr Seconds kStage{1};
constexpr Seconds kCheckpointInterval{10};
/// One case in so many is the rarest of several. The rest keep to the schedule, so that what is
/// common in real models stays common here.
constexpr std::int64_t kSteeredPeriod = 7;
constexpr std::uint64_t kChoices = 4;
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
    const std::int64_t stored = std::ssize(campaign_.corpus.cases);
    runner_.judge(
        {stored, [&](std::int64_t number) { return campaign_.corpus.cases[number + stored]; }},
        -stored, 0);
    std::int64_t left = INT64_MAX;
    if (campaign_.cases)
      left = (*campaign_.cases + options_.shard_count - 1 - options_.shard) / options_.shard_count;
    for (std::int64_t size = batch_size_ * options_.jobs; left > 0 && goes_on();) {
      if (runner_.has_news() || FuzzClock::now() - saved_at_ > kCheckpointInterval) checkpoint();
      size = std::min(size, left);
      left -= size;
      size = run_stage(size);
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

  /// Returns the size that the next stage should have.
  std::int64_t run_stage(std::int64_t size) {
    Coverage seen = runner_.coverage();
    if (campaign_.earlier) seen.merge(campaign_.earlier->coverage);
    const auto case_at = [&](std::int64_t number) {
      return StoredCase{number % kSteeredPeriod == 0
                            ? rarest_choice(campaign_.schedule, number, seen)
                            : campaign_.schedule.at(number),
                        "case " + std::to_string(number)};
    };
    const FuzzClock::time_point before = FuzzClock::now();
    runner_.judge({size, case_at, batch_size_}, next_, next_ + size);
    next_ += size;
    const double growth = std::min(kStage, time_left()) / Seconds(FuzzClock::now() - before);
    return std::max(static_cast<std::int64_t>(static_cast<double>(size) * std::min(growth, 4.0)),
                    batch_size_ * options_.jobs);
  }

  void checkpoint() {
    if (campaign_.on_checkpoint) campaign_.on_checkpoint(result());
    saved_at_ = FuzzClock::now();
  }

  Result result() {
    Result result = runner_.conclude();
    result.run.suite = "fuzz";
    result.run.seed = campaign_.schedule.seed();
    result.run.next_case = next_;
    result.notes.insert(result.notes.end(), campaign_.corpus.notes.begin(),
                        campaign_.corpus.notes.end());
    if (campaign_.earlier) add_result(result, *campaign_.earlier);
    return result;
  }

  const Campaign& campaign_;
  const RunOptions& options_;
  Runner runner_;
  std::int64_t batch_size_;
  std::int64_t next_;
  FuzzClock::time_point start_ = FuzzClock::now();
  FuzzClock::time_point saved_at_;
};

}  // namespace

Result run_fuzz(const Campaign& campaign, const Targets& targets, const RunOptions& options) {
  return Fuzzer(campaign, targets, options).run();
}

}  // namespace poolcheck
