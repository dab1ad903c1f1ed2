#include "poolcheck/suites/runner.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <deque>
#include <future>
#include <map>
#include <mutex>
#include <set>
#include <tuple>

#include "poolcheck/core/version.hpp"
#include "poolcheck/suites/results/near_misses.hpp"
#include "poolcheck/suites/run/investigation.hpp"
#include "poolcheck/suites/run/last_call.hpp"
#include "poolcheck/suites/stored_answer.hpp"

namespace poolcheck {
namespace {

using RunClock = std::chrono::steady_clock;

/// A batch ends here, so that large cases are not held many at a time.
constexpr std::int64_t kMostBatchElements = 1 << 20;

/// Runs `job` on several threads, each with its number, and throws what any of them threw.
void run_jobs(std::int64_t count, const std::function<void(std::size_t)>& job) {
  std::vector<std::future<void>> running;
  running.reserve(count);
  for (std::int64_t started = 0; started < count; ++started)
    running.push_back(std::async(std::launch::async, job, started));
  for (std::future<void>& one : running) one.get();
}

void share_among_jobs(std::size_t tasks, std::int64_t jobs,
                      const std::function<void(std::size_t)>& task) {
  std::atomic<std::size_t> next = 0;
  run_jobs(std::min(jobs, static_cast<std::int64_t>(tasks)), [&](std::size_t /*job*/) {
    for (std::size_t number = next++; number < tasks; number = next++) task(number);
  });
}

/// Shards are runs of consecutive cases, since every Nth case could be of one operator.
std::int64_t shard_start(std::int64_t count, std::int64_t shard, std::int64_t shard_count) {
  return (count / shard_count * shard) + std::min(shard, count % shard_count);
}

/// What may be new comes first, in case the run is interrupted.
void diagnose_all(std::deque<Investigation>& investigations, std::int64_t jobs) {
  std::vector<Investigation*> order;
  order.reserve(investigations.size());
  for (Investigation& investigation : investigations) order.push_back(&investigation);
  std::ranges::stable_sort(order, {}, &Investigation::may_be_known);
  share_among_jobs(order.size(), jobs, [&](std::size_t number) { order[number]->diagnose(); });
}

void presume_the_rest(std::deque<Investigation>& investigations, const Evidence& evidence) {
  std::map<std::string, std::set<std::string>> confirmed;
  for (const auto& [key, group] : evidence.groups) {
    for (const Contribution& contribution : group.contributions)
      confirmed[contribution.finding.target].insert(contribution.finding.id);
  }
  for (Investigation& investigation : investigations) {
    if (investigation.was_cut_short()) investigation.presume(confirmed[investigation.target()]);
  }
}

/// The unfinished contributions that their findings will show, unless one is finished already.
std::vector<std::pair<Investigation*, std::size_t>> worth_finishing(
    std::deque<Investigation>& investigations, const Evidence& evidence, bool is_shard) {
  std::vector<std::pair<Investigation*, std::size_t>> chosen;
  const auto key_of = [](const Contribution& one) {
    return std::tuple(one.finding.target, one.finding.id, one.finding.reasons.empty());
  };
  std::map<std::tuple<std::string, std::string, bool>, std::pair<Investigation*, std::size_t>> best;
  for (Investigation& investigation : investigations) {
    // These are preferred by their shrunk cases, of which merging may drop the shard's best.
    if (is_shard && investigation.is_shrunk()) {
      chosen.emplace_back(&investigation, 0);
      continue;
    }
    const std::vector<Contribution>& all = investigation.group().contributions;
    for (std::size_t number = 0; number < all.size() && investigation.awaits_finishing();
         ++number) {
      auto& [owner, place] = best[key_of(all[number])];
      if (owner == nullptr ||
          all[number].preference < owner->group().contributions[place].preference)
        std::tie(owner, place) = std::pair(&investigation, number);
    }
  }
  for (const auto& [key, group] : evidence.groups) {
    for (const Contribution& contribution : group.contributions) {
      if (contribution.shrunk.failures > 0) best.erase(key_of(contribution));
    }
  }
  chosen.reserve(chosen.size() + best.size());
  for (const auto& [key, contribution] : best) chosen.push_back(contribution);
  return chosen;
}

}  // namespace

class Runner::State {
 public:
  State(const Targets& targets, const RunOptions& options)
      : targets_(targets), options_(options), total_(targets, options.policy.baseline) {
    for (const auto& target : targets) patience_.emplace_back(*target, options.policy);
  }

  void judge(const CaseSource& source, std::int64_t first, std::int64_t end) {
    const std::int64_t jobs = std::min(options_.jobs, ((end - first) / source.batch_size) + 1);
    while (std::ssize(workers_) < jobs) {
      std::deque<Worker>& workers = workers_.emplace_back();
      for (const auto& target : targets_) workers.emplace_back(*target, options_.timeout);
    }
    planned_ += end - first;
    std::atomic<std::int64_t> next = first;
    run_jobs(jobs, [&](std::size_t job) {
      Ledger ledger(targets_, options_.policy.baseline);
      for (std::int64_t from = 0;
           !is_interrupted() && (from = next.fetch_add(source.batch_size)) < end;)
        judge_some(source, from, std::min(from + source.batch_size, end), workers_[job], ledger);
      const std::scoped_lock lock(mutex_);
      total_.merge(std::move(ledger));
    });
  }

  Result conclude() {
    investigate();
    Result result = total_.counts();
    draw_conclusions(total_.evidence(), result);
    note_near_misses(options_.policy.baseline, result);
    // A failure that was not diagnosed may have been accepted for what it only seems to be.
    if (std::ranges::count(result.notes, kCutShortNote) > 0) result.run.is_incomplete = true;
    result.run.poolcheck_version = version();
    result.run.cpu = this_cpu();
    result.run.shard = options_.shard;
    result.run.shard_count = options_.shard_count;
    result.run.seconds = Seconds(RunClock::now() - start_).count();
    return result;
  }

  Ledger& total() { return total_; }
  bool has_given_up() { return std::ranges::all_of(patience_, &Patience::is_spent); }
  bool is_interrupted() const { return options_.interrupted != nullptr && *options_.interrupted; }

 private:
  void judge_some(const CaseSource& source, std::int64_t first, std::int64_t end,
                  std::deque<Worker>& workers, Ledger& ledger) {
    for (std::int64_t number = first; number < end && !is_interrupted();) {
      std::deque<NumberedCase> batch;
      std::vector<std::deque<NumberedCase*>> waiting(targets_.size());
      for (std::int64_t elements = 0; number < end && elements < kMostBatchElements; ++number) {
        NumberedCase& item =
            batch.emplace_back(number, source.at(number), options_.policy.accumulation);
        elements += item.stored.value.input.size();
        // As much as possible is done now, while the case is in the cache.
        ledger.add_case(item);
        for (std::size_t target = 0; target < targets_.size(); ++target) {
          if (is_for(item, target, ledger)) waiting[target].push_back(&item);
        }
        if (item.expectation.too_large()) continue;
        if (auto verdict =
                judge_stored_answer(item.expectation, item.stored, options_.policy.readings)) {
          if (!verdict->faults.empty()) ++failed_;
          ledger.add_stored_verdict(item, std::move(*verdict));
        }
      }
      for (std::size_t target = 0; target < targets_.size(); ++target)
        run_batch(waiting[target], target, workers[target], ledger);
      const std::scoped_lock lock(mutex_);
      done_ += std::ssize(batch);
      if (options_.on_progress) options_.on_progress(done_, planned_, failed_);
    }
  }

  /// Whether the target is to get the case. If not, the ledger is told why.
  bool is_for(NumberedCase& item, std::size_t target, Ledger& ledger) {
    if (const auto& why = item.expectation.too_large()) {
      ledger.add_not_run(item, target, fmt::format("{} was not run: {}.", item.stored.place, *why));
      return false;
    }
    const bool is_declared = targets_[target]->capabilities().includes(item.expectation);
    if (!is_declared) ledger.add_undeclared(item, target);
    return is_declared;
  }

  void run_batch(std::deque<NumberedCase*>& waiting, std::size_t target, Worker& worker,
                 Ledger& ledger) {
    RestartMeter restarts;
    const auto take = [&](std::size_t /*position*/, const Outcome& outcome) {
      if (is_interrupted() && std::holds_alternative<Breakdown>(outcome)) return false;
      NumberedCase& item = *waiting.front();
      waiting.pop_front();
      const Seconds lost = restarts.lost_to(outcome);
      if (options_.on_outcome) options_.on_outcome(*targets_[target], outcome);
      Verdict verdict =
          reach_verdict(item.expectation, outcome, *targets_[target], options_.policy);
      const bool broke_down = std::holds_alternative<Breakdown>(outcome);
      if (broke_down) patience_[target].count(item.stored.value, verdict);
      if (lost > Seconds(0) && !verdict.timed_out()) patience_[target].charge_restart(lost);
      if (verdict.judgement.failure && verdict.cover == nullptr) ++failed_;
      ledger.add_verdict(item, target, outcome, std::move(verdict));
      restarts.start();
      return !broke_down && !is_interrupted();
    };
    while (!waiting.empty()) {
      std::erase_if(waiting, [&](NumberedCase* item) { return skips(*item, target, ledger); });
      std::vector<const Case*> cases;
      cases.reserve(waiting.size());
      for (const NumberedCase* item : waiting) cases.push_back(&item->stored.value);
      try {
        if (!cases.empty()) worker.run(cases, take);
      } catch (const std::exception&) {
        // The signal may have reached the target's processes too.
        if (!is_interrupted()) throw;
      }
    }
  }

  bool skips(NumberedCase& item, std::size_t target, Ledger& ledger) {
    std::optional<std::string> why = is_interrupted()
                                         ? "The run was interrupted."
                                         : patience_[target].reason_to_skip(item.expectation);
    if (why) ledger.add_not_run(item, target, std::move(*why));
    return why.has_value();
  }

  void investigate() {
    std::deque<Laboratory> laboratories;
    for (std::size_t target = 0; target < targets_.size(); ++target)
      laboratories.emplace_back(*targets_[target], options_.policy, patience_[target],
                                options_.timeout);
    std::deque<Investigation> investigations;
    for (auto& [key, example] : std::exchange(total_.examples(), {})) {
      const std::size_t number =
          std::ranges::find(targets_, example.target, &Target::name) - targets_.begin();
      const bool is_stored = number == targets_.size();
      investigations.emplace_back(total_.evidence().groups.at(key), std::move(example),
                                  is_stored ? nullptr : &laboratories[number], options_.policy);
    }
    const LastCall last_call(options_.interrupted,
                             [&] { std::ranges::for_each(patience_, &Patience::cut_short); });
    diagnose_all(investigations, options_.jobs);
    presume_the_rest(investigations, total_.evidence());
    const auto chosen =
        worth_finishing(investigations, total_.evidence(), options_.shard_count > 1);
    share_among_jobs(chosen.size(), options_.jobs, [&](std::size_t number) {
      chosen[number].first->finish(chosen[number].second);
    });
    if (std::ranges::any_of(investigations, &Investigation::was_cut_short))
      total_.add_note(std::string(kCutShortNote));
    const int edition = options_.policy.baseline.edition();
    if (edition < kNewestEdition &&
        std::ranges::any_of(investigations, &Investigation::is_shrunk)) {
      total_.add_note(fmt::format(
          R"(The baseline keeps diagnosis to catalogue {}. For more causes, set "catalogue": {} in it and update it.)",
          edition, kNewestEdition));
    }
    for (Patience& patience : patience_) {
      if (const auto why = patience.reason_not_to_probe())
        total_.add_note(*why + ", so some findings are not confirmed or shrunk.");
    }
  }

  const Targets& targets_;
  const RunOptions& options_;
  RunClock::time_point start_ = RunClock::now();
  std::deque<Patience> patience_;
  std::deque<std::deque<Worker>> workers_;  ///< By job, then by target.
  std::atomic<std::int64_t> failed_ = 0;
  std::int64_t planned_ = 0;

  std::mutex mutex_;  ///< Guards the rest while jobs run.
  std::int64_t done_ = 0;
  Ledger total_;
};

Runner::Runner(const Targets& targets, const RunOptions& options)
    : state_(std::make_unique<State>(targets, options)) {}

Runner::~Runner() = default;

void Runner::judge(const CaseSource& source, std::int64_t first, std::int64_t end) {
  state_->judge(source, first, end);
}

bool Runner::has_news() const { return !state_->total().examples().empty(); }
bool Runner::has_given_up() const { return state_->has_given_up(); }
const Coverage& Runner::coverage() const { return state_->total().coverage(); }
const Evidence& Runner::evidence() const { return state_->total().evidence(); }
Result Runner::conclude() { return state_->conclude(); }

std::int64_t gate_cases_of(const Targets& targets) {
  std::int64_t least = INT64_MAX;
  for (const auto& target : targets) least = std::min(least, target->gate_cases());
  return least;
}

std::int64_t batch_size_for(const Targets& targets) {
  return std::clamp<std::int64_t>(gate_cases_of(targets) / 500, 4, 128);
}

Result run_cases(const CaseSource& source, const Targets& targets, const RunOptions& options) {
  Runner runner(targets, options);
  const std::int64_t first = shard_start(source.count, options.shard, options.shard_count);
  const std::int64_t end = shard_start(source.count, options.shard + 1, options.shard_count);
  runner.judge(source, first, end);
  const bool was_interrupted = options.interrupted != nullptr && *options.interrupted;
  Result result = runner.conclude();
  if (was_interrupted) {
    result.run.is_incomplete = true;
    result.notes.insert(
        result.notes.begin(),
        fmt::format("It stopped within the first {} of {} cases.", result.cases, end - first));
  }
  if (options.shard_count > 1) result.evidence = runner.evidence();
  return result;
}

}  // namespace poolcheck
