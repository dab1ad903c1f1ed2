#include "poolcheck/suites/changes.hpp"

#include <algorithm>

#include "poolcheck/targets/registry.hpp"

namespace poolcheck {
namespace {

/// An alias counts only against a result from before there were causes, which lists no operators.
bool is_former_name(const Finding& old, const Finding& named) {
  return old.ops.empty() && std::ranges::count(named.aliases, old.id) > 0;
}

bool has_finding(const Result& result, const Finding& wanted) {
  return std::ranges::any_of(result.findings, [&](const Finding& finding) {
    return finding.id == wanted.id || is_former_name(finding, wanted) ||
           is_former_name(wanted, finding);
  });
}

bool has_tested(const Result& result, const Finding& finding) {
  if (finding.target == kStoredAnswers) return result.stored_answers > 0;
  return std::ranges::any_of(result.cells, [&](const Cell& cell) {
    const bool is_its_operator =
        cell.op == finding.shrunk.op || std::ranges::count(finding.ops, cell.op) > 0;
    return is_its_operator && cell.tally.judged() > 0 &&
           std::ranges::count(finding.opsets, cell.opset) > 0 &&
           identity_of(cell.target) == identity_of(finding.target);
  });
}

}  // namespace

Changes changes_between(const Result& earlier, const Result& later) {
  Changes changes;
  for (const Finding& finding : later.findings)
    (has_finding(earlier, finding) ? changes.unchanged : changes.added).push_back(&finding);
  for (const Finding& finding : earlier.findings) {
    if (has_finding(later, finding)) continue;
    (has_tested(later, finding) ? changes.fixed : changes.untested).push_back(&finding);
  }
  return changes;
}

}  // namespace poolcheck
