#include <sys/utsname.h>

#include <fstream>
#include <string>

#include "poolcheck/optimized/pool.hpp"
#include "poolcheck/suites/result.hpp"

namespace poolcheck {
namespace {

/// Linux names no model on most Arm machines, so there it is the architecture.
std::string processor_name() {
  std::ifstream facts("/proc/cpuinfo");
  for (std::string line; std::getline(facts, line) && !line.empty();) {
    const std::size_t value = line.find(": ");
    if (line.starts_with("model name") && value != std::string::npos) return line.substr(value + 2);
  }
  utsname system{};
  return ::uname(&system) == 0 ? system.machine : "unknown";
}

}  // namespace

const std::string& this_cpu() {
  static const std::string kCpu =
      processor_name() + " (" + std::string(optimized::instruction_sets().front().name) + ")";
  return kCpu;
}

}  // namespace poolcheck
