#include "poolcheck/targets/answer_buffer.hpp"

#include <sys/mman.h>
#include <sys/resource.h>

#include <algorithm>
#include <atomic>
#include <cstring>

namespace poolcheck {
namespace {

constexpr std::size_t kSharedBytes = std::size_t{1} << 20;
/// Inaccessible on both sides, so that a target which overruns a neighbouring block crashes.
constexpr std::size_t kFenceBytes = std::size_t{1} << 20;
constexpr std::size_t kMappedBytes = kSharedBytes + (2 * kFenceBytes);

[[noreturn]] void cannot_share() {
  throw std::system_error(errno, std::generic_category(), "cannot share memory with a worker");
}

}  // namespace

/// All zero in new memory. Sized answers follow it.
struct AnswerBuffer::Header {
  std::atomic<std::size_t> used;
  std::atomic<double> extra_seconds;
  std::atomic<int> has_output;
};

Descriptor AnswerBuffer::new_memory() {
  Descriptor memory(::memfd_create("poolcheck-answers", MFD_CLOEXEC));
  // It counts as a file for `ulimit -f`.
  rlimit limit{};
  ::getrlimit(RLIMIT_FSIZE, &limit);
  const auto size = static_cast<off_t>(std::min<rlim_t>(limit.rlim_cur, kSharedBytes));
  if (!memory.is_open() || ::ftruncate(memory.number(), size) != 0) cannot_share();
  return memory;
}

AnswerBuffer::AnswerBuffer(const Descriptor& memory) {
  void* fenced = ::mmap(nullptr, kMappedBytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (fenced == MAP_FAILED) cannot_share();
  mapping_ = static_cast<char*>(fenced);
  const std::size_t size = std::max<off_t>(::lseek(memory.number(), 0, SEEK_END), sizeof(Header));
  capacity_ = size - sizeof(Header);
  // With no room at all, each process has a header of its own, and `put` always declines.
  void* shared = ::mmap(mapping_ + kFenceBytes, size, PROT_READ | PROT_WRITE,
                        MAP_FIXED | MAP_SHARED | (capacity_ == 0 ? MAP_ANONYMOUS : 0),
                        capacity_ == 0 ? -1 : memory.number(), 0);
  if (shared == MAP_FAILED) {
    ::munmap(mapping_, kMappedBytes);
    cannot_share();
  }
  header_ = static_cast<Header*>(shared);
  data_ = static_cast<char*>(shared) + sizeof(Header);
}

AnswerBuffer::~AnswerBuffer() { ::munmap(mapping_, kMappedBytes); }

bool AnswerBuffer::put(std::string_view answer) {
  const std::size_t used = header_->used;
  const std::size_t size = answer.size();
  if (used + sizeof size + size > capacity_) return false;
  std::memcpy(data_ + used, &size, sizeof size);
  answer.copy(data_ + used + sizeof size, size);
  header_->used.store(used + sizeof size + size, std::memory_order_release);
  return true;
}

void AnswerBuffer::ask_for_time(Seconds extra) {
  header_->extra_seconds.store(extra.count(), std::memory_order_release);
}

bool AnswerBuffer::is_output_noted() const { return header_->has_output != 0; }

bool AnswerBuffer::has_answer() const { return header_->used != taken_; }

std::optional<std::string_view> AnswerBuffer::take() {
  const std::size_t used = header_->used;
  std::size_t size = 0;
  const std::size_t start = taken_ + sizeof size;
  if (used > capacity_ || used < start) return std::nullopt;
  std::memcpy(&size, data_ + taken_, sizeof size);
  if (size > used - start) return std::nullopt;
  taken_ = start + size;
  return std::string_view(data_ + start, size);
}

Seconds AnswerBuffer::time_asked_for() const {
  constexpr double kMostSeconds = 3600;
  const double seconds = header_->extra_seconds;
  return Seconds(seconds > 0 ? std::min(seconds, kMostSeconds) : 0);
}

void AnswerBuffer::note_output() { header_->has_output = 1; }

void AnswerBuffer::clear() {
  header_->used = taken_ = 0;
  header_->has_output = 0;
}

}  // namespace poolcheck
