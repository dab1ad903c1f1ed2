#include "poolcheck/suites/run/laboratory.hpp"

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "poolcheck/formats/case_json.hpp"

namespace poolcheck {
namespace {

constexpr std::int64_t kMostGateCasesForThrift = 20'000;
constexpr std::int64_t kLargestKeptTensor = 256;
constexpr std::size_t kMostKeptOutcomes = 10'000;

bool is_small_outcome(const Outcome& outcome) {
  // A hang may come of a shortened timeout.
  if (const auto* breakdown = std::get_if<Breakdown>(&outcome))
    return breakdown->kind != Breakdown::Kind::timeout;
  return std::ranges::all_of(std::get<std::vector<Reply>>(outcome), [](const Reply& reply) {
    const auto* outputs = std::get_if<Outputs>(&reply.answer);
    return outputs == nullptr || outputs->output.size() <= kLargestKeptTensor;
  });
}

}  // namespace

bool Laboratory::is_thrifty() const { return target_.gate_cases() <= kMostGateCasesForThrift; }

bool Laboratory::is_worth_keeping(const Case& question) const {
  return is_thrifty() && question.input.size() <= kLargestKeptTensor;
}

std::unique_ptr<Worker> Laboratory::idle_worker() {
  const std::scoped_lock lock(mutex_);
  if (idle_.empty()) return nullptr;
  std::unique_ptr<Worker> worker = std::move(idle_.back());
  idle_.pop_back();
  return worker;
}

void Laboratory::keep(std::unique_ptr<Worker> worker) {
  const std::scoped_lock lock(mutex_);
  if (is_thrifty()) idle_.push_back(std::move(worker));
}

std::optional<Outcome> Laboratory::recall(const Case& question, const std::string& path) {
  if (!is_worth_keeping(question)) return std::nullopt;
  const std::pair key(path, to_text(question));
  const std::scoped_lock lock(mutex_);
  const auto found = outcomes_.find(key);
  return found == outcomes_.end() ? std::nullopt : std::optional(found->second);
}

void Laboratory::remember(const Case& question, const std::string& path, const Outcome& outcome) {
  if (!is_worth_keeping(question) || !is_small_outcome(outcome)) return;
  std::pair key(path, to_text(question));
  const std::scoped_lock lock(mutex_);
  if (outcomes_.size() == kMostKeptOutcomes) outcomes_.clear();
  outcomes_.insert_or_assign(std::move(key), outcome);
}

}  // namespace poolcheck
