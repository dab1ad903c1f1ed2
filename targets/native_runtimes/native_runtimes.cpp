#include "poolcheck/targets/known_target.hpp"

namespace poolcheck {

std::vector<KnownTarget> native_runtimes() { return {}; }

}  // namespace poolcheck
