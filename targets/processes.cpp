#include "poolcheck/targets/processes.hpp"

#include <fmt/format.h>
#include <sys/wait.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <map>
#include <sstream>

#include "poolcheck/core/parse.hpp"
#include "poolcheck/targets/descriptor.hpp"

namespace poolcheck {
namespace {

/// The start of a file about `process`. Empty if it has gone.
std::string read_proc(pid_t process, std::string_view name) {
  const Descriptor file(
      ::open(fmt::format("/proc/{}/{}", process, name).c_str(), O_RDONLY | O_CLOEXEC));
  std::array<char, 256> text{};
  const ssize_t got = ::read(file.number(), text.data(), text.size());
  return {text.data(), static_cast<std::size_t>(std::max<ssize_t>(got, 0))};
}

struct ProcessStatus {
  char state = 'X';
  pid_t parent = 0;
};

ProcessStatus status_of(pid_t process) {
  // "pid (name) state parent ...", where the name may hold anything.
  const std::string text = read_proc(process, "stat");
  const std::size_t name_end = text.rfind(')');
  if (name_end == std::string::npos || name_end + 4 >= text.size()) return {};
  const std::string_view rest = std::string_view(text).substr(name_end + 4);
  return {text[name_end + 2], parse_whole<pid_t>(rest.substr(0, rest.find(' '))).value_or(0)};
}

}  // namespace

std::vector<pid_t> process_tree(pid_t root) {
  // Not every kernel has the files that list a process's children.
  std::multimap<pid_t, pid_t> children;
  std::error_code error;
  for (std::filesystem::directory_iterator entry("/proc", error), end; !error && entry != end;
       entry.increment(error)) {
    const auto process = parse_whole<pid_t>(entry->path().filename().native());
    if (process && *process != root) children.emplace(status_of(*process).parent, *process);
  }
  std::vector<pid_t> tree{root};
  for (std::size_t next = 0; next < tree.size(); ++next) {
    const auto [first, last] = children.equal_range(tree[next]);
    for (auto child = first; child != last; ++child) tree.push_back(child->second);
  }
  return tree;
}

std::vector<pid_t> likely_process_tree(pid_t root) {
  static const bool kListsChildren = std::filesystem::exists("/proc/thread-self/children");
  if (!kListsChildren) return process_tree(root);
  std::vector<pid_t> tree{root};
  for (std::size_t next = 0; next < tree.size(); ++next) {
    std::error_code error;
    for (std::filesystem::directory_iterator
             thread(fmt::format("/proc/{}/task", tree[next]), error),
         end;
         !error && thread != end; thread.increment(error)) {
      std::ifstream children(thread->path() / "children");
      for (pid_t child = 0; children >> child;) {
        if (std::ranges::count(tree, child) == 0) tree.push_back(child);
      }
    }
  }
  return tree;
}

void kill_descendants(pid_t root) {
  for (const pid_t process : process_tree(root)) {
    if (process != root) ::kill(process, SIGKILL);
  }
}

int kill_and_reap(pid_t child) {
  if (!has_ended(child)) {
    // Or it would see its own children die, and might report that.
    ::kill(child, SIGSTOP);
    kill_descendants(child);
  }
  ::kill(-child, SIGKILL);
  ::kill(child, SIGKILL);
  int status = 0;
  uninterrupted([&] { return ::waitpid(child, &status, 0); });
  return status;
}

std::string describe_ending(int wait_status) {
  if (WIFEXITED(wait_status)) return fmt::format("exited with status {}", WEXITSTATUS(wait_status));
  return fmt::format("was killed by signal {} ({})", WTERMSIG(wait_status),
                     ::strsignal(WTERMSIG(wait_status)));
}

bool is_running(pid_t process) { return status_of(process).state == 'R'; }

bool has_ended(pid_t process) { return status_of(process).state == 'Z'; }

std::int64_t anonymous_memory(pid_t process) {
  std::int64_t mapped = 0;
  std::int64_t resident = 0;
  std::int64_t shared = 0;
  std::istringstream(read_proc(process, "statm")) >> mapped >> resident >> shared;
  return (resident - shared) * ::sysconf(_SC_PAGESIZE);
}

}  // namespace poolcheck
