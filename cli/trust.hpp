#pragma once

#include <filesystem>
#include <string>

#include "poolcheck/cli/arguments.hpp"

// A configuration file that merely lies in the working directory may be a stranger's.
namespace poolcheck {

/// Whether the target's own text says what to run or load, as in exec:COMMAND or openvino:PATH.
bool names_code(const std::string& target);

/// It is one of the folders in POOLCHECK_TRUSTED.
bool is_working_directory_trusted();

/// Throws an InputError, which says how to allow it, if the option would run code that `file` has
/// chosen or reach out of the working directory.
void require_harmless(const Option& option, const std::string& value,
                      const std::filesystem::path& file);

}  // namespace poolcheck
