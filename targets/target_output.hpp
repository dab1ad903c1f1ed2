#pragma once

#include <cstddef>
#include <mutex>
#include <string>
#include <string_view>

#include "poolcheck/targets/descriptor.hpp"

// What a target prints.
namespace poolcheck {

/// Copies the start of one target's output to standard error, for all its processes.
class Echo {
 public:
  explicit Echo(std::string target) : target_(std::move(target)) {}

  void print(std::string_view text);
  void mute();

 private:
  std::string target_;
  std::mutex mutex_;
  std::size_t printed_ = 0;
  bool is_muted_ = false;
};

/// The pipe that one process prints to, and an excerpt of what it has printed lately.
class OutputPipe {
 public:
  explicit OutputPipe(Echo& echo) : echo_(echo) { pipe_.reading.never_block(); }

  const Descriptor& reading() const { return pipe_.reading; }
  const Descriptor& writing() const { return pipe_.writing; }

  /// Reads what is there now, and so returns even during a flood.
  void drain();
  void forget();
  /// `what`, with the excerpt after it on the same line if there is one.
  std::string with_excerpt(const std::string& what);

 private:
  Echo& echo_;
  Pipe pipe_;
  // A sanitizer's report starts with the cause, and a traceback ends with it.
  std::string head_;
  std::string tail_;
  bool has_gap_ = false;
};

}  // namespace poolcheck
