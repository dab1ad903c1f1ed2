#pragma once

#include "poolcheck/oracle/pooling.hpp"

namespace poolcheck::oracle {

enum class Route {
  /// One pooling call of libtorch, with its own padding and ceil_mode, has these windows. That is
  /// decided from the attributes, so that libtorch works out the output size for itself.
  native,
  /// One call on a padded copy. For small cases, whose time goes into the calls.
  padded,
  /// Any windows, in any number of axes, with several calls for each.
  by_axis
};

/// For a case with some output.
Route route_of(const Pooling& pooling, ElementType type);

/// Whether the output, and every copy on the way to it, is of a sane size.
bool fits_in_memory(const Pooling& pooling, Route route);

}  // namespace poolcheck::oracle
