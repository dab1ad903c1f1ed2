#include "poolcheck/targets/registry.hpp"

#include <algorithm>

#include "poolcheck/core/input_error.hpp"
#include "poolcheck/core/spelling.hpp"
#include "poolcheck/optimized/pool.hpp"
#include "poolcheck/targets/adapters.hpp"

namespace poolcheck {
namespace {

std::vector<KnownTarget> make_known_targets() {
  std::vector<KnownTarget> targets{
      {"reference", "the scalar reference's principal answers", load_reference},
      {"libtorch", "libtorch's own pooling calls, or compositions of its operations",
       load_libtorch},
      {"optimized", "the Highway kernels, in both layouts on every instruction set of this CPU",
       [] { return load_optimized(optimized::instruction_sets()); }}};
  for (const auto instruction_set : optimized::instruction_sets()) {
    targets.push_back(
        {"optimized:" + lower_case(instruction_set.name),
         "the Highway kernels, in both layouts on " + std::string(instruction_set.name) + " only",
         [=] { return load_optimized({instruction_set}); }});
  }
  return targets;
}

}  // namespace

const KnownTarget& known_target(std::string_view name) {
  std::vector<std::string> known;
  for (const KnownTarget& target : known_targets()) {
    if (target.name == lower_case(name)) return target;
    known.push_back(target.name);
  }
  throw InputError(unknown_name("target", name, known));
}

const std::vector<KnownTarget>& known_targets() {
  static const std::vector<KnownTarget> kTargets = make_known_targets();
  return kTargets;
}

Targets start_targets(const std::vector<std::string>& names) {
  std::vector<const KnownTarget*> wanted;
  for (const std::string& name : names) {
    const KnownTarget* known = &known_target(name);
    if (std::ranges::find(wanted, known) == wanted.end()) wanted.push_back(known);
  }
  Targets targets;
  targets.reserve(wanted.size());
  for (const KnownTarget* known : wanted)
    targets.push_back(std::make_unique<Target>(known->name, known->load));
  return targets;
}

}  // namespace poolcheck
