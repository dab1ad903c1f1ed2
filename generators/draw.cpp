#include "poolcheck/generators/draw.hpp"

#include "poolcheck/generators/aim.hpp"

namespace poolcheck {

std::int64_t Draw::edgy(std::int64_t low, std::int64_t high) {
  if (low >= high) return low;
  // Tickets beyond either end go to that end.
  const std::int64_t margin = (high - low + 2) / 4;
  return std::clamp(between(low - margin, high + margin), low, high);
}

Draw Draw::part(std::size_t bytes) {
  Draw part = *this;
  part.bits_ = RandomBits(bits_.next());
  part.bytes_ = bytes_.first(std::min(bytes, bytes_.size()));
  bytes_ = bytes_.subspan(part.bytes_.size());
  return part;
}

const Aim& Draw::aim() const {
  static const Aim kAnything;
  return aim_ != nullptr ? *aim_ : kAnything;
}

std::uint64_t Draw::read(std::uint64_t count) {
  std::uint64_t value = 0;
  for (std::uint64_t rest = count - 1; rest > 0 && !bytes_.empty(); rest >>= 8U) {
    value = (value << 8U) | bytes_.front();
    bytes_ = bytes_.subspan(1);
  }
  return value % count;
}

}  // namespace poolcheck
