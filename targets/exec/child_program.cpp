#include "poolcheck/targets/exec/child_program.hpp"

#include <poll.h>
#include <spawn.h>
#include <sys/wait.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstdlib>
#include <thread>

#include "poolcheck/core/spelling.hpp"
#include "poolcheck/targets/processes.hpp"

namespace poolcheck {
namespace {

constexpr Seconds kGlance{0.002};
constexpr Seconds kLongestSettling{0.2};

pid_t spawn(std::vector<std::string> command, const Descriptor& input, const Descriptor& output,
            ChildProgram::Errors errors) {
  std::vector<char*> words;
  words.reserve(command.size() + 1);
  for (std::string& word : command) words.push_back(word.data());
  words.push_back(nullptr);

  posix_spawn_file_actions_t actions;
  ::posix_spawn_file_actions_init(&actions);
  ::posix_spawn_file_actions_adddup2(&actions, input.number(), STDIN_FILENO);
  ::posix_spawn_file_actions_adddup2(&actions, output.number(), STDOUT_FILENO);
  if (errors == ChildProgram::Errors::dropped)
    ::posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
  posix_spawnattr_t attributes;
  ::posix_spawnattr_init(&attributes);
  sigset_t restored;
  ::sigemptyset(&restored);
  ::sigaddset(&restored, SIGPIPE);
  ::posix_spawnattr_setsigdefault(&attributes, &restored);
  ::posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGDEF);

  pid_t process = -1;
  const int error =
      ::posix_spawnp(&process, words.front(), &actions, &attributes, words.data(), environ);
  ::posix_spawnattr_destroy(&attributes);
  ::posix_spawn_file_actions_destroy(&actions);
  if (error == 0) return process;
  throw std::system_error(error, std::generic_category(), "cannot run " + in_quotes(command[0]));
}

}  // namespace

ChildProgram::ChildProgram(std::vector<std::string> command, Errors errors) {
  std::signal(SIGPIPE, SIG_IGN);
  ::setenv("PYTHONUNBUFFERED", "1", /*replace=*/0);
  Pipe input;
  Pipe output;
  process_ = spawn(std::move(command), input.reading, output.writing, errors);
  input_ = std::move(input.writing);
  output_ = std::move(output.reading);
  input_.never_block();
  output_.never_block();
}

ChildProgram::~ChildProgram() {
  if (!wait_status_) kill_and_reap(process_);
}

void ChildProgram::write(std::string_view bytes) {
  queued_.erase(0, std::exchange(queued_from_, 0));
  queued_ += bytes;
  write_queued();
}

void ChildProgram::write_queued() {
  const ssize_t sent =
      ::write(input_.number(), queued_.data() + queued_from_, queued_.size() - queued_from_);
  if (sent <= 0) return;
  queued_from_ += sent;
  written_ += sent;
}

bool ChildProgram::read_available() {
  std::array<char, 65536> block;  // Not cleared, as this runs for every case.
  const ssize_t got = ::read(output_.number(), block.data(), block.size());
  if (got == 0) output_.close();
  if (got > 0) unread_.append(block.data(), got);
  return got > 0;
}

ChildProgram::Event ChildProgram::read_more(const Deadline& deadline) {
  while (output_.is_open()) {
    const bool has_queued = queued_from_ < queued_.size();
    const bool is_last_look = deadline.has_passed();
    std::array<pollfd, 2> pipes{{{output_.number(), POLLIN, 0},
                                 {is_input_broken_ ? -1 : input_.number(),
                                  static_cast<short>(has_queued ? POLLOUT : 0), 0}}};
    const int ready = ::poll(pipes.data(), pipes.size(), deadline.milliseconds(kLookInterval));
    if ((pipes[1].revents & POLLERR) != 0) is_input_broken_ = true;
    if ((pipes[1].revents & POLLOUT) != 0) write_queued();
    if (pipes[0].revents != 0 && read_available()) return Event::output;
    if (ready == 0) {
      // A process that it left behind may keep the pipe open.
      if (has_exited()) return read_available() ? Event::output : Event::ended;
      if (is_input_broken_ && (has_queued || bytes_in_pipe(input_) > 0)) return Event::deaf;
    }
    if (is_last_look && output_.is_open()) return Event::timed_out;
  }
  return Event::ended;
}

bool ChildProgram::shows_life(const Deadline& deadline) {
  while (!has_read() && unread_.empty()) {
    if (read_more(Deadline(kGlance)) != Event::timed_out) return true;
    if (deadline.has_passed()) return false;
  }
  return true;
}

void ChildProgram::settle() {
  if (!std::exchange(knows_family_, true)) family_ = process_tree(process_);
  const Deadline deadline(kLongestSettling);
  for (std::chrono::microseconds pause(10); std::ranges::any_of(family_, is_running); pause *= 2) {
    // One that is never idle would slow every case.
    if (deadline.has_passed()) std::erase_if(family_, is_running);
    std::this_thread::sleep_for(pause);
  }
  read_available();
}

bool ChildProgram::has_exited() {
  int status = 0;
  if (!wait_status_ && ::waitpid(process_, &status, WNOHANG) == process_) wait_status_ = status;
  return wait_status_.has_value();
}

std::optional<int> ChildProgram::wait_for_exit(const Deadline& deadline) {
  while (!has_exited() && !deadline.has_passed()) std::this_thread::sleep_for(kGlance);
  return wait_status_;
}

}  // namespace poolcheck
