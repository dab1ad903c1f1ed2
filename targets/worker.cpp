#include "poolcheck/targets/worker.hpp"

#include <array>
#include <utility>

#include "poolcheck/targets/worker_process.hpp"

namespace poolcheck {
namespace {

/// A worker holds a whole batch, which counts against its memory.
std::span<const Case* const> first_batch(std::span<const Case* const> cases) {
  constexpr std::size_t kMostBytes = std::size_t{4} << 20;
  std::size_t count = 1;
  for (std::size_t bytes = cases.front()->input.bytes().size(); count < cases.size(); ++count) {
    bytes += cases[count]->input.bytes().size();
    if (bytes > kMostBytes) break;
  }
  return cases.first(count);
}

}  // namespace

Worker::Worker(Target& target, Seconds timeout) : target_(target), timeout_(timeout) {}

Worker::~Worker() = default;

void Worker::run(std::span<const Case* const> cases,
                 const std::function<bool(std::size_t, Outcome)>& take) {
  run(cases, {}, take);
}

Outcome Worker::run(const Case& question, const std::string& path) {
  Outcome only;
  run(std::array{&question}, path, [&](std::size_t /*position*/, Outcome outcome) {
    only = std::move(outcome);
    return true;
  });
  return only;
}

void Worker::run(std::span<const Case* const> cases, const std::string& path,
                 const std::function<bool(std::size_t, Outcome)>& take) {
  // Held here, so that a process which is left in the middle of a batch goes, by any way out.
  std::unique_ptr<WorkerProcess> process = std::move(process_);
  for (std::size_t position = 0; position < cases.size(); ++position) {
    if (!process) process = std::make_unique<WorkerProcess>(target_, timeout_);
    if (process->is_idle()) process->send(first_batch(cases.subspan(position)), path);
    Outcome outcome = process->receive(*cases[position]);
    if (std::holds_alternative<Breakdown>(outcome)) process.reset();
    if (!take(position, std::move(outcome))) break;
  }
  if (process && process->is_idle()) process_ = std::move(process);
}

}  // namespace poolcheck
