#include "poolcheck/suites/runner.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <deque>
#include <future>
#include <mutex>

#include "poolcheck/core/version.hpp"
#include "poolcheck/suites/findings.hpp"
#include "poolcheck/suites/ledger.hpp"
#include "poolcheck/suites/stored_answer.hpp"
#include "poolcheck/targets/worker.hpp"

namespace poolcheck {
namespace {

/// After this many, a target that keeps hanging gets no more cases.
constexpr int kMostTimeouts = 5;

/// Runs `job` on several threads, and throws what any of them threw.
void run_jobs(std::int64_t count, const std::function<void()>& job) {
  std::vector<std::future<void>> running;
  running.reserve(count);
  for (std::int64_t started = 0; started < count; ++started)
    running.push_back(std::async(std::launch::async, job));
  for (std::future<void>& one : running) one.get();
}

/// Shards are runs of consecutive cases, so each holds every operator whatever their number.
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
        next_(first_),
        timeouts_(targets.size()) {}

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
        run_batch(batch, target, workers[target], ledger);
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

  void run_batch(std::deque<Item>& batch, std::size_t target_number, Worker& worker,
                 Ledger& ledger) {
    const Target& target = *targets_[target_number];
    std::atomic<int>& timeouts = timeouts_[target_number];
    std::vector<const Case*> cases;
    cases.reserve(batch.size());
    for (const Item& item : batch) cases.push_back(&item.numbered.stored.value);
    std::size_t done = 0;
    const auto take = [&](std::size_t position, const Outcome& outcome) {
      Item& item = batch[position];
      Verdict verdict = reach_verdict(item.expectation, outcome, target, options_.policy);
      if (verdict.judgement.failure && verdict.judgement.failure->kind == FailureKind::timeout)
        ++timeouts;
      ledger.add_paths(target.name(), outcome);
      ledger.add_verdict(item.numbered, item.expectation, target.name(), std::move(verdict));
      ++done;
      return timeouts < kMostTimeouts;
    };
    if (timeouts < kMostTimeouts) worker.run(cases, take);
    for (; done < cases.size(); ++done) {
      ledger.add_not_run(
          *cases[done], target.name(),
          fmt::format("{} got no more cases after {} timeouts.", target.name(), kMostTimeouts));
    }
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
  std::vector<std::atomic<int>> timeouts_;

  std::mutex mutex_;  ///< Guards the rest.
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
