#include "poolcheck/targets/channel.hpp"

#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstring>
#include <system_error>

namespace poolcheck {
namespace {

bool becomes_readable(const Descriptor& socket, const Deadline& deadline) {
  constexpr Seconds kLongestWait{3600};
  while (true) {
    const int milliseconds = deadline.milliseconds(kLongestWait);
    pollfd request{socket.number(), POLLIN, 0};
    if (::poll(&request, 1, milliseconds) > 0) return true;
    if (milliseconds == 0) return false;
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
  return {Channel(Descriptor(sockets[0])), Channel(Descriptor(sockets[1]))};
}

void Channel::limit_sending(std::chrono::seconds patience) const {
  const timeval limit{patience.count(), 0};
  ::setsockopt(socket_.number(), SOL_SOCKET, SO_SNDTIMEO, &limit, sizeof limit);
}

void Channel::send(std::string_view message) const {
  const std::size_t size = message.size();
  std::string frame(reinterpret_cast<const char*>(&size), sizeof size);
  frame += message;
  for (std::string_view rest = frame; !rest.empty();) {
    const ssize_t sent = uninterrupted(
        [&] { return ::send(socket_.number(), rest.data(), rest.size(), MSG_NOSIGNAL); });
    if (sent < 0) return;
    rest.remove_prefix(sent);
  }
}

std::optional<Channel::Status> Channel::take_message(std::string& message, std::size_t longest) {
  std::size_t size = 0;
  const std::size_t available = unread_.size() - taken_;
  if (available < sizeof size) return std::nullopt;
  std::memcpy(&size, &unread_[taken_], sizeof size);
  if (size > longest) return Status::too_long;
  if (available - sizeof size < size) return std::nullopt;
  message.assign(unread_, taken_ + sizeof size, size);
  taken_ += sizeof size + size;
  return Status::received;
}

Channel::Status Channel::receive(std::string& message, std::optional<Seconds> timeout,
                                 std::size_t longest) {
  if (!socket_.is_open()) return Status::closed;
  const Deadline deadline(timeout.value_or(Seconds(0)));
  while (true) {
    if (const auto status = take_message(message, longest)) return *status;
    unread_.erase(0, std::exchange(taken_, 0));
    if (timeout && !becomes_readable(socket_, deadline)) return Status::timed_out;
    std::array<char, 65536> block;  // Not cleared, as this runs for every case.
    const ssize_t got =
        uninterrupted([&] { return ::recv(socket_.number(), block.data(), block.size(), 0); });
    if (got <= 0) return Status::closed;
    unread_.append(block.data(), got);
  }
}

void Channel::send_descriptor(const Descriptor& handed) const {
  Envelope envelope;
  cmsghdr* control = CMSG_FIRSTHDR(envelope.header());
  control->cmsg_level = SOL_SOCKET;
  control->cmsg_type = SCM_RIGHTS;
  control->cmsg_len = CMSG_LEN(sizeof(int));
  const int number = handed.number();
  std::memcpy(CMSG_DATA(control), &number, sizeof number);
  uninterrupted([&] { return ::sendmsg(socket_.number(), envelope.header(), MSG_NOSIGNAL); });
}

Descriptor Channel::receive_descriptor() const {
  Envelope envelope;
  const ssize_t got = uninterrupted(
      [&] { return ::recvmsg(socket_.number(), envelope.header(), MSG_CMSG_CLOEXEC); });
  const cmsghdr* control = got > 0 ? CMSG_FIRSTHDR(envelope.header()) : nullptr;
  int number = -1;
  if (control != nullptr) std::memcpy(&number, CMSG_DATA(control), sizeof number);
  return Descriptor(number);
}

std::optional<Channel> Channel::receive_channel() const {
  Descriptor socket = receive_descriptor();
  if (!socket.is_open()) return std::nullopt;
  return Channel(std::move(socket));
}

}  // namespace poolcheck
