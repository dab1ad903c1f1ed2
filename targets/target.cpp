#include "poolcheck/targets/target.hpp"

#include <fmt/format.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstring>
#include <system_error>

#include "poolcheck/core/input_error.hpp"
#include "poolcheck/core/spelling.hpp"
#include "poolcheck/targets/wire.hpp"

namespace poolcheck {
namespace {

constexpr Seconds kLongestLoad{120};

// The host's first message is one of these, followed by the version or the error.
constexpr char kLoaded = '+';
constexpr char kFailed = '-';
// A request to the host is this, or the process id of a worker to stop.
constexpr std::string_view kStart = "start";

/// Runs `body` in a child that dies with the calling thread, and never returns into the caller's
/// code.
template <class Body>
pid_t fork_child(const Body& body) {
  // Or the child would hold a copy of what is buffered, and might write it again.
  std::fflush(nullptr);
  const pid_t parent = ::getpid();
  const pid_t child = ::fork();
  if (child != 0) return child;
  ::prctl(PR_SET_PDEATHSIG, SIGKILL);
  try {
    if (::getppid() == parent) body();
  } catch (...) {
    std::abort();
  }
  ::_exit(0);
}

/// A child that is already on its way out keeps its own exit status.
std::string kill_and_describe(pid_t child) {
  ::kill(child, SIGKILL);
  int status = 0;
  while (::waitpid(child, &status, 0) < 0 && errno == EINTR) {
  }
  if (WIFEXITED(status)) return fmt::format("exited with status {}", WEXITSTATUS(status));
  return fmt::format("was killed by signal {} ({})", WTERMSIG(status),
                     ::strsignal(WTERMSIG(status)));
}

Outcome run_guarded(Implementation& implementation, const Case& question) {
  try {
    return implementation.run(question);
  } catch (const BrokenDown& error) {
    return error.breakdown();
  } catch (const std::bad_alloc&) {
    return Breakdown{Breakdown::Kind::memory, "ran out of memory"};
  } catch (const std::exception& error) {
    return Breakdown{Breakdown::Kind::crash, "threw an exception: " + in_quotes(error.what())};
  }
}

/// Answers case by case, so that a crash is pinned on the first case without an answer.
void serve_cases(Implementation& implementation, Channel& connection) {
  for (std::string batch; connection.receive(batch) == Channel::Status::received;) {
    const std::vector<Case> cases = decode_cases(batch).value();
    for (const Case& question : cases)
      connection.send(encode_outcome(run_guarded(implementation, question)));
  }
}

void serve_requests(Implementation& implementation, Channel& control) {
  for (std::string request; control.receive(request) == Channel::Status::received;) {
    if (request != kStart) {
      control.send(kill_and_describe(std::stoi(request)));
      continue;
    }
    control.send("ready");
    std::optional<Channel> connection = control.receive_channel();
    if (!connection) return;
    const pid_t worker = fork_child([&] {
      control = Channel();
      serve_cases(implementation, *connection);
    });
    control.send(std::to_string(worker < 0 ? -errno : worker));
  }
}

void run_host(const Target::Loader& load, Channel& control) {
  // What a target prints must not mix with answers, and its crashes must not fill the disk.
  ::dup2(STDERR_FILENO, STDOUT_FILENO);
  const rlimit no_core_files{0, 0};
  ::setrlimit(RLIMIT_CORE, &no_core_files);
  // Inherited as ignored, it would discard the workers' exit statuses.
  std::signal(SIGCHLD, SIG_DFL);
  std::unique_ptr<Implementation> implementation;
  try {
    implementation = load();
    parse_capabilities(implementation->capabilities(), "its capabilities");
    control.send(kLoaded + implementation->version());
    control.send(implementation->capabilities());
  } catch (const std::exception& error) {
    return control.send(kFailed + std::string(error.what()));
  }
  serve_requests(*implementation, control);
}

}  // namespace

Target::Target(std::string name, const Loader& load, std::int64_t gate_cases)
    : name_(std::move(name)), gate_cases_(gate_cases) {
  {
    auto ends = Channel::connected_pair();
    host_ = fork_child([&] {
      ends.first = Channel();
      run_host(load, ends.second);
    });
    if (host_ < 0) throw std::system_error(errno, std::generic_category(), "cannot start " + name_);
    control_ = std::move(ends.first);
  }
  std::string greeting;
  const Channel::Status status = control_.receive(greeting, kLongestLoad);
  if (status == Channel::Status::received && greeting.starts_with(kLoaded)) {
    version_ = greeting.substr(1);
    capabilities_ = parse_capabilities(reply_of_host(), name_);
    return;
  }
  std::string cause = "it " + kill_and_describe(host_);
  if (status == Channel::Status::received) cause = printable(greeting.substr(1));
  if (status == Channel::Status::timed_out)
    cause = fmt::format("it did not load in {} s", kLongestLoad.count());
  throw InputError(fmt::format("cannot start the target {}: {}", in_quotes(name_), cause));
}

Target::~Target() { kill_and_describe(host_); }

pid_t Target::start_worker(const Channel& connection) {
  const std::scoped_lock lock(control_mutex_);
  control_.send(kStart);
  reply_of_host();
  control_.send_channel(connection);
  const pid_t worker = std::stoi(reply_of_host());
  if (worker < 0)
    throw std::system_error(-worker, std::generic_category(), "cannot start a worker for " + name_);
  return worker;
}

std::string Target::stop_worker(pid_t worker) {
  const std::scoped_lock lock(control_mutex_);
  control_.send(std::to_string(worker));
  std::string ending = "was lost with its host process";
  control_.receive(ending);
  return ending;
}

std::string Target::reply_of_host() {
  std::string reply;
  if (control_.receive(reply) != Channel::Status::received) {
    throw std::runtime_error("the host process of " + name_ + " has been killed");
  }
  return reply;
}

}  // namespace poolcheck
