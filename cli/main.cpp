#include <fcntl.h>
#include <malloc.h>
#include <sys/resource.h>
#include <unistd.h>

#include <iostream>

#include "poolcheck/cli/command.hpp"

namespace {

/// Or a worker's socket would take the number of a closed stream, and get what is printed to it.
void reopen_closed_streams() {
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (::fcntl(stream, F_GETFD) < 0) ::open("/dev/null", O_RDWR);
  }
}

/// Each job holds a socket for each target.
void raise_open_file_limit() {
  rlimit limit{};
  if (::getrlimit(RLIMIT_NOFILE, &limit) != 0) return;
  limit.rlim_cur = limit.rlim_max;
  ::setrlimit(RLIMIT_NOFILE, &limit);
}

/// Or the memory of each large case goes back to the kernel, and is faulted in again for the next.
void keep_freed_memory() {
#ifdef __GLIBC__
  constexpr int kMegabyte = 1 << 20;
  ::mallopt(M_MMAP_THRESHOLD, 32 * kMegabyte);
  ::mallopt(M_TRIM_THRESHOLD, 64 * kMegabyte);
  ::mallopt(M_TOP_PAD, 16 * kMegabyte);
#endif
}

}  // namespace

int main(int argc, char** argv) {
  reopen_closed_streams();
  raise_open_file_limit();
  keep_freed_memory();
  // Cases on standard input are read a character at a time, which is slow through C's buffer.
  std::ios::sync_with_stdio(false);
  return static_cast<int>(poolcheck::dispatch({argv, argv + argc}));
}
