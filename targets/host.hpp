#pragma once

#include <functional>
#include <memory>

#include "poolcheck/core/implementation.hpp"
#include "poolcheck/targets/channel.hpp"
#include "poolcheck/targets/descriptor.hpp"

// The far side of Target and Worker: what runs in the host and in its workers.
namespace poolcheck {

/// The last byte of a message, which says what the rest is.
enum class MessageKind : char {
  // From the host, once. Its capabilities follow `loaded`.
  loaded = '+',  ///< The version.
  failed = '-',  ///< The error.
  // To the host.
  start_worker = 's',  ///< The timeout. A connection, a pipe and an AnswerBuffer's memory follow.
  stop_worker = 'k',   ///< Its process id.
  // To a worker.
  cases = 'c',
  path = 'p',   ///< The code path of interest from now on.
  go_on = 'g',  ///< After an answer that came over the connection in the middle of a batch.
  finish = 'f'
};

void tell(const Channel& channel, MessageKind kind, std::string content = {});
/// Takes the kind off a message.
MessageKind take_kind(std::string& message);

/// The timeout of one case, which grows with a large input.
Seconds timeout_for(const Case& question, Seconds usual);

/// Loads an implementation, and starts and stops its workers until `control` is closed.
void run_host(const std::function<std::unique_ptr<Implementation>()>& load, Channel& control,
              const Descriptor& output);

}  // namespace poolcheck
