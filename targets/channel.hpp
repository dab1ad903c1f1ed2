#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "poolcheck/targets/waiting.hpp"

namespace poolcheck {

/// One end of a local connection between two processes, which carries whole messages.
class Channel {
 public:
  enum class Status { received, closed, timed_out };

  static std::pair<Channel, Channel> connected_pair();

  Channel() = default;
  Channel(Channel&& other) noexcept { *this = std::move(other); }
  Channel& operator=(Channel&& other) noexcept;
  ~Channel();

  /// If the other end has gone the message is lost, and the next receive says so.
  void send(std::string_view message) const;
  /// Without a timeout it waits for as long as the other end is open.
  Status receive(std::string& message, std::optional<Seconds> timeout = std::nullopt);

  // Hands one end of another channel to the process at the other end of this one. The receiver
  // must have been waiting for exactly that, with nothing else unread.
  void send_channel(const Channel& handed) const;
  std::optional<Channel> receive_channel() const;

 private:
  explicit Channel(int socket) : socket_(socket) {}
  bool take_message(std::string& message);

  int socket_ = -1;
  std::string unread_;
  std::size_t taken_ = 0;  ///< The part of `unread_` that has been returned.
};

}  // namespace poolcheck
