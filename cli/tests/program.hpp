#pragma once

#include <gtest/gtest.h>
#include <sys/wait.h>

#include <cstdlib>
#include <nlohmann/json.hpp>
#include <string>

#include "poolcheck/core/tests/support.hpp"

namespace poolcheck {

/// The options for a run on the target that `give_kernel` sets up.
inline const std::string kOnKernel =
    " --target 'exec:sh kernel' --opset onnx:22 --op MaxPool --jobs 1";

/// The program must need no variable. But without these a sanitizer's report would end it with
/// status 1, which is also that of a finding.
inline const std::string kBareProgram =
    R"(env -i ASAN_OPTIONS="${ASAN_OPTIONS-}" UBSAN_OPTIONS="${UBSAN_OPTIONS-}" )"
    R"(TBB_ENABLE_SANITIZERS="${TBB_ENABLE_SANITIZERS-}" "$POOLCHECK" )";

/// Runs the built program, as a script would.
class Program : public testing::Test {
 protected:
  /// Runs shell text in a scratch folder, where `poolcheck` is the program and $EXAMPLES a case
  /// file.
  int shell(const std::string& script) const {
    folder_.write("script", "poolcheck() { " + kBareProgram + "\"$@\"; }\n" + script);
    ::setenv("POOLCHECK", built_program().c_str(), 1);
    ::setenv("EXAMPLES", POOLCHECK_EXAMPLES, 1);
    ::setenv("FOLDER", folder_.path().c_str(), 1);
    // NOLINTNEXTLINE(bugprone-command-processor): a shell is how users run the program
    const int status = std::system("cd \"$FOLDER\" && sh script >out 2>err </dev/null");
    return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
  }

  int run(const std::string& arguments) const { return shell("poolcheck " + arguments); }

  /// Sends each of `signals` to a run as soon as the shell's `condition` holds.
  int stop(const std::string& arguments, const std::string& condition,
           const std::string& signals) const {
    return shell(kBareProgram + arguments + " &\n" + "for try in $(seq 2400); do { " + condition +
                 "; } 2>/dev/null && break; sleep 0.05; done\n" + "for signal in " + signals +
                 "; do kill -s $signal $!; done\nwait $!");
  }

  /// `slips` are names of poolcheck-trials, joined by '+'. With none the kernel is right.
  void give_kernel(const std::string& slips) const {
    folder_.write("kernel", slips.empty()
                                ? "exec '" + built_program() + "' eval"
                                : "exec '" + built("bin/poolcheck-trials") + "' serve " + slips);
  }

  nlohmann::json results(const std::string& dir = "poolcheck-out") const {
    return nlohmann::json::parse(folder_.read(dir + "/results.json"));
  }
  std::string out() const { return folder_.read("out"); }
  std::string err() const { return folder_.read("err"); }
  const ScratchFolder& folder() const { return folder_; }

 private:
  ScratchFolder folder_;
};

}  // namespace poolcheck
