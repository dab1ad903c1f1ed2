#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <optional>
#include <ostream>

namespace poolcheck {

/// One redrawn bar on a terminal; elsewhere a plain line at each tenth of the run.
/// To be called from one thread at a time.
class Progress {
 public:
  using Time = std::chrono::steady_clock::time_point;

  Progress(std::ostream& stream, bool is_terminal,
           std::function<Time()> now = std::chrono::steady_clock::now);

  /// `done` and `total` count cases, `failed` verdicts. A total of 0 stands for an unknown one.
  /// Diagnosis may yet find that the baseline accepts a failure, so none is called failed here.
  void update(std::int64_t done, std::int64_t total, std::int64_t failed);

  /// For a run that ends after so long, whatever its total.
  void count_down(std::chrono::duration<double> time) { time_ = time; }

  /// Erases the bar.
  void finish();

 private:
  void draw_bar(std::int64_t done, std::int64_t total, std::int64_t failed);
  void print_time(std::int64_t done, std::int64_t failed);
  void print_line(std::int64_t done, std::int64_t total, std::int64_t failed);

  std::ostream& stream_;
  bool is_terminal_;
  std::function<Time()> now_;
  Time start_;
  std::optional<std::chrono::duration<double>> time_;
  std::optional<Time> printed_at_;
  std::optional<Time> drawn_at_;
  std::int64_t tenths_printed_ = 0;
};

}  // namespace poolcheck
