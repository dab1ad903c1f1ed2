#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "poolcheck/cli/command.hpp"

namespace poolcheck {

/// An option that a line of a configuration file gives.
struct ConfiguredOption {
  std::string place;  ///< "poolcheck.ini:3"
  std::string name;
  std::string value;  ///< Empty for a flag. A path is from the working directory.
};

/// What a team's configuration file adds to one call. Whatever is wrong with it is an InputError.
class Configuration {
 public:
  /// Reads the file that applies to `given`, if there is one. Its sections name `commands`.
  Configuration(const Arguments& given, const Command& command,
                const std::vector<Command>& commands);

  /// The call with the file's options written out, so that it means the same without the file.
  const Arguments& arguments() const { return arguments_; }
  /// The file and what it added, in a line. Empty if no file was read.
  const std::string& announcement() const { return announcement_; }
  /// `message`, after the file and line if it is about one of the file's options.
  std::string locate(const std::string& message) const;

 private:
  std::vector<ConfiguredOption> options_;
  Arguments arguments_;
  std::string announcement_;
};

}  // namespace poolcheck
