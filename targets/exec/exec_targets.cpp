#include "poolcheck/targets/exec/program_target.hpp"
#include "poolcheck/targets/known_target.hpp"
#include "poolcheck/targets/worker_context.hpp"

namespace poolcheck {
namespace {

std::unique_ptr<Implementation> load_exec(const std::string& text) {
  const std::vector<std::string> command{"/bin/sh", "-c", text};
  const Seconds timeout = longest_start(Seconds(30));
  return program_target(command, try_program(command, timeout), timeout);
}

}  // namespace

std::vector<KnownTarget> exec_targets() {
  return {{.name = "exec",
           .description = "a program that reads a case a line and writes an answer a line",
           .load = load_exec,
           .argument = "COMMAND",
           .needs_argument = true,
           .gate_cases = 20'000}};
}

}  // namespace poolcheck
