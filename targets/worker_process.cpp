#include "poolcheck/targets/worker_process.hpp"

#include <fmt/format.h>
#include <poll.h>

#include <algorithm>
#include <array>
#include <utility>

#include "poolcheck/core/input_error.hpp"
#include "poolcheck/reference/opsets.hpp"
#include "poolcheck/reference/windows.hpp"
#include "poolcheck/targets/host.hpp"
#include "poolcheck/targets/processes.hpp"
#include "poolcheck/targets/wire.hpp"

namespace poolcheck {
namespace {

constexpr std::chrono::seconds kLongestSend{10};
constexpr Seconds kLongestFarewell{1};
/// Beyond the allowance for its tensors.
constexpr std::size_t kLongestAnswer = std::size_t{64} << 20;

/// Room for a case's tensors several times over, even as text or as lists of Python floats.
std::int64_t allowance_for(const Case& question) {
  constexpr std::int64_t kBytesPerElement = 128;
  std::int64_t elements = question.input.size();
  try {
    const Lowering lowering = lower(question);
    if (!lowering.violation && !beyond_limits(lowering.plan()))
      elements += element_count(output_shape(lowering.plan())).value();
    return elements * kBytesPerElement;
  } catch (const InputError&) {
    return elements * kBytesPerElement;
  }
}

Breakdown unreadable_reply() {
  return {Breakdown::Kind::protocol, "sent a reply that cannot be read"};
}

/// The wait status will say how.
Breakdown ended() { return {Breakdown::Kind::crash, ""}; }

}  // namespace

WorkerProcess::WorkerProcess(Target& target, Seconds timeout)
    : WorkerProcess(target, timeout, Channel::connected_pair(), AnswerBuffer::new_memory()) {}

WorkerProcess::WorkerProcess(Target& target, Seconds timeout, std::pair<Channel, Channel> ends,
                             const Descriptor& answer_memory)
    : target_(target),
      timeout_(timeout),
      connection_(std::move(ends.first)),
      output_(target.echo_),
      answers_(answer_memory),
      process_(target.start_worker(timeout, ends.second, output_.writing(), answer_memory)) {
  connection_.limit_sending(kLongestSend);
}

WorkerProcess::~WorkerProcess() {
  if (process_ < 0) return;
  if (is_idle()) {
    tell(connection_, MessageKind::finish);
    std::string done;
    connection_.receive(done, kLongestFarewell, 0);
  }
  target_.stop_worker(process_);
}

void WorkerProcess::send(std::span<const Case* const> cases, const std::string& path) {
  if (path != path_) tell(connection_, MessageKind::path, path_ = path);
  tell(connection_, MessageKind::cases, encode_cases(cases));
  unanswered_ = cases.size();
}

Outcome WorkerProcess::receive(const Case& question) {
  if (Target::is_abandoned()) throw Abandoned();
  std::optional<Breakdown> missing = answers_.has_answer() ? std::nullopt : await_answer(question);
  Outcome outcome = missing ? Outcome(std::move(*missing)) : take_answer();
  if (auto* breakdown = std::get_if<Breakdown>(&outcome)) {
    const std::string ending = target_.stop_worker(std::exchange(process_, -1));
    // A scheduler signals every process of a job, and that is no fault of the target.
    if (Target::is_abandoned()) throw Abandoned();
    breakdown->what = output_.with_excerpt(breakdown->what.empty() ? ending : breakdown->what);
  }
  return outcome;
}

std::optional<Breakdown> WorkerProcess::await_answer(const Case& question) {
  const Seconds timeout = timeout_for(question, timeout_);
  Seconds waited{0};
  std::optional<Breakdown> trouble;
  // Trouble that is seen beside an answer is that of a later case, and will be seen again.
  while (!message_ && !answers_.has_answer()) {
    if (trouble) return trouble;
    if (Target::is_abandoned()) throw Abandoned();
    const Seconds left = timeout + answers_.time_asked_for() - waited;
    const Deadline look(std::min(left, kLookInterval));
    if (next_inspection_.has_passed()) trouble = inspect(question);
    if (auto heard = listen(question, trouble ? Seconds(0) : look.left())) trouble = heard;
    // Time for which this process was stopped, as by Ctrl-Z, does not count.
    waited += std::min(look.elapsed(), 10 * kLookInterval);
    if (!trouble && left <= Seconds(0))
      trouble = {Breakdown::Kind::timeout,
                 fmt::format("gave no answer in {:g} s", timeout.count())};
  }
  return std::nullopt;
}

std::optional<Breakdown> WorkerProcess::listen(const Case& question, Seconds longest) {
  std::array<pollfd, 2> sources{
      {{connection_.socket().number(), POLLIN, 0}, {output_.reading().number(), POLLIN, 0}}};
  // `longest` is negative if this process was kept waiting, and for poll that would mean for ever.
  ::poll(sources.data(), sources.size(), Deadline(longest).milliseconds(kLookInterval));
  if (sources[1].revents != 0) {
    answers_.note_output();
    output_.drain();
  }
  std::string message;
  Channel::Status status = connection_.receive(message, Seconds(0), kLongestAnswer);
  if (status == Channel::Status::too_long)
    status = connection_.receive(message, Seconds(0), kLongestAnswer + allowance_for(question));
  if (status == Channel::Status::too_long) return unreadable_reply();
  if (status == Channel::Status::closed) return ended();
  if (status == Channel::Status::received) message_ = std::move(message);
  return std::nullopt;
}

std::optional<Breakdown> WorkerProcess::inspect(const Case& question) {
  target_.drain_host_output();
  // A process that it forked may be keeping the connection open.
  if (has_ended(process_)) return ended();
  const std::int64_t excess = memory_.bytes() - target_.memory_limit();
  if (excess > 0 && excess > allowance_for(question)) {
    return Breakdown{Breakdown::Kind::memory,
                     fmt::format("used more than {} MiB of memory", target_.memory_limit() >> 20)};
  }
  next_inspection_ = Deadline(kLookInterval);
  return std::nullopt;
}

Outcome WorkerProcess::take_answer() {
  --unanswered_;
  std::optional<Outcome> outcome;
  if (!message_ || answers_.has_answer()) {
    if (const auto bytes = answers_.take()) outcome = decode_outcome(*bytes);
  } else {
    outcome = decode_outcome(*std::exchange(message_, std::nullopt));
    if (outcome && !std::holds_alternative<Breakdown>(*outcome)) {
      output_.forget();
      answers_.clear();
      if (!is_idle()) tell(connection_, MessageKind::go_on);
    }
  }
  if (!outcome) return unreadable_reply();
  return std::move(*outcome);
}

}  // namespace poolcheck
