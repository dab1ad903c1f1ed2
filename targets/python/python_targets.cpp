#include <cstdlib>
#include <system_error>

#include "poolcheck/core/input_error.hpp"
#include "poolcheck/core/spelling.hpp"
#include "poolcheck/targets/exec/program_target.hpp"
#include "poolcheck/targets/installation.hpp"
#include "poolcheck/targets/known_target.hpp"
#include "poolcheck/targets/outcome.hpp"
#include "poolcheck/targets/python/python_target.hpp"
#include "poolcheck/targets/worker_context.hpp"

namespace poolcheck {
namespace {

std::string default_interpreter() {
  const char* chosen = std::getenv("POOLCHECK_PYTHON");
  return chosen == nullptr || *chosen == '\0' ? "python3" : chosen;
}

/// The path may hold colons, but a function's name cannot.
std::unique_ptr<Implementation> load_file_and_function(const std::string& argument) {
  const std::size_t colon = argument.rfind(':');
  if (colon == std::string::npos || colon == 0 || colon + 1 == argument.size())
    throw InputError("write the target as python:FILE:FUNCTION");
  return load_python(argument.substr(0, colon), argument.substr(colon + 1));
}

}  // namespace

std::unique_ptr<Implementation> load_python(const std::filesystem::path& file,
                                            const std::string& function,
                                            const std::string& interpreter) {
  if (!std::filesystem::is_regular_file(file))
    throw InputError("there is no file " + in_quotes(file.string()));
  const std::vector<std::string> command{interpreter.empty() ? default_interpreter() : interpreter,
                                         installed("share/poolcheck/python/serve.py"), file,
                                         function};
  const Seconds timeout = longest_start(Seconds(120));
  try {
    ChildProgram trial(command);
    return program_target(command, {read_greeting(trial, timeout)}, timeout);
  } catch (const std::system_error& error) {
    throw InputError(std::string(error.what()) + "; POOLCHECK_PYTHON names the interpreter");
  } catch (const BrokenDown& error) {
    throw InputError(in_quotes(command.front()) + " " + error.what());
  }
}

std::vector<KnownTarget> python_targets() {
  return {{.name = "python",
           .description = "a Python function on NumPy arrays",
           .load = load_file_and_function,
           .argument = "FILE:FUNCTION",
           .needs_argument = true,
           .gate_cases = 20'000}};
}

}  // namespace poolcheck
