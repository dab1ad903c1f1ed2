#include "poolcheck/generators/selection.hpp"

#include <algorithm>
#include <set>

#include "poolcheck/core/input_error.hpp"
#include "poolcheck/core/spelling.hpp"
#include "poolcheck/reference/opsets.hpp"

namespace poolcheck {
namespace {

template <class T>
bool allows(const std::vector<T>& wanted, const T& value) {
  return wanted.empty() || std::ranges::find(wanted, value) != wanted.end();
}

/// The opset versions under which to try one version of an operator.
std::set<int> versions_for(const std::vector<Opset>& opsets, const Family& family,
                           const OperatorVersion& version) {
  std::set<int> versions;
  if (allows(opsets, Opset{family.name})) versions.insert(version.since);
  for (const Opset& opset : opsets) {
    if (opset.family == family.name &&
        family.find_operator(version.op, opset.version) == &version) {
      versions.insert(opset.version);
    }
  }
  return versions;
}

}  // namespace

void Selection::check() const {
  for (const Opset& opset : opsets) family_of(opset);
  std::vector<std::string> known;
  for (const Family& family : families()) {
    for (const OperatorVersion& version : family.operators) {
      const bool is_new = std::ranges::find(known, version.op) == known.end();
      if (is_new && !versions_for(opsets, family, version).empty()) known.push_back(version.op);
    }
  }
  for (const std::string& op : ops) {
    if (std::ranges::find(known, op) != known.end()) continue;
    throw InputError((opsets.empty() ? "" : "in the selected opsets: ") +
                     unknown_name("operator", op, known));
  }
}

bool Selection::includes(const Case& question) const {
  return (allows(opsets, question.opset) || allows(opsets, Opset{question.opset.family})) &&
         allows(ops, question.op) && allows(types, question.input.type());
}

std::vector<Subject> Selection::subjects() const {
  check();
  std::vector<Subject> found;
  for (const Family& family : families()) {
    for (const OperatorVersion& version : family.operators) {
      std::vector<ElementType> usable;
      std::vector<ElementType> foreign;
      for (const ElementType type : kElementTypes) {
        if (allows(types, type)) (version.takes(type) ? usable : foreign).push_back(type);
      }
      if (usable.empty() || !allows(ops, version.op)) continue;
      for (const int number : versions_for(opsets, family, version)) {
        found.push_back({{family.name, number}, &version, usable, foreign});
      }
    }
  }
  if (found.empty()) {
    throw InputError(
        "no selected operator takes a selected dtype; `poolcheck list opsets` shows which do");
  }
  return found;
}

}  // namespace poolcheck
