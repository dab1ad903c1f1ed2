#include "poolcheck/cli/running.hpp"

#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <csignal>
#include <cstdlib>
#include <ctime>
#include <iostream>
#include <string_view>

#include "poolcheck/core/environment.hpp"
#include "poolcheck/core/input_error.hpp"
#include "poolcheck/core/spelling.hpp"
#include "poolcheck/reports/report_files.hpp"
#include "poolcheck/reports/terminal.hpp"
#include "poolcheck/suites/baseline_update.hpp"

namespace poolcheck {
namespace {

std::atomic<bool> is_interrupted = false;
std::atomic<int> interrupting_signal = 0;
std::atomic<std::int64_t> interrupted_at = 0;

std::int64_t milliseconds_now() {
  timespec now{};
  ::clock_gettime(CLOCK_MONOTONIC, &now);
  return (std::int64_t{now.tv_sec} * 1000) + (now.tv_nsec / 1'000'000);
}

void die_of(int signal) {
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

void note_interruption(int signal) {
  constexpr std::string_view kNotice =
      "\npoolcheck: finishing the report; interrupt again to quit\n";
  // `timeout` and other wrappers deliver one interruption twice: to the child and to its group.
  constexpr std::int64_t kEchoMilliseconds = 1000;
  const std::int64_t now = milliseconds_now();
  if (std::int64_t first = 0; !interrupted_at.compare_exchange_strong(first, now)) {
    if (now - first > kEchoMilliseconds) die_of(signal);
    return;
  }
  interrupting_signal = signal;
  is_interrupted = true;
  Target::abandon();
  [[maybe_unused]] const ssize_t written = ::write(STDERR_FILENO, kNotice.data(), kNotice.size());
}

/// A scheduler sends SIGTERM when the time is up.
void catch_interruptions() {
  struct sigaction action{};
  action.sa_handler = note_interruption;
  action.sa_flags = SA_RESTART;
  for (const int signal : {SIGINT, SIGTERM}) ::sigaction(signal, &action, nullptr);
}

/// CI systems often attach a terminal that keeps every redrawn line.
bool is_interactive(int stream) {
  const char* terminal = std::getenv("TERM");
  return ::isatty(stream) == 1 && !environment_value("CI") &&
         (terminal == nullptr || std::string_view(terminal) != "dumb");
}

}  // namespace

Session::Session(const Arguments& arguments, const std::vector<std::string>& usual)
    : arguments_(arguments),
      options_(run_options_of(arguments)),
      targets_(targets_of(arguments, usual)),
      progress_(std::cerr, is_interactive(STDERR_FILENO)) {
  at_place("--out", [&] { prepare_report_dir(out_of(arguments)); });
  // Neither a reader that leaves early, such as `head`, nor a limit on file size may end the run.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  catch_interruptions();
  options_.interrupted = &is_interrupted;
  options_.on_progress = [this](std::int64_t done, std::int64_t total, std::int64_t failed) {
    progress_.update(done, total, failed);
  };
}

void Session::describe(Result& result) const {
  result.run.command = arguments_.command_line();
  result.run.judging_options = judging_options_of(arguments_);
  result.run.types = selection_of(arguments_).types;
  result.run.is_large = arguments_.has("large");
  if (!arguments_.configuration_file().empty()) {
    const std::string note =
        "Options were read from " + printable(arguments_.configuration_file()) + ".";
    if (std::ranges::count(result.notes, note) == 0) result.notes.push_back(note);
  }
  // Stored cases need no declaration to go by, and show what was left out as unsupported.
  if (result.run.suite == "replay" || result.run.suite == "scan") return;
  for (std::size_t number = 0; number < targets_.size(); ++number)
    result.targets[number].left_out =
        left_out(selection_of(arguments_), targets_[number]->capabilities());
}

ExitStatus Session::finish(Result result) {
  progress_.finish();
  describe(result);
  if (arguments_.has("update-baseline") && !result.run.is_incomplete &&
      result.total().judged() > 0) {
    const std::filesystem::path file = *arguments_.text("baseline");
    write_file(file, update_baseline(file, result));
  }
  const ExitStatus status = publish(result, out_of(arguments_));
  if (result.run.is_incomplete && is_interrupted) {
    // A shell script stops only if its command has died of the signal.
    targets_.clear();
    die_of(interrupting_signal);
  }
  return status;
}

ExitStatus run_and_report(const Arguments& arguments,
                          const std::function<Result(const Targets&, const RunOptions&)>& suite) {
  Session session(arguments);
  return session.finish(suite(session.targets(), session.options()));
}

ExitStatus publish(const Result& result, const std::filesystem::path& out) {
  // The summary first, so that a full disk does not lose the verdict too.
  std::cout << terminal_summary(result, out,
                                is_interactive(STDOUT_FILENO) && !environment_value("NO_COLOR"))
            << std::flush;
  write_reports(result, out);
  return result.passed() ? ExitStatus::success : ExitStatus::failure;
}

}  // namespace poolcheck
