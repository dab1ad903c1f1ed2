#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "poolcheck/cli/command.hpp"
#include "poolcheck/cli/options.hpp"
#include "poolcheck/reports/progress.hpp"

namespace poolcheck {

/// One run of a command, from starting its targets to its exit status. Ctrl-C ends the cases early,
/// and a second one the program.
class Session {
 public:
  /// `usual` are the targets where none is named.
  explicit Session(const Arguments& arguments,
                   const std::vector<std::string>& usual = {"optimized", "libtorch"});
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;

  const Targets& targets() const { return targets_; }
  const RunOptions& options() const { return options_; }
  Progress& progress() { return progress_; }

  /// Adds what only the command line knows.
  void describe(Result& result) const;
  /// Updates the baseline if that was asked for, prints the summary and writes the reports.
  ExitStatus finish(Result result);

 private:
  const Arguments& arguments_;
  RunOptions options_;
  Targets targets_;
  Progress progress_;
};

/// Runs `suite` in a session of its own.
ExitStatus run_and_report(const Arguments& arguments,
                          const std::function<Result(const Targets&, const RunOptions&)>& suite);

/// Prints the summary and writes the reports.
ExitStatus publish(const Result& result, const std::filesystem::path& out);

}  // namespace poolcheck
