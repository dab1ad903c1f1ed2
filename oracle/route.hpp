#pragma once

#include "poolcheck/oracle/pooling.hpp"

namespace poolcheck::oracle {

/// Whether one pooling call of libtorch, with its own padding and ceil_mode, has these windows.
/// Decided from the attributes, so that libtorch works out the output size for itself.
bool has_native_windows(const Pooling& pooling);

/// Whether the output, and unless `native` every padded copy on the way to it, is of a sane size.
bool fits_in_memory(const Pooling& pooling, bool native);

}  // namespace poolcheck::oracle
