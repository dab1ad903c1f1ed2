#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "poolcheck/targets/known_target.hpp"
#include "poolcheck/targets/target.hpp"

namespace poolcheck {

const std::vector<KnownTarget>& known_targets();

/// The one that `text` names, with or without an argument, in any letter case. Throws an
/// InputError with the nearest name.
const KnownTarget& known_target(std::string_view text);

/// What baselines and the ids of findings call a target: its name, less the path of a build.
std::string identity_of(std::string_view name);

/// Starts each named target once. Throws InputError for a name that is unknown, before it starts
/// any, and for a target that does not start.
Targets start_targets(const std::vector<std::string>& names);

}  // namespace poolcheck
