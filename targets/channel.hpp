#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "poolcheck/targets/descriptor.hpp"
#include "poolcheck/targets/waiting.hpp"

namespace poolcheck {

/// One end of a local connection between two processes, which carries whole messages.
class Channel {
 public:
  enum class Status { received, closed, timed_out, too_long };

  static std::pair<Channel, Channel> connected_pair();

  /// Closed.
  Channel() = default;

  const Descriptor& socket() const { return socket_; }
  /// Makes `send` give up on another end that takes nothing for this long.
  void limit_sending(std::chrono::seconds patience) const;

  /// If the other end has gone the message is lost, and the next receive says so.
  void send(std::string_view message) const;
  /// Without a timeout it waits for as long as the other end is open. A message longer than
  /// `longest` is left unread.
  Status receive(std::string& message, std::optional<Seconds> timeout = std::nullopt,
                 std::size_t longest = SIZE_MAX);

  // Hands a file, or one end of another channel, to the process at the other end. The receiver
  // must have been waiting for exactly that, with nothing else unread.
  void send_descriptor(const Descriptor& handed) const;
  Descriptor receive_descriptor() const;
  void send_channel(const Channel& handed) const { send_descriptor(handed.socket_); }
  std::optional<Channel> receive_channel() const;

 private:
  explicit Channel(Descriptor socket) : socket_(std::move(socket)) {}
  std::optional<Status> take_message(std::string& message, std::size_t longest);

  Descriptor socket_;
  std::string unread_;
  std::size_t taken_ = 0;  ///< The part of `unread_` that has been returned.
};

}  // namespace poolcheck
