#include "poolcheck/suites/run/patience.hpp"

#include <fmt/format.h>

#include "poolcheck/core/spelling.hpp"

namespace poolcheck {
namespace {

constexpr int kMostTimeoutsOfOperator = 5;
constexpr int kMostTimeouts = 12;
// Crashes are cheap where a worker is a fork, and are then never a reason to skip.
constexpr int kMostCrashesOfOperator = 10;
constexpr Seconds kMostLostToRestarts{60};
constexpr Seconds kMostLostInProbes{120};

}  // namespace

Seconds RestartMeter::lost_to(const Outcome& outcome) {
  const bool broke_down = std::holds_alternative<Breakdown>(outcome);
  const bool was_restarting = std::exchange(is_restarting_, broke_down);
  if (!broke_down && !was_restarting) return Seconds(0);
  return std::chrono::steady_clock::now() - start_;
}

void Patience::count(const Case& question, const Verdict& verdict) {
  const std::scoped_lock lock(mutex_);
  if (verdict.timed_out()) {
    ++timeouts_[{verdict.cover, question.op}];
    if (++timeouts_[{verdict.cover, ""}] >= kMostTimeoutsOfOperator) may_skip_ = true;
  } else if (verdict.cover == nullptr) {
    ++crashes_[question.op];
  }
}

void Patience::charge_restart(Seconds lost) {
  const std::scoped_lock lock(mutex_);
  lost_to_restarts_ += lost;
  if (lost_to_restarts_ > kMostLostToRestarts) may_skip_ = true;
}

std::optional<std::string> Patience::reason_to_skip(Expectation& expectation) {
  if (!may_skip_) return std::nullopt;
  // An accepted hang must not switch the gate off for the cases that its entry does not describe.
  const BaselineEntry* cover =
      reach_verdict(expectation, Breakdown{Breakdown::Kind::timeout}, target_, policy_).cover;
  const std::string under =
      cover == nullptr ? "" : " under the baseline entry " + in_quotes(cover->reason);
  const std::string& op = expectation.question().op;
  const std::scoped_lock lock(mutex_);
  if (timeouts_[{cover, ""}] >= kMostTimeouts)
    return fmt::format("After {} timeouts, {} got no more cases{}.", kMostTimeouts, target_.name(),
                       under);
  if (timeouts_[{cover, op}] >= kMostTimeoutsOfOperator) {
    return fmt::format("After {} timeouts, {} got no more cases of {}{}.", kMostTimeoutsOfOperator,
                       target_.name(), op, under);
  }
  if (lost_to_restarts_ > kMostLostToRestarts && crashes_[op] >= kMostCrashesOfOperator) {
    return fmt::format("After {} s lost to its breakdowns, {} got no more cases of {}.",
                       kMostLostToRestarts.count(), target_.name(), op);
  }
  return std::nullopt;
}

bool Patience::is_spent() {
  const std::scoped_lock lock(mutex_);
  return timeouts_[{nullptr, ""}] >= kMostTimeouts;
}

void Patience::charge_probe(Seconds lost) {
  const std::scoped_lock lock(mutex_);
  lost_in_probes_ += lost;
}

void Patience::end_probes(std::string why) {
  const std::scoped_lock lock(mutex_);
  if (!end_of_probes_) end_of_probes_ = std::move(why);
}

std::optional<std::string> Patience::reason_not_to_probe() {
  const std::scoped_lock lock(mutex_);
  if (end_of_probes_) return fmt::format("The probes ended early ({})", *end_of_probes_);
  if (lost_in_probes_ < kMostLostInProbes) return std::nullopt;
  return target_.name() + " broke down under the probes";
}

}  // namespace poolcheck
