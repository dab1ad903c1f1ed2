#include "poolcheck/targets/registry.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "poolcheck/core/input_error.hpp"
#include "poolcheck/core/spelling.hpp"
#include "poolcheck/optimized/pool.hpp"
#include "poolcheck/targets/adapters.hpp"
#include "poolcheck/targets/recycling.hpp"
#include "poolcheck/targets/worker_context.hpp"

namespace poolcheck {
namespace {

std::vector<KnownTarget> make_known_targets() {
  std::vector<KnownTarget> targets{
      {"reference", "the scalar reference's principal answers",
       [](const std::string&) { return load_reference(); }},
      {"libtorch", "libtorch's own pooling calls, or compositions of its operations",
       [](const std::string&) { return load_libtorch(); }},
      {"optimized", "the Highway kernels, in both layouts on every instruction set of this CPU",
       [](const std::string&) { return load_optimized(optimized::instruction_sets()); }}};
  for (const auto instruction_set : optimized::instruction_sets()) {
    targets.push_back(
        {"optimized:" + lower_case(instruction_set.name),
         "the Highway kernels, in both layouts on " + std::string(instruction_set.name) + " only",
         [=](const std::string&) { return load_optimized({instruction_set}); }});
  }
  for (KnownTarget& built_in : targets) {
    built_in.load = [load = std::move(built_in.load)](const std::string& argument) {
      promise_silence();
      return load(argument);
    };
  }
  for (const auto more :
       {native_runtimes, python_runtimes, exec_targets, plugin_targets, python_targets}) {
    for (KnownTarget& foreign : more()) {
      foreign.load = [load = std::move(foreign.load)](const std::string& argument) {
        stop_recycling();
        return load(argument);
      };
      targets.push_back(std::move(foreign));
    }
  }
  return targets;
}

const KnownTarget* find_target(std::string_view text) {
  const std::string name = lower_case(text);
  const auto found = std::ranges::find_if(known_targets(), [&](const KnownTarget& target) {
    return name == target.name || (!target.argument.empty() && name.starts_with(target.name + ":"));
  });
  return found == known_targets().end() ? nullptr : &*found;
}

}  // namespace

const std::vector<KnownTarget>& known_targets() {
  static const std::vector<KnownTarget> kTargets = make_known_targets();
  return kTargets;
}

const KnownTarget& known_target(std::string_view text) {
  const KnownTarget* found = find_target(text);
  if (found == nullptr) {
    std::vector<std::string> known;
    for (const KnownTarget& target : known_targets())
      known.push_back(target.needs_argument ? target.name + ":" + target.argument : target.name);
    throw InputError(unknown_name("target", text, known));
  }
  const std::string_view rest = text.substr(found->name.size());
  if (rest == ":" || (rest.empty() && found->needs_argument))
    throw InputError(fmt::format("write the target as {}:{}", found->name, found->argument));
  return *found;
}

std::string identity_of(std::string_view name) {
  const KnownTarget* known = find_target(name);
  if (known == nullptr) return std::string(name);
  return known->name + std::string(known->needs_argument ? name.substr(known->name.size()) : "");
}

Targets start_targets(const std::vector<std::string>& names) {
  std::vector<std::string> wanted;
  for (const std::string& text : names) {
    const std::string& kind = known_target(text).name;
    const std::string name = kind + text.substr(kind.size());
    if (std::ranges::count(wanted, name) == 0) wanted.push_back(name);
  }
  Targets targets;
  targets.reserve(wanted.size());
  for (const std::string& name : wanted) {
    const KnownTarget& known = known_target(name);
    const std::string argument = name.substr(std::min(known.name.size() + 1, name.size()));
    targets.push_back(std::make_unique<Target>(
        name, [&] { return known.load(argument); }, known.gate_cases,
        Target::Start::in_background));
  }
  for (const auto& target : targets) target->require_start();
  return targets;
}

}  // namespace poolcheck
