#include "poolcheck/cli/trust.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <sstream>

#include "poolcheck/core/input_error.hpp"
#include "poolcheck/core/spelling.hpp"
#include "poolcheck/targets/registry.hpp"

namespace poolcheck {
namespace {

namespace fs = std::filesystem;

/// Goes a name at a time: a link can lead out even if it dangles, or follows a missing folder.
bool stays_in_working_directory(const fs::path& path) {
  const fs::path top = fs::current_path();
  fs::path reached = top;
  for (const fs::path& name : path) {
    std::error_code error;
    reached = (reached / name).lexically_normal();
    if (!fs::is_symlink(reached, error)) continue;
    reached = fs::canonical(reached, error);
    if (error) return false;
  }
  return std::ranges::mismatch(top, reached).in1 == top.end();
}

}  // namespace

bool names_code(const std::string& target) {
  return target.size() > known_target(target).name.size();
}

bool is_working_directory_trusted() {
  const char* listed = std::getenv("POOLCHECK_TRUSTED");
  std::istringstream folders(listed == nullptr ? "" : listed);
  for (std::string folder; std::getline(folders, folder, ':');) {
    std::error_code ignored;
    // "." would trust every folder.
    if (folder.starts_with('/') && fs::equivalent(folder, ".", ignored)) return true;
  }
  return false;
}

void require_harmless(const Option& option, const std::string& value, const fs::path& file) {
  const bool runs_code = option.name == "target" && names_code(value);
  if (!runs_code && (!option.takes_path() || stays_in_working_directory(value))) return;
  throw InputError(
      fmt::format("{} {} would {}, and poolcheck only found this file. If you trust it, pass "
                  "--config {} or add "
                  "its folder to POOLCHECK_TRUSTED; if not, pass --no-config",
                  option.name, in_quotes(value),
                  runs_code ? "run code" : "lead out of the working directory", file.string()));
}

}  // namespace poolcheck
