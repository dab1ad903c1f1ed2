#include "poolcheck/targets/known_target.hpp"

namespace poolcheck {

std::vector<KnownTarget> exec_targets() { return {}; }

}  // namespace poolcheck
