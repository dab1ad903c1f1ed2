#pragma once

#include <functional>
#include <vector>

#include "poolcheck/core/answer.hpp"
#include "poolcheck/targets/plugin/guarded_buffer.hpp"

namespace poolcheck::plugin {

using PlacedCall = std::function<Answer(const Placement&)>;

/// Runs `call` against each guard, with two poisons, and throws BrokenDown if the poison shows in
/// its answer. Returns both answers if they differ for another reason, as the order of a sum may
/// rightly depend on alignment or on threads.
std::vector<Answer> examine(const PlacedCall& call);

}  // namespace poolcheck::plugin
