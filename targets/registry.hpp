#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "poolcheck/targets/target.hpp"

namespace poolcheck {

/// A target that `--target` can name.
struct KnownTarget {
  std::string name;
  std::string description;
  Target::Loader load;
};

const std::vector<KnownTarget>& known_targets();

/// In any letter case. Throws an InputError with the nearest name.
const KnownTarget& known_target(std::string_view name);

/// Starts each named target once, in any letter case. Throws InputError for a name that is
/// unknown, before it starts any, and for a target that does not start.
Targets start_targets(const std::vector<std::string>& names);

}  // namespace poolcheck
