#include "poolcheck/targets/worker.hpp"

#include <fmt/format.h>

#include <array>
#include <utility>

#include "poolcheck/targets/wire.hpp"

namespace poolcheck {

Worker::~Worker() {
  if (process_ >= 0) stop();
}

void Worker::run(std::span<const Case* const> cases,
                 const std::function<bool(std::size_t, Outcome)>& take) {
  for (std::size_t position = 0; position < cases.size(); ++position) {
    const bool is_new = process_ < 0;
    if (is_new) start();
    if (is_new || position == 0) connection_.send(encode_cases(cases.subspan(position)));
    if (take(position, receive())) continue;
    // Its answers to the rest would be taken for those of the next batch.
    if (process_ >= 0 && position + 1 < cases.size()) stop();
    return;
  }
}

Outcome Worker::run(const Case& question, const std::string& /*path*/) {
  Outcome only;
  run(std::array{&question}, [&](std::size_t /*position*/, Outcome outcome) {
    only = std::move(outcome);
    return true;
  });
  return only;
}

void Worker::start() {
  auto [ours, theirs] = Channel::connected_pair();
  process_ = target_.start_worker(theirs);
  connection_ = std::move(ours);
}

std::string Worker::stop() { return target_.stop_worker(std::exchange(process_, -1)); }

Outcome Worker::receive() {
  std::string message;
  const Channel::Status status = connection_.receive(message, timeout_);
  if (status == Channel::Status::closed) return Breakdown{Breakdown::Kind::crash, stop()};
  if (status == Channel::Status::timed_out) {
    stop();
    return Breakdown{Breakdown::Kind::timeout,
                     fmt::format("gave no answer in {} s", timeout_.count())};
  }
  if (auto outcome = decode_outcome(message)) {
    if (std::holds_alternative<Breakdown>(*outcome)) stop();
    return std::move(*outcome);
  }
  stop();
  return Breakdown{Breakdown::Kind::protocol, "sent a reply that cannot be read"};
}

}  // namespace poolcheck
