#include "poolcheck/targets/plugin/fault_trap.hpp"

#include <fmt/format.h>

#include <cstdint>
#include <utility>

namespace poolcheck::plugin {
namespace {

// A process has one handler for a signal, and so one trap at a time.
std::mutex trap_mutex;
std::atomic<FaultTrap*> active_trap;
std::atomic<std::uint64_t> trap_number;

/// A guard first gives way to reads alone, so an access that faults twice is a write. That needs no
/// knowledge of the processor.
bool faults_again(const std::byte* address) {
  thread_local std::pair<std::uint64_t, const std::byte*> last;
  const std::pair now(trap_number.load(), address);
  return std::exchange(last, now) == now;
}

}  // namespace

FaultTrap::FaultTrap(std::span<GuardedBuffer> buffers) : only_one_(trap_mutex), buffers_(buffers) {
  ++trap_number;
  active_trap = this;
  struct sigaction action{};
  action.sa_sigaction = on_fault;
  // With the signal not blocked, the jump has no mask to restore.
  action.sa_flags = SA_SIGINFO | SA_NODEFER | SA_ONSTACK;
  ::sigaction(SIGSEGV, &action, &previous_);
}

FaultTrap::~FaultTrap() {
  struct sigaction present{};
  ::sigaction(SIGSEGV, &previous_, &present);
  // A kernel's runtime may have installed a handler of its own meanwhile.
  if (present.sa_sigaction != on_fault) ::sigaction(SIGSEGV, &present, nullptr);
  active_trap = nullptr;
}

void FaultTrap::run(const std::function<void()>& kernel) {
  if (sigsetjmp(way_out_, 0) != 0) return;
  is_running_ = true;
  try {
    kernel();
  } catch (...) {
    is_running_ = false;
    throw;
  }
  is_running_ = false;
}

std::optional<std::string> FaultTrap::trespass() const {
  if (const GuardedBuffer* buffer = write_.buffer) return buffer->describe({write_.offset, true});
  if (const GuardedBuffer* buffer = read_.buffer) return buffer->describe({read_.offset, false});
  if (const GuardedBuffer* buffer = far_.buffer) {
    return fmt::format("reached far outside the {}, to byte offset {}", buffer->name(),
                       far_.offset.load());
  }
  return std::nullopt;
}

bool FaultTrap::lets_continue(const std::byte* address) {
  using Zone = GuardedBuffer::Zone;
  for (GuardedBuffer& buffer : buffers_) {
    const Zone zone = buffer.zone_of(address);
    if (zone == Zone::elsewhere) continue;
    const bool is_write = zone == Zone::pages || faults_again(address);
    Sighting& near = is_write ? write_ : read_;
    Sighting& sighting = zone == Zone::far_guard ? far_ : near;
    if (const GuardedBuffer* none = nullptr; sighting.buffer.compare_exchange_strong(none, &buffer))
      sighting.offset = buffer.offset_of(address);
    expect_crash();
    // A jump into the pages would fault for ever, as they never become executable.
    const bool is_stuck = zone == Zone::pages && faults_again(address);
    return zone != Zone::far_guard && !is_stuck && buffer.give_way(is_write);
  }
  return false;
}

void FaultTrap::on_fault(int signal, siginfo_t* info, void* /*context*/) {
  FaultTrap* trap = active_trap;
  const bool is_sent = info->si_code <= 0;
  if (trap == nullptr) {
    std::signal(signal, SIG_DFL);
  } else {
    if (!is_sent && trap->lets_continue(static_cast<const std::byte*>(info->si_addr))) return;
    if (trap->expects_crash_ && ::pthread_equal(trap->caller_, ::pthread_self()) != 0 &&
        trap->is_running_.exchange(false))
      siglongjmp(trap->way_out_, 1);
    ::sigaction(signal, &trap->previous_, nullptr);
  }
  // A fault repeats by itself on return.
  if (is_sent) std::raise(signal);
}

}  // namespace poolcheck::plugin
