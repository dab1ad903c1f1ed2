#pragma once

#include <cstddef>
#include <optional>
#include <string_view>

#include "poolcheck/targets/descriptor.hpp"
#include "poolcheck/targets/waiting.hpp"

namespace poolcheck {

/// Memory that a worker shares with the main process. Answers put here cost no system call, and
/// outlive a crash. The main process trusts nothing in it.
class AnswerBuffer {
 public:
  /// Both processes make their buffer from the same one.
  static Descriptor new_memory();

  explicit AnswerBuffer(const Descriptor& memory);
  AnswerBuffer(const AnswerBuffer&) = delete;
  AnswerBuffer& operator=(const AnswerBuffer&) = delete;
  ~AnswerBuffer();

  // The worker's side.
  /// False if there is no room.
  bool put(std::string_view answer);
  void ask_for_time(Seconds extra);
  bool is_output_noted() const;

  // The main process's side.
  bool has_answer() const;
  /// Valid until `clear`. Nothing if the buffer is damaged.
  std::optional<std::string_view> take();
  Seconds time_asked_for() const;
  /// Says that the worker's output pipe was not empty, before emptying it.
  void note_output();
  /// Only while the worker waits.
  void clear();

 private:
  struct Header;

  char* mapping_ = nullptr;
  Header* header_ = nullptr;
  char* data_ = nullptr;
  std::size_t capacity_ = 0;
  std::size_t taken_ = 0;
};

}  // namespace poolcheck
