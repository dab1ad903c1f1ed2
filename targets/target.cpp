#include "poolcheck/targets/target.hpp"

#include <fmt/format.h>
#include <poll.h>

#include <array>
#include <atomic>
#include <system_error>

#include "poolcheck/core/input_error.hpp"
#include "poolcheck/core/spelling.hpp"
#include "poolcheck/targets/host.hpp"
#include "poolcheck/targets/keeper.hpp"
#include "poolcheck/targets/memory_watch.hpp"
#include "poolcheck/targets/processes.hpp"
#include "poolcheck/targets/worker_context.hpp"

namespace poolcheck {
namespace {

constexpr Seconds kLongestLoad{120};
/// Lets a loader that keeps the time itself give its own, better message.
constexpr Seconds kLoadersLead{15};
constexpr Seconds kLongestHostReply{60};
constexpr std::size_t kLongestHostMessage = std::size_t{1} << 24;

std::atomic<bool> all_abandoned = false;

}  // namespace

Target::Target(std::string name, const Loader& load, std::int64_t gate_cases, Start start)
    : name_(std::move(name)), gate_cases_(gate_cases), echo_(name_) {
  // A wrong setting is refused while there is nothing to clear up.
  longest_start(kLongestLoad);
  {
    auto ends = Channel::connected_pair();
    keeper_ = start_keeper(
        [&] {
          ends.first = Channel();
          run_host(load, ends.second, host_output_.writing());
        },
        [&] { ends = {}; });
    control_ = std::move(ends.first);
  }
  if (start == Start::at_once) require_start();
}

Target::~Target() {
  if (keeper_ >= 0) stop_keeper(keeper_);
}

void Target::abandon() noexcept { all_abandoned = true; }
void Target::resume() noexcept { all_abandoned = false; }
bool Target::is_abandoned() { return all_abandoned; }

void Target::require_start() {
  if (const auto cause = await_start())
    throw InputError(fmt::format("cannot start the target {}: {}", in_quotes(name_), *cause));
}

std::optional<std::string> Target::await_start() {
  const std::optional<std::string> cause = receive_greeting();
  if (!cause) {
    host_output_.forget();
    return std::nullopt;
  }
  const std::string ending = describe_ending(stop_keeper(std::exchange(keeper_, -1)));
  if (is_abandoned()) throw Abandoned();
  return host_output_.with_excerpt(cause->empty() ? "it " + ending : *cause);
}

/// Returns what went wrong, which is empty if the host has just ended.
std::optional<std::string> Target::receive_greeting() {
  const Seconds longest = longest_start(kLongestLoad) + kLoadersLead;
  const std::int64_t half_of_memory = ::sysconf(_SC_PHYS_PAGES) * ::sysconf(_SC_PAGESIZE) / 2;
  const Deadline deadline(longest);
  MemoryWatch memory(keeper_);
  std::string greeting;
  Channel::Status status{};
  while ((status = control_.receive(greeting, Seconds(0), kLongestHostMessage)) ==
         Channel::Status::timed_out) {
    if (is_abandoned()) return "";
    if (deadline.has_passed()) return fmt::format("it did not load in {} s", longest.count());
    if (memory.bytes() > half_of_memory) return "it took half of the machine's memory to load";
    std::array<pollfd, 2> sources{
        {{control_.socket().number(), POLLIN, 0}, {host_output_.reading().number(), POLLIN, 0}}};
    ::poll(sources.data(), sources.size(), deadline.milliseconds(kLookInterval));
    host_output_.drain();
  }
  if (status == Channel::Status::closed) return "";
  if (status == Channel::Status::too_long) return "it wrote to a file that is not its own";
  if (take_kind(greeting) != MessageKind::loaded) return printable(greeting);
  std::string declared;
  if (control_.receive(declared, kLongestHostReply) != Channel::Status::received) return "";
  version_ = greeting;
  capabilities_ = parse_capabilities(declared, name_);
  return std::nullopt;
}

pid_t Target::start_worker(Seconds timeout, const Channel& connection, const Descriptor& output,
                           const Descriptor& answer_memory) {
  const std::scoped_lock lock(host_mutex_);
  tell(control_, MessageKind::start_worker, fmt::to_string(timeout.count()));
  reply_of_host();
  control_.send_channel(connection);
  control_.send_descriptor(output);
  control_.send_descriptor(answer_memory);
  const pid_t worker = std::stoi(reply_of_host());
  if (worker < 0)
    throw std::system_error(-worker, std::generic_category(), "cannot start a worker for " + name_);
  return worker;
}

std::string Target::stop_worker(pid_t worker) {
  const std::scoped_lock lock(host_mutex_);
  tell(control_, MessageKind::stop_worker, std::to_string(worker));
  std::string ending = "was lost with its host process";
  // A reply that came late would be taken for the next one.
  if (control_.receive(ending, kLongestHostReply) != Channel::Status::received)
    control_ = Channel();
  return ending;
}

std::string Target::reply_of_host() {
  std::string reply;
  if (control_.receive(reply, kLongestHostReply) == Channel::Status::received) return reply;
  if (is_abandoned()) throw Abandoned();
  throw std::runtime_error("the host process of " + name_ + " has been killed or stopped");
}

void Target::drain_host_output() {
  const std::unique_lock lock(host_mutex_, std::try_to_lock);
  if (lock) host_output_.drain();
}

}  // namespace poolcheck
