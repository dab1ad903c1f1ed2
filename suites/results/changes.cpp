#include "poolcheck/suites/changes.hpp"

#include <algorithm>

#include "poolcheck/suites/diagnosis/cause.hpp"
#include "poolcheck/targets/registry.hpp"

namespace poolcheck {
namespace {

/// The one target of `result` that `other` lacks.
std::optional<std::string> own_target(const Result& result, const Result& other) {
  std::vector<std::string> names;
  for (const TargetSummary& target : result.targets) {
    const auto is_same = [&](const TargetSummary& one) {
      return identity_of(one.name) == identity_of(target.name);
    };
    if (std::ranges::none_of(other.targets, is_same)) names.push_back(target.name);
  }
  return names.size() == 1 ? std::optional(names.front()) : std::nullopt;
}

/// An earlier finding, as the later result would call it.
struct FormerFinding {
  const Finding* finding;
  std::string target;
  std::string id;
};

FormerFinding carried_over(const Finding& old, const Changes& changes) {
  if (!changes.renamed || changes.renamed->first != old.target) return {&old, old.target, old.id};
  const std::string& target = changes.renamed->second;
  const std::string& family = old.shrunk.opset.family;
  return {&old, target,
          old.cause ? finding_id(target, family, *old.cause)
                    : finding_id(target, family, old.shrunk.op, old.kind, old.rule.id)};
}

/// The alias of a cause counts only against a result from before there were causes, which lists no
/// operators.
bool is_same_finding(const FormerFinding& old, const Finding& later) {
  const bool are_unnamed = !old.finding->cause && !later.cause;
  return later.has_id(old.id) || later.shares_id_with(*old.finding) ||
         ((are_unnamed || old.finding->ops.empty()) &&
          std::ranges::count(later.aliases, old.id) > 0) ||
         ((are_unnamed || later.ops.empty()) &&
          std::ranges::count(old.finding->aliases, later.id) > 0);
}

/// Two faults can be set off alike, so a part that no earlier finding had may be a new one.
bool has_new_part(const Finding& later, const Result& earlier) {
  // The first release had no roots.
  const auto is_alias = [&](const Finding& old) {
    return std::ranges::count(later.aliases, old.id) > 0;
  };
  if (std::ranges::any_of(earlier.findings, is_alias)) return false;
  return std::ranges::any_of(later.parts, [&](const std::string& part) {
    return std::ranges::none_of(earlier.findings,
                                [&](const Finding& old) { return old.has_id(part); });
  });
}

/// A later release may have a cause for a fault that had none.
bool is_newly_named(const Finding& old, const Finding& later) {
  const auto cause = std::ranges::find(causes(), later.cause, &Cause::name);
  return !old.cause && cause != causes().end() &&
         (cause->edition > 1 || !cause->fewer_variants.empty()) && old.target == later.target &&
         std::ranges::find_first_of(old.aliases, later.aliases) != old.aliases.end();
}

bool selects(const RunInfo& run, const Finding& finding) {
  constexpr std::int64_t kLeastLargeInput = 1 << 24;
  const bool is_generated = run.suite != "replay";
  if (is_generated && !run.is_large && finding.shrunk.input.size() >= kLeastLargeInput)
    return false;
  return run.types.empty() || std::ranges::any_of(run.types, [&](ElementType type) {
           return type == finding.shrunk.input.type() ||
                  std::ranges::count(finding.types, name(type)) > 0;
         });
}

bool has_tested(const Result& result, const FormerFinding& old) {
  const Finding& finding = *old.finding;
  if (result.run.is_incomplete || !selects(result.run, finding)) return false;
  if (finding.target == kStoredAnswers) return result.stored_answers > 0;
  return std::ranges::any_of(result.cells, [&](const Cell& cell) {
    const bool is_its_operator =
        cell.op == finding.shrunk.op || std::ranges::count(finding.ops, cell.op) > 0;
    return is_its_operator && cell.tally.judged() > 0 &&
           std::ranges::count(finding.opsets, cell.opset) > 0 &&
           identity_of(cell.target) == identity_of(old.target);
  });
}

}  // namespace

Changes changes_between(const Result& earlier, const Result& later) {
  Changes changes;
  const std::optional<std::string> old_name = own_target(earlier, later);
  const std::optional<std::string> new_name = own_target(later, earlier);
  if (old_name && new_name) changes.renamed.emplace(*old_name, *new_name);
  std::vector<FormerFinding> former;
  former.reserve(earlier.findings.size());
  for (const Finding& finding : earlier.findings) former.push_back(carried_over(finding, changes));

  const bool is_other_release = earlier.run.poolcheck_version != later.run.poolcheck_version;
  const auto is_same = [&](const FormerFinding& old, const Finding& finding) {
    return is_same_finding(old, finding) ||
           (is_other_release && is_newly_named(*old.finding, finding));
  };
  for (const Finding& finding : later.findings) {
    const bool is_renamed = changes.renamed && changes.renamed->second == finding.target;
    const bool is_known = (is_renamed || !has_new_part(finding, earlier)) &&
                          std::ranges::any_of(former, [&](const FormerFinding& old) {
                            return is_same(old, finding);
                          });
    (is_known ? changes.unchanged : changes.added).push_back(&finding);
  }
  for (const FormerFinding& old : former) {
    const bool remains = std::ranges::any_of(
        later.findings, [&](const Finding& finding) { return is_same(old, finding); });
    if (!remains)
      (has_tested(later, old) ? changes.fixed : changes.untested).push_back(old.finding);
  }
  return changes;
}

}  // namespace poolcheck
