#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "poolcheck/core/implementation.hpp"

namespace poolcheck {

inline constexpr std::int64_t kDefaultGateCases = 100'000;

/// What `--target NAME` or `--target NAME:ARGUMENT` can name.
struct KnownTarget {
  std::string name;
  std::string description;
  /// Runs in the target's host process. The argument is empty where none is given.
  std::function<std::unique_ptr<Implementation>(const std::string& argument)> load;
  std::string argument;  ///< As a usage line shows it, "COMMAND". Empty if it takes none.
  /// If so, the argument says what the target is. If not, only which build of it to load.
  bool needs_argument = false;
  std::string how_to_get;  ///< For one that is optional.
  /// The default of --cases unless it declares another: about a minute's worth at most.
  std::int64_t gate_cases = kDefaultGateCases;
  /// It is never called outside its own declaration, so another can only narrow that.
  bool is_bound_by_declaration = false;
};

// Each is defined in the folder of its name, and registered in registry.cpp.
std::vector<KnownTarget> exec_targets();
std::vector<KnownTarget> python_targets();
std::vector<KnownTarget> plugin_targets();
std::vector<KnownTarget> native_runtimes();
std::vector<KnownTarget> python_runtimes();

}  // namespace poolcheck
