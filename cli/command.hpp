#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "poolcheck/cli/arguments.hpp"

namespace poolcheck {

enum class ExitStatus { success = 0, failure = 1, wrong_input = 2 };

struct Command {
  std::string name;
  std::string operands;  ///< As the usage line shows them.
  std::size_t least_operands = 0;
  std::size_t most_operands = 0;
  std::string summary;
  std::string details;
  std::vector<Option> options;
  ExitStatus (*run)(const Arguments&) = nullptr;
};

// Each is defined in the file of its name, and registered in dispatch.cpp.
Command check_command();
Command sweep_command();
Command fuzz_command();
Command replay_command();
Command eval_command();
Command explain_command();
Command scan_command();
Command translate_command();
Command compare_command();
Command report_command();
Command diff_command();
Command list_command();
Command completion_command();

/// Runs the command that a whole command line names, and reports its errors.
ExitStatus dispatch(const std::vector<std::string>& words);

}  // namespace poolcheck
