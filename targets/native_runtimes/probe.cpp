#include "poolcheck/targets/native_runtimes/probe.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <cstring>
#include <system_error>

#include "poolcheck/core/input_error.hpp"

namespace poolcheck::native {
namespace {

/// Exits with 0 after writing the result, and with 1 after writing an error.
[[noreturn]] void answer_probe(const std::function<std::string()>& question, int pipe) {
  ::prctl(PR_SET_PDEATHSIG, SIGKILL);
  std::string text;
  int status = 0;
  try {
    text = question();
  } catch (const std::exception& error) {
    text = error.what();
    status = 1;
  }
  ::_exit(::write(pipe, text.data(), text.size()) == std::ssize(text) ? status : 1);
}

std::string read_to_end(int pipe) {
  std::string text;
  for (std::array<char, 1024> block{};;) {
    const ssize_t count = ::read(pipe, block.data(), block.size());
    if (count > 0) {
      text.append(block.data(), count);
    } else if (count == 0 || errno != EINTR) {
      return text;
    }
  }
}

}  // namespace

std::string probe(const std::function<std::string()>& question) {
  std::array<int, 2> ends{};
  if (::pipe2(ends.data(), O_CLOEXEC) != 0)
    throw std::system_error(errno, std::generic_category(), "cannot make a pipe");
  const pid_t child = ::fork();
  const int fork_error = errno;
  if (child == 0) answer_probe(question, ends[1]);
  ::close(ends[1]);
  std::string text = read_to_end(ends[0]);
  ::close(ends[0]);
  if (child < 0) throw std::system_error(fork_error, std::generic_category(), "cannot fork");
  int status = 0;
  while (::waitpid(child, &status, 0) < 0 && errno == EINTR) {
  }
  if (WIFSIGNALED(status)) {
    throw InputError(fmt::format("it was killed by signal {} ({}) on its first model",
                                 WTERMSIG(status), ::strsignal(WTERMSIG(status))));
  }
  if (WEXITSTATUS(status) == 0) return text;
  throw InputError(
      text.empty() ? fmt::format("it exited with status {} on its first model", WEXITSTATUS(status))
                   : text);
}

}  // namespace poolcheck::native
