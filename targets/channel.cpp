#include "poolcheck/targets/channel.hpp"

#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cmath>
#include <cstring>
#include <system_error>

#include "poolcheck/targets/descriptor.hpp"

namespace poolcheck {
namespace {

using Clock = std::chrono::steady_clock;

bool becomes_readable(int socket, Clock::time_point start, Seconds timeout) {
  constexpr double kLongestWait = 3600;
  while (true) {
    const Seconds waited = Clock::now() - start;
    const double left = std::clamp((timeout - waited).count(), 0.0, kLongestWait);
    pollfd request{socket, POLLIN, 0};
    if (::poll(&request, 1, static_cast<int>(std::ceil(left * 1000))) > 0) return true;
    if (left == 0) return false;
  }
}

/// A one-byte message with room for a file descriptor.
class Envelope {
 public:
  Envelope() {
    header_.msg_iov = &content_;
    header_.msg_iovlen = 1;
    header_.msg_control = control_.data();
    header_.msg_controllen = control_.size();
  }
  Envelope(const Envelope&) = delete;
  Envelope& operator=(const Envelope&) = delete;

  msghdr* header() { return &header_; }

 private:
  char byte_ = 0;
  iovec content_{&byte_, 1};
  alignas(cmsghdr) std::array<char, CMSG_SPACE(sizeof(int))> control_{};
  msghdr header_{};
};

}  // namespace

std::pair<Channel, Channel> Channel::connected_pair() {
  std::array<int, 2> sockets{};
  if (::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, sockets.data()) != 0) {
    throw std::system_error(errno, std::generic_category(), "cannot connect to a worker");
  }
  return {Channel(sockets[0]), Channel(sockets[1])};
}

Channel& Channel::operator=(Channel&& other) noexcept {
  std::swap(socket_, other.socket_);
  std::swap(unread_, other.unread_);
  std::swap(taken_, other.taken_);
  return *this;
}

Channel::~Channel() {
  if (socket_ >= 0) ::close(socket_);
}

void Channel::send(std::string_view message) const {
  const std::size_t size = message.size();
  std::string frame(reinterpret_cast<const char*>(&size), sizeof size);
  frame += message;
  for (std::string_view rest = frame; !rest.empty();) {
    const ssize_t sent =
        uninterrupted([&] { return ::send(socket_, rest.data(), rest.size(), MSG_NOSIGNAL); });
    if (sent < 0) return;
    rest.remove_prefix(sent);
  }
}

bool Channel::take_message(std::string& message) {
  std::size_t size = 0;
  const std::size_t available = unread_.size() - taken_;
  if (available < sizeof size) return false;
  std::memcpy(&size, &unread_[taken_], sizeof size);
  if (available - sizeof size < size) return false;
  message.assign(unread_, taken_ + sizeof size, size);
  taken_ += sizeof size + size;
  return true;
}

Channel::Status Channel::receive(std::string& message, std::optional<Seconds> timeout) {
  const Clock::time_point start = Clock::now();
  while (!take_message(message)) {
    unread_.erase(0, std::exchange(taken_, 0));
    if (timeout && !becomes_readable(socket_, start, *timeout)) return Status::timed_out;
    std::array<char, 65536> block;  // Not cleared, as this runs for every case.
    const ssize_t got =
        uninterrupted([&] { return ::recv(socket_, block.data(), block.size(), 0); });
    if (got <= 0) return Status::closed;
    unread_.append(block.data(), got);
  }
  return Status::received;
}

void Channel::send_channel(const Channel& handed) const {
  Envelope envelope;
  cmsghdr* control = CMSG_FIRSTHDR(envelope.header());
  control->cmsg_level = SOL_SOCKET;
  control->cmsg_type = SCM_RIGHTS;
  control->cmsg_len = CMSG_LEN(sizeof(int));
  std::memcpy(CMSG_DATA(control), &handed.socket_, sizeof(int));
  uninterrupted([&] { return ::sendmsg(socket_, envelope.header(), MSG_NOSIGNAL); });
}

std::optional<Channel> Channel::receive_channel() const {
  Envelope envelope;
  if (uninterrupted([&] { return ::recvmsg(socket_, envelope.header(), MSG_CMSG_CLOEXEC); }) <= 0)
    return std::nullopt;
  const cmsghdr* control = CMSG_FIRSTHDR(envelope.header());
  if (control == nullptr) return std::nullopt;
  int socket = -1;
  std::memcpy(&socket, CMSG_DATA(control), sizeof socket);
  return Channel(socket);
}

}  // namespace poolcheck
