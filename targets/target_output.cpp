#include "poolcheck/targets/target_output.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdio>

#include "poolcheck/core/blanks.hpp"
#include "poolcheck/core/spelling.hpp"

namespace poolcheck {
namespace {

constexpr std::size_t kMostEchoed = 16384;
constexpr std::size_t kExcerptEnd = 400;

/// Lines are joined by " | ", without their indentation.
std::string on_one_line(std::string_view text) {
  std::string joined;
  while (!(text = trimmed(text)).empty()) {
    const std::string_view line = text.substr(0, text.find('\n'));
    if (!joined.empty()) joined += " | ";
    joined += printable(trimmed(line));
    text.remove_prefix(line.size());
  }
  return joined;
}

}  // namespace

void Echo::print(std::string_view text) {
  const std::scoped_lock lock(mutex_);
  if (is_muted_) return;
  std::string shown(text.substr(0, kMostEchoed - printed_));
  printed_ += shown.size();
  is_muted_ = shown.size() < text.size();
  if (is_muted_) {
    shown += fmt::format("\npoolcheck: {} has printed {} KiB; the rest of its output is dropped\n",
                         in_quotes(target_), kMostEchoed / 1024);
  }
  std::fwrite(shown.data(), 1, shown.size(), stderr);
}

void Echo::mute() {
  const std::scoped_lock lock(mutex_);
  is_muted_ = true;
}

void OutputPipe::drain() {
  std::string block(bytes_in_pipe(pipe_.reading), '\0');
  if (block.empty()) return;
  block.resize(std::max<ssize_t>(::read(pipe_.reading.number(), block.data(), block.size()), 0));
  echo_.print(block);
  const std::size_t for_head = std::min(kExcerptEnd - head_.size(), block.size());
  head_.append(block, 0, for_head);
  tail_.append(block, for_head);
  if (tail_.size() <= kExcerptEnd) return;
  tail_.erase(0, tail_.size() - kExcerptEnd);
  has_gap_ = true;
}

void OutputPipe::forget() {
  drain();
  head_.clear();
  tail_.clear();
  has_gap_ = false;
}

std::string OutputPipe::with_excerpt(const std::string& what) {
  drain();
  const std::string excerpt = on_one_line(head_ + (has_gap_ ? " [...] " : "") + tail_);
  return excerpt.empty() ? what : what + "; it printed: " + excerpt;
}

}  // namespace poolcheck
