#pragma once

#include "poolcheck/core/attribute.hpp"
#include "poolcheck/reference/family.hpp"
#include "poolcheck/reference/padding_mode.hpp"

namespace poolcheck {

/// What a valid case's attributes ask for, in any opset's spelling. A plan no longer shows it.
struct Modes {
  PaddingMode padding = PaddingMode::given;
  bool rounds_up = false;
  bool column_major = false;

  bool is_same() const {
    return padding == PaddingMode::same_upper || padding == PaddingMode::same_lower;
  }
};

Modes modes_of(const Attributes& attributes, const OperatorVersion& version);

}  // namespace poolcheck
