#include "poolcheck/targets/plugin/guarded_buffer.hpp"

#include <fmt/format.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <bit>
#include <cstdint>
#include <new>

namespace poolcheck::plugin {
namespace {

constexpr std::size_t kNearGuard = std::size_t{1} << 20;
constexpr std::size_t kWholeGuard = 4 * kNearGuard;
/// The slack on the side that touches no guard. What reaches further meets a guard in the other
/// run.
constexpr std::size_t kSlack = 256;
/// Larger mappings are given up when a small case follows, as protecting them takes longer.
constexpr std::size_t kLargestKept = std::size_t{1} << 18;

void protect(std::span<std::byte> pages, int access) {
  if (::mprotect(pages.data(), pages.size(), access) != 0) throw std::bad_alloc();
}

}  // namespace

const void* GuardedBuffer::place_input(const Tensor& tensor, const Placement& placement) {
  place(tensor.type(), tensor.shape(), placement);
  std::ranges::copy(tensor.bytes(), data_.begin());
  protect(pages_, PROT_READ);
  is_read_only_ = true;
  return data_.data();
}

void* GuardedBuffer::place_output(ElementType type, const Shape& shape,
                                  const Placement& placement) {
  place(type, shape, placement);
  fill_with(placement.contents, type, data_);
  return data_.data();
}

void GuardedBuffer::place(ElementType type, const Shape& shape, const Placement& placement) {
  const std::size_t element = traits(type).bytes;
  const std::size_t bytes = element_count(shape).value() * element;
  const std::size_t alignment = std::max(alignment_, element);
  const std::size_t readable = (readable_past_end_ + element - 1) / element * element;
  const std::size_t needed = bytes + readable + alignment + kSlack;
  if (has_given_way_ || needed > pages_.size() ||
      pages_.size() > std::max(kLargestKept, 4 * needed))
    map(needed);
  if (is_read_only_) protect(pages_, PROT_READ | PROT_WRITE);
  is_read_only_ = false;

  if (placement.side == Side::start) {
    before_ = {};
    data_ = pages_.first(bytes);
    after_ = pages_.subspan(bytes, readable + kSlack);
  } else {
    const std::size_t start = (pages_.size() - readable - bytes) / alignment * alignment;
    before_ = pages_.subspan(start - kSlack, kSlack);
    data_ = pages_.subspan(start, bytes);
    after_ = pages_.subspan(start + bytes);
  }
  type_ = type;
  shape_ = shape;
  slack_ = placement.slack;
  fill_with(slack_, type, before_);
  fill_with(slack_, type, after_);
}

void GuardedBuffer::map(std::size_t bytes) {
  unmap();
  const std::size_t size = std::max<std::size_t>(std::bit_ceil(bytes), ::sysconf(_SC_PAGESIZE));
  void* all =
      ::mmap(nullptr, size + (2 * kWholeGuard), PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (all == MAP_FAILED) throw std::bad_alloc();
  pages_ = {static_cast<std::byte*>(all) + kWholeGuard, size};
  is_read_only_ = true;
  has_given_way_ = false;
}

void GuardedBuffer::unmap() {
  if (!pages_.empty()) ::munmap(pages_.data() - kWholeGuard, pages_.size() + (2 * kWholeGuard));
  pages_ = {};
}

Tensor GuardedBuffer::contents() const {
  Tensor tensor(type_, shape_);
  std::ranges::copy(data_, tensor.bytes().begin());
  return tensor;
}

std::optional<Trespass> GuardedBuffer::write_to_slack() const {
  for (const std::span<std::byte> slack : {after_, before_}) {
    if (const auto changed = first_change(slack_, type_, slack))
      return Trespass{offset_of(&slack[*changed]), true};
  }
  return std::nullopt;
}

std::string GuardedBuffer::describe(const Trespass& trespass) const {
  const bool is_past_end = trespass.offset >= std::ssize(data_);
  const char* where = "to";
  if (trespass.offset < 0) where = "before the start of";
  if (is_past_end) where = "past the end of";
  std::string text = fmt::format("{} {} the {}, at byte offset {} of a {}-byte buffer",
                                 trespass.is_write ? "wrote" : "read", where, name_,
                                 trespass.offset, data_.size());
  if (is_past_end && !trespass.is_write && readable_past_end_ > 0)
    text += fmt::format(", though it declares only {} more as readable", readable_past_end_);
  return text;
}

GuardedBuffer::Zone GuardedBuffer::zone_of(const std::byte* address) const {
  const auto is_within = [&](std::size_t margin) {
    const auto first = reinterpret_cast<std::uintptr_t>(pages_.data()) - margin;
    return reinterpret_cast<std::uintptr_t>(address) - first < pages_.size() + (2 * margin);
  };
  if (pages_.empty() || !is_within(kWholeGuard)) return Zone::elsewhere;
  if (is_within(0)) return Zone::pages;
  return is_within(kNearGuard) ? Zone::near_guard : Zone::far_guard;
}

bool GuardedBuffer::give_way(bool to_writes) {
  has_given_way_ = true;
  if (to_writes) {
    return ::mprotect(pages_.data() - kNearGuard, pages_.size() + (2 * kNearGuard),
                      PROT_READ | PROT_WRITE) == 0;
  }
  return ::mprotect(pages_.data() - kNearGuard, kNearGuard, PROT_READ) == 0 &&
         ::mprotect(pages_.data() + pages_.size(), kNearGuard, PROT_READ) == 0;
}

}  // namespace poolcheck::plugin
