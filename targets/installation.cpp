#include "poolcheck/targets/installation.hpp"

namespace poolcheck {

std::filesystem::path installed(const std::filesystem::path& relative) {
  return std::filesystem::read_symlink("/proc/self/exe").parent_path().parent_path() / relative;
}

}  // namespace poolcheck
