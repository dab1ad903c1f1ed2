#include "poolcheck/reference/family.hpp"

#include <algorithm>
#include <stdexcept>

namespace poolcheck {

bool OperatorVersion::takes(ElementType type) const {
  return std::ranges::find(types, type) != types.end();
}

bool OperatorVersion::has(std::string_view attribute) const {
  return std::ranges::find(attributes, attribute) != attributes.end();
}

std::string OperatorVersion::title() const {
  return since == 0 ? op : op + "-" + std::to_string(since);
}

const Rule* Family::find_rule(std::string_view short_name) const {
  const std::size_t length = name.size() + 1 + short_name.size();
  const auto found = std::ranges::find_if(rules, [&](const Rule& candidate) {
    return candidate.id.size() == length && candidate.id.ends_with(short_name);
  });
  return found == rules.end() ? nullptr : &*found;
}

const Rule& Family::rule(std::string_view short_name) const {
  if (const Rule* found = find_rule(short_name)) return *found;
  throw std::logic_error("there is no rule " + name + "/" + std::string(short_name));
}

const OperatorVersion* Family::find_operator(std::string_view op, int version) const {
  const OperatorVersion* newest = nullptr;
  for (const OperatorVersion& candidate : operators) {
    if (candidate.since <= version && candidate.op == op) newest = &candidate;
  }
  return newest;
}

std::vector<std::string> Family::operator_names() const {
  std::vector<std::string> names;
  for (const OperatorVersion& version : operators) {
    if (std::ranges::find(names, version.op) == names.end()) names.push_back(version.op);
  }
  return names;
}

}  // namespace poolcheck
