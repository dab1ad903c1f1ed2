#pragma once

#include "poolcheck/core/attribute.hpp"
#include "poolcheck/reference/family.hpp"

namespace poolcheck {

enum class PaddingMode { given, valid, same_upper, same_lower };

/// What a valid case's attributes ask for, in any opset's spelling. A plan no longer shows it.
PaddingMode padding_mode_of(const Attributes& attributes, const OperatorVersion& version);

}  // namespace poolcheck
