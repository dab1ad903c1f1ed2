#pragma once

#include <sys/types.h>

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "poolcheck/targets/descriptor.hpp"
#include "poolcheck/targets/waiting.hpp"

namespace poolcheck {

/// A running program, with pipes to its standard input and output. No call waits past its deadline,
/// whatever the program does.
class ChildProgram {
 public:
  enum class Event {
    output,  ///< There is more in `unread`.
    ended,   ///< It has exited or closed its output, and everything has been read.
    deaf,    ///< It has closed its input with some of it unread.
    timed_out,
  };

  enum class Errors { shown, dropped };

  /// Looks for the first word of `command` on PATH. Throws std::system_error.
  explicit ChildProgram(std::vector<std::string> command, Errors errors = Errors::shown);
  ChildProgram(const ChildProgram&) = delete;
  ChildProgram& operator=(const ChildProgram&) = delete;
  /// Kills it, with its descendants.
  ~ChildProgram();

  /// What the pipe cannot take now is written during `read_more`.
  void write(std::string_view bytes);
  void close_input() { input_.close(); }
  /// Whether it has taken anything from its input.
  bool has_read() const { return written_ > bytes_in_pipe(input_); }

  Event read_more(const Deadline& deadline);
  /// Its output so far. The caller erases what it has dealt with.
  std::string& unread() { return unread_; }

  /// Waits until it has read something, has written something or has ended. False if it does none.
  bool shows_life(const Deadline& deadline);
  /// Waits briefly until it is idle, and reads what it has written by then.
  void settle();
  /// Its wait status, or nothing if it still runs at the deadline.
  std::optional<int> wait_for_exit(const Deadline& deadline);

 private:
  void write_queued();
  bool read_available();
  bool has_exited();

  pid_t process_ = -1;
  std::optional<int> wait_status_;
  Descriptor input_;
  Descriptor output_;
  bool is_input_broken_ = false;
  std::string queued_;
  std::size_t queued_from_ = 0;
  std::size_t written_ = 0;
  std::string unread_;
  std::vector<pid_t> family_;  ///< Those of its processes that `settle` waits for.
  bool knows_family_ = false;
};

}  // namespace poolcheck
