#include "poolcheck/core/version.hpp"

namespace poolcheck {

std::string_view version() { return POOLCHECK_VERSION; }

}  // namespace poolcheck
