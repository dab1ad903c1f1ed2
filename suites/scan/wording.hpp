#pragma once

#include <string>

#include "poolcheck/core/attribute.hpp"

// How a scan spells layers for people.
namespace poolcheck {

/// "ceil_mode=1 kernel_shape=[3,3]"
std::string attributes_text(const Attributes& attributes);

}  // namespace poolcheck
