#pragma once

#include <optional>
#include <string>
#include <vector>

#include "poolcheck/targets/exec/child_program.hpp"

namespace poolcheck {

/// What a program opts into with its first line.
struct Greeting {
  std::string version;
  std::string capabilities;
  bool is_binary = false;
  bool wants_plan = false;
  bool wants_path = false;
};

/// What a trial run shows about a program.
struct Manner {
  std::optional<Greeting> greeting;
  Seconds start_up{0};  ///< 0 if unknown.
};

/// Reads the greeting of a program that is known to have one. Throws BrokenDown, or an InputError
/// for a greeting that is wrong or reports an error.
Greeting read_greeting(ChildProgram& program, Seconds timeout);

/// Tries a program that may or may not greet. Throws an InputError if it cannot start.
Manner try_program(const std::vector<std::string>& command, Seconds timeout);

}  // namespace poolcheck
