#include "poolcheck/suites/runner.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <deque>
#include <future>
#include <map>
#include <mutex>

#include "poolcheck/core/spelling.hpp"
#include "poolcheck/core/version.hpp"
#include "poolcheck/suites/findings.hpp"
#include "poolcheck/suites/ledger.hpp"
#include "poolcheck/suites/stored_answer.hpp"
#include "poolcheck/targets/worker.hpp"

namespace poolcheck {
namespace {

/// After this many that one baseline entry covers, or that none does, a target gets no more such
/// cases.
constexpr int kMostTimeouts = 5;

/// Runs `job` on several threads, and throws what any of them threw.
void run_jobs(std::int64_t count, const std::function<void()>& job) {
  std::vector<std::future<void>> running;
  running.reserve(count);
  for (std::int64_t started = 0; started < count; ++started)
    running.push_back(std::async(std::launch::async, job));
  for (std::future<void>& one : running) one.get();
}

/// Shards are runs of consecutive cases, since every Nth case could be of one operator.
std::int64_t shard_start(std::int64_t count, std::int64_t shard, std::int64_t shard_count) {
  return (count / shard_count * shard) + std::min(shard, count % shard_count);
}

class Run {
 public:
  Run(const CaseSource& source, const Targets& targets, const RunOptions& options)
      : source_(source),
        targets_(targets),
        options_(options),
        first_(shard_start(source.count, options.shard, options.shard_count)),
        end_(shard_start(source.count, options.shard + 1, options.shard_count)),
        next_(first_) {}

  Ledger judge_all() {
    run_jobs(std::min(options_.jobs, ((end_ - first_) / source_.batch_size) + 1),
             [&] { run_job(); });
    return std::move(total_);
  }

 private:
  /// A case and its expectation, which refers to it.
  struct Item {
    Item(NumberedCase from, Accumulation accumulation)
        : numbered(std::move(from)), expectation(numbered.stored.value, accumulation) {}

    NumberedCase numbered;
    Expectation expectation;
  };

  void run_job() {
    std::deque<Worker> workers;
    for (const auto& target : targets_) workers.emplace_back(*target, options_.timeout);
    Ledger ledger;
    for (std::int64_t first = 0; (first = next_.fetch_add(source_.batch_size)) < end_;) {
      const std::int64_t end = std::min(first + source_.batch_size, end_);
      const std::int64_t failed_before = ledger.failed();
      std::deque<Item> batch;
      for (std::int64_t number = first; number < end; ++number) add_to_batch(batch, number, ledger);
      for (std::size_t target = 0; target < targets_.size(); ++target)
        run_batch(batch, *targets_[target], workers[target], ledger);
      report_progress(end - first, ledger.failed() - failed_before);
    }
    const std::scoped_lock lock(mutex_);
    total_.merge(std::move(ledger));
  }

  void add_to_batch(std::deque<Item>& batch, std::int64_t number, Ledger& ledger) const {
    Item& item =
        batch.emplace_back(NumberedCase{number, source_.at(number)}, options_.policy.accumulation);
    const StoredCase& stored = item.numbered.stored;
    ledger.add_case(item.expectation);
    if (const auto& why = item.expectation.too_large()) {
      for (const auto& target : targets_) {
        ledger.add_not_run(stored.value, target->name(),
                           fmt::format("{} was not run: {}.", stored.place, *why));
      }
      batch.pop_back();
    } else if (auto verdict =
                   judge_stored_answer(item.expectation, stored, options_.policy.readings)) {
      ledger.add_stored_verdict(item.numbered, std::move(*verdict));
    }
  }

  void run_batch(std::deque<Item>& batch, const Target& target, Worker& worker, Ledger& ledger) {
    std::deque<Item*> waiting;
    for (Item& item : batch) waiting.push_back(&item);
    const auto take = [&](std::size_t /*position*/, const Outcome& outcome) {
      Item& item = *waiting.front();
      waiting.pop_front();
      Verdict verdict = reach_verdict(item.expectation, outcome, target, options_.policy);
      const bool timed_out = verdict.timed_out();
      if (timed_out) count_timeout(target, verdict.cover);
      ledger.add_paths(target.name(), outcome);
      ledger.add_verdict(item.numbered, item.expectation, target.name(), std::move(verdict));
      return !timed_out;
    };
    while (!waiting.empty()) {
      std::erase_if(waiting, [&](Item* item) { return skips(*item, target, ledger); });
      std::vector<const Case*> cases;
      cases.reserve(waiting.size());
      for (const Item* item : waiting) cases.push_back(&item->numbered.stored.value);
      worker.run(cases, take);
    }
  }

  void count_timeout(const Target& target, const BaselineEntry* cover) {
    const std::scoped_lock lock(mutex_);
    if (++timeouts_[{&target, cover}] >= kMostTimeouts) is_skipping_ = true;
  }

  /// An accepted hang must not switch the gate off for the cases that its entry does not describe.
  bool skips(Item& item, const Target& target, Ledger& ledger) {
    if (!is_skipping_) return false;
    const BaselineEntry* cover =
        reach_verdict(item.expectation, Breakdown{Breakdown::Kind::timeout}, target,
                      options_.policy)
            .cover;
    const std::scoped_lock lock(mutex_);
    if (timeouts_[{&target, cover}] < kMostTimeouts) return false;
    ledger.add_not_run(
        item.numbered.stored.value, target.name(),
        fmt::format(
            "After {} timeouts, {} got no more cases{}.", kMostTimeouts, target.name(),
            cover == nullptr ? "" : " under the baseline entry " + in_quotes(cover->reason)));
    return true;
  }

  void report_progress(std::int64_t done, std::int64_t failed) {
    const std::scoped_lock lock(mutex_);
    done_ += done;
    failed_ += failed;
    if (options_.on_progress) options_.on_progress(done_, end_ - first_, failed_);
  }

  const CaseSource& source_;
  const Targets& targets_;
  const RunOptions& options_;
  std::int64_t first_;
  std::int64_t end_;
  std::atomic<std::int64_t> next_;
  std::atomic<bool> is_skipping_ = false;

  std::mutex mutex_;  ///< Guards the rest.
  std::map<std::pair<const Target*, const BaselineEntry*>, int> timeouts_;
  std::int64_t done_ = 0;
  std::int64_t failed_ = 0;
  Ledger total_;
};

void shrink_all(std::vector<FailureGroup>& groups, const Targets& targets,
                const RunOptions& options) {
  std::atomic<std::size_t> next = 0;
  run_jobs(std::min<std::int64_t>(options.jobs, std::ssize(groups)), [&] {
    for (std::size_t number = next++; number < groups.size(); number = next++) {
      const auto target = std::ranges::find(targets, groups[number].target, &Target::name);
      // A stored answer has no target to ask again.
      if (target != targets.end())
        confirm_and_shrink(groups[number], **target, options.policy, options.timeout);
    }
  });
}

}  // namespace

Result run_cases(const CaseSource& source, const Targets& targets, const RunOptions& options) {
  const auto start = std::chrono::steady_clock::now();
  Ledger ledger = Run(source, targets, options).judge_all();
  std::vector<FailureGroup> groups = ledger.take_failures();
  shrink_all(groups, targets, options);

  Result result = ledger.counts(targets);
  result.findings = to_findings(std::move(groups), options.policy);
  result.run.poolcheck_version = version();
  result.run.shard = options.shard;
  result.run.shard_count = options.shard_count;
  result.run.seconds = Seconds(std::chrono::steady_clock::now() - start).count();
  return result;
}

}  // namespace poolcheck
