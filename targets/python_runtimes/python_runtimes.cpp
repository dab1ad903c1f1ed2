#include "poolcheck/targets/known_target.hpp"

namespace poolcheck {

std::vector<KnownTarget> python_runtimes() { return {}; }

}  // namespace poolcheck
