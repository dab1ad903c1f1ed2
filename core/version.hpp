#pragma once

#include <string_view>

namespace poolcheck {

/// Of poolcheck itself: major.minor.patch.
std::string_view version();

}  // namespace poolcheck
