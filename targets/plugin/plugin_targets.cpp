#include "poolcheck/targets/known_target.hpp"

namespace poolcheck {

std::vector<KnownTarget> plugin_targets() { return {}; }

}  // namespace poolcheck
