#pragma once

#include <filesystem>
#include <string>

#include "poolcheck/suites/result.hpp"

namespace poolcheck::reports {

struct NextStep {
  std::string purpose;  ///< "replay the first finding"
  std::string command;  ///< Quoted for the shell.
};

/// What to type after a run, in the folder where it ran. Its reports are in `out_dir`.
NextStep next_step(const Result& result, const std::filesystem::path& out_dir);

}  // namespace poolcheck::reports
