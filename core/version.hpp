#pragma once

#include <string_view>

namespace poolcheck {

/// Of poolcheck itself: "0.1.0".
std::string_view version();

}  // namespace poolcheck
