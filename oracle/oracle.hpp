#pragma once

#include <memory>

#include "poolcheck/core/implementation.hpp"

namespace poolcheck {

/// libtorch, answering from the raw case. Starts no thread, so the caller may fork afterwards.
std::unique_ptr<Implementation> make_oracle();

}  // namespace poolcheck
