#include <string>

#include "poolcheck/optimized/pool.hpp"
#include "poolcheck/suites/result.hpp"
#include "poolcheck/targets/processor.hpp"

namespace poolcheck {

const std::string& this_cpu() {
  static const std::string kCpu =
      processor_name() + " (" + std::string(optimized::instruction_sets().front().name) + ")";
  return kCpu;
}

}  // namespace poolcheck
