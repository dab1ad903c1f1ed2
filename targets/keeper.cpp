#include "poolcheck/targets/keeper.hpp"

#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>

#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <iostream>
#include <optional>
#include <thread>

#include "poolcheck/targets/descriptor.hpp"
#include "poolcheck/targets/processes.hpp"
#include "poolcheck/targets/waiting.hpp"

namespace poolcheck {
namespace {

/// A process that is stuck in the kernel, or has become another user's, cannot be killed.
constexpr Seconds kLongestClearing{5};

/// Undoes the keeper's mask, and whatever the main process has chosen or inherited.
void restore_signals() {
  for (const int number : {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGPIPE, SIGCHLD, SIGXFSZ})
    std::signal(number, SIG_DFL);
  sigset_t none;
  ::sigemptyset(&none);
  ::sigprocmask(SIG_SETMASK, &none, nullptr);
}

/// Reaps orphans until `child` ends or is no longer wanted, and returns its wait status.
int watch_over(pid_t child) {
  sigset_t awaited;
  ::sigemptyset(&awaited);
  ::sigaddset(&awaited, SIGCHLD);
  ::sigaddset(&awaited, SIGTERM);
  while (::sigwaitinfo(&awaited, nullptr) != SIGTERM) {
    int status = 0;
    for (pid_t ended = 0; (ended = ::waitpid(-1, &status, WNOHANG)) > 0;) {
      if (ended == child) return status;
    }
  }
  return kill_and_reap(child);
}

/// In rounds, since a process can fork between being listed and being killed.
void clear_descendants() {
  const Deadline deadline(kLongestClearing);
  for (pid_t ended = 0; (ended = ::waitpid(-1, nullptr, WNOHANG)) >= 0 && !deadline.has_passed();) {
    if (ended > 0) continue;
    kill_descendants(::getpid());
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
}

[[noreturn]] void end_like(int wait_status) {
  if (WIFSIGNALED(wait_status)) {
    sigset_t fatal;
    ::sigemptyset(&fatal);
    ::sigaddset(&fatal, WTERMSIG(wait_status));
    std::signal(WTERMSIG(wait_status), SIG_DFL);
    ::sigprocmask(SIG_UNBLOCK, &fatal, nullptr);
    std::raise(WTERMSIG(wait_status));
  }
  ::_exit(WEXITSTATUS(wait_status));
}

}  // namespace

pid_t fork_child(int last_signal, const std::function<void()>& body) {
  // Or the child would hold a copy of what is buffered, and might write it again.
  std::cout.flush();
  std::fflush(nullptr);
  const pid_t parent = ::getpid();
  const pid_t child = ::fork();
  if (child != 0) return child;
  ::setpgid(0, 0);
  ::prctl(PR_SET_PDEATHSIG, last_signal);
  try {
    if (::getppid() == parent) body();
  } catch (...) {
    std::abort();
  }
  ::_exit(0);
}

pid_t start_keeper(const std::function<void()>& body, const std::function<void()>& tidy) {
  // From before the fork, so that no signal ends the keeper early or runs a handler of ours in it.
  sigset_t all;
  sigset_t before;
  ::sigfillset(&all);
  ::pthread_sigmask(SIG_SETMASK, &all, &before);
  const pid_t keeper = fork_child(SIGTERM, [&] {
    ::prctl(PR_SET_CHILD_SUBREAPER, 1);
    // Inherited as ignored, it would discard exit statuses.
    std::signal(SIGCHLD, SIG_DFL);
    // A target's crashes must not fill the disk.
    const rlimit no_core_files{0, 0};
    ::setrlimit(RLIMIT_CORE, &no_core_files);
    const pid_t child = fork_child(SIGKILL, [&] {
      restore_signals();
      body();
    });
    if (child < 0) ::_exit(EXIT_FAILURE);
    // So that it outlives a `killall -9 poolcheck`.
    ::prctl(PR_SET_NAME, "pool-keeper");
    tidy();
    const int status = watch_over(child);
    clear_descendants();
    end_like(status);
  });
  const int error = errno;
  ::pthread_sigmask(SIG_SETMASK, &before, nullptr);
  if (keeper < 0) throw std::system_error(error, std::generic_category(), "cannot start a process");
  return keeper;
}

int stop_keeper(pid_t keeper) {
  ::kill(keeper, SIGTERM);
  int status = 0;
  uninterrupted([&] { return ::waitpid(keeper, &status, 0); });
  return status;
}

}  // namespace poolcheck
