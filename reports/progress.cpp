#include "poolcheck/reports/progress.hpp"

#include <algorithm>
#include <cmath>
#include <string>
#include <utility>

#include "poolcheck/reports/text.hpp"

namespace poolcheck {
namespace {

using namespace reports;

constexpr std::chrono::milliseconds kRedrawInterval{100};
constexpr std::int64_t kBarWidth = 20;
constexpr std::string_view kEraseLine = "\r\x1b[K";
// A bar that wrapped on a narrow terminal could not be erased.
constexpr std::string_view kWrapOff = "\x1b[?7l";
constexpr std::string_view kWrapOn = "\x1b[?7h";

/// How many of `steps` equal steps are complete.
std::int64_t steps_done(std::int64_t done, std::int64_t total, std::int64_t steps) {
  if (total <= 0) return 0;
  const long double part = std::clamp<std::int64_t>(done, 0, total);
  return static_cast<std::int64_t>(part * steps / total);
}

}  // namespace

Progress::Progress(std::ostream& stream, bool is_terminal, std::function<Time()> now)
    : stream_(stream), is_terminal_(is_terminal), now_(std::move(now)), start_(now_()) {}

void Progress::update(std::int64_t done, std::int64_t total, std::int64_t failed) {
  if (is_terminal_) {
    draw_bar(done, time_ ? 0 : total, failed);
  } else if (time_) {
    print_time(done, failed);
  } else {
    print_line(done, total, failed);
  }
}

void Progress::finish() {
  if (drawn_at_) stream_ << kEraseLine << std::flush;
  drawn_at_.reset();
}

void Progress::draw_bar(std::int64_t done, std::int64_t total, std::int64_t failed) {
  const Time now = now_();
  if (drawn_at_ && now - *drawn_at_ < kRedrawInterval) return;
  drawn_at_ = now;

  std::vector<std::string> parts;
  if (total > 0) {
    std::string bar(steps_done(done, total, kBarWidth), '#');
    bar.resize(kBarWidth, '.');
    parts.push_back("[" + bar + "] " + grouped(done) + "/" + grouped(total));
  } else {
    parts.push_back(counted(done, "case"));
  }
  if (failed > 0) parts.push_back(grouped(failed) + " to diagnose");
  const double seconds = std::chrono::duration<double>(now - start_).count();
  if (done > 0 && seconds > 0) {
    const double rate = static_cast<double>(done) / seconds;
    parts.push_back(rate >= 1 ? grouped(std::llround(rate)) + "/s"
                              : duration_text(1 / rate) + " each");
    if (total > done) {
      parts.push_back(duration_text(static_cast<double>(total - done) / rate) + " left");
    }
  }
  if (time_ && std::isfinite(time_->count()))
    parts.push_back(duration_text(std::max(time_->count() - seconds, 0.0)) + " left");
  std::string line(kEraseLine);
  line.append(kWrapOff).append(joined(parts, "  ")).append(kWrapOn);
  stream_ << line << std::flush;
}

void Progress::print_time(std::int64_t done, std::int64_t failed) {
  const Time now = now_();
  const double interval = std::clamp(time_->count() / 10, 1.0, 60.0);
  if (now - printed_at_.value_or(start_) < std::chrono::duration<double>(interval)) return;
  printed_at_ = now;
  stream_ << duration_text(std::chrono::duration<double>(now - start_).count()) + ": " +
                 counted(done, "case") + ", " + grouped(failed) + " to diagnose\n"
          << std::flush;
}

void Progress::print_line(std::int64_t done, std::int64_t total, std::int64_t failed) {
  const std::int64_t tenths = steps_done(done, total, 10);
  if (tenths <= tenths_printed_) return;
  tenths_printed_ = tenths;
  stream_ << grouped(tenths * 10) + "%: " + grouped(done) + " of " + counted(total, "case") + ", " +
                 grouped(failed) + " to diagnose\n"
          << std::flush;
}

}  // namespace poolcheck
