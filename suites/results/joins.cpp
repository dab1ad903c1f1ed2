#include "poolcheck/suites/results/joins.hpp"

#include <algorithm>
#include <set>
#include <tuple>

#include "poolcheck/generators/shrink.hpp"
#include "poolcheck/reference/opsets.hpp"

namespace poolcheck {
namespace {

/// What the contributions to a finding show beyond the finding itself.
struct Makeup {
  std::set<Reduction> reductions;
  bool is_doubtful = true;          ///< If it has a name, no trial has put that beyond doubt.
  std::vector<std::string> rivals;  ///< The causes that fit all its failures as well as its own.

  void add(const Makeup& other) {
    std::erase_if(rivals,
                  [&](const auto& one) { return std::ranges::count(other.rivals, one) == 0; });
    reductions.insert(other.reductions.begin(), other.reductions.end());
    is_doubtful = is_doubtful && other.is_doubtful;
  }
};

/// Findings that are taken for one fault.
struct Whole {
  std::vector<const Finding*> parts;
  Makeup makeup;

  const Finding& front() const { return *parts.front(); }

  /// That of the simplest part, as one that another seed may not meet is seldom that.
  const std::string& id() const {
    return std::ranges::min(
               parts, {},
               [](const Finding* part) { return std::pair(complexity_of(part->shrunk), part->id); })
        ->id;
  }

  std::int64_t count() const {
    std::int64_t sum = 0;
    for (const Finding* part : parts) sum += part->count;
    return sum;
  }
};

std::map<FindingKey, Makeup> makeups_in(const Evidence& evidence) {
  std::map<FindingKey, Makeup> makeups;
  for (const auto& [key, group] : evidence.groups) {
    for (const Contribution& contribution : group.contributions) {
      const Finding& finding = contribution.finding;
      const Lowering lowering = lower(finding.shrunk);
      if (lowering.violation) continue;
      const Makeup own{{lowering.plan().reduction}, contribution.is_doubtful, contribution.rivals};
      makeups.try_emplace(key_of(finding), own).first->second.add(own);
    }
  }
  return makeups;
}

bool is_of_same_subject(const Finding& one, const Finding& other) {
  // A new fault must not hide in an accepted finding.
  const auto key = [](const Finding& finding) {
    return std::tuple(finding.target, finding.shrunk.opset.family, finding.accepted(),
                      finding.accepted_count == 0);
  };
  return key(one) == key(other);
}

/// A fault of averages alone and one of maxima alone are two, whatever sets them off.
bool may_be_one(const Whole& one, const Whole& other) {
  const std::set<Reduction>& ours = one.makeup.reductions;
  return is_of_same_subject(one.front(), other.front()) && !one.front().conditions.empty() &&
         std::ranges::find_first_of(ours, other.makeup.reductions) != ours.end();
}

/// The other's cause fits all its failures, and some that no rival does.
bool yields_to(const Whole& one, const Whole& other) {
  return is_of_same_subject(one.front(), other.front()) && other.makeup.rivals.empty() &&
         std::ranges::count(one.makeup.rivals, other.front().cause) > 0;
}

/// Among thousands of failures with no cause, a few are reproduced by one, and a few of those stand
/// their trial. Such a name would be wrong.
bool is_named_by_chance(const Whole& named, const Whole& unnamed) {
  constexpr std::int64_t kRarity = 4;
  const Finding& ours = named.front();
  const Finding& theirs = unnamed.front();
  const bool is_like_kind =
      ours.kind == theirs.kind || (!ours.wrong_elements.empty() && !theirs.wrong_elements.empty());
  if (!is_like_kind || !named.makeup.is_doubtful) return false;
  if (ours.conditions == theirs.conditions) return true;
  const auto has_all = [](const std::vector<std::string>& some, const auto& wanted) {
    return std::ranges::all_of(wanted,
                               [&](const auto& one) { return std::ranges::count(some, one) > 0; });
  };
  const bool has_their_types =
      theirs.types.empty() || (!ours.types.empty() && has_all(theirs.types, ours.types));
  return kRarity * named.count() <= unnamed.count() && has_their_types &&
         !theirs.situations.empty() && has_all(ours.situations, theirs.situations);
}

}  // namespace

Joins joins_among(const std::vector<Finding>& findings, const Evidence& evidence) {
  const std::map<FindingKey, Makeup> makeups = makeups_in(evidence);
  std::vector<Whole> named;
  std::vector<Whole> unnamed;
  for (const Finding& finding : findings) {
    const auto makeup = makeups.find(key_of(finding));
    if (makeup == makeups.end() || lower(finding.shrunk).violation) continue;
    Whole whole{{&finding}, makeup->second};
    if (finding.cause) {
      named.push_back(std::move(whole));
      continue;
    }
    const auto kin = std::ranges::stable_partition(unnamed, [&](const Whole& other) {
      return !may_be_one(other, whole) || other.front().kind != finding.kind ||
             other.front().conditions != finding.conditions;
    });
    for (const Whole& other : kin) {
      whole.parts.insert(whole.parts.end(), other.parts.begin(), other.parts.end());
      whole.makeup.add(other.makeup);
    }
    unnamed.erase(kin.begin(), kin.end());
    unnamed.push_back(std::move(whole));
  }

  Joins joins;
  for (const Whole& whole : unnamed) {
    for (const Finding* part : whole.parts) {
      if (part->id != whole.id()) joins[key_of(*part)] = whole.id();
    }
  }
  std::ranges::stable_sort(unnamed, std::greater(), &Whole::count);
  for (const Whole& one : named) {
    const auto host = std::ranges::find_if(unnamed, [&](const Whole& other) {
      return may_be_one(other, one) && is_named_by_chance(one, other);
    });
    if (host != unnamed.end()) joins[key_of(one.front())] = host->id();
  }
  for (const Whole& one : named) {
    const auto host = std::ranges::find_if(named, [&](const Whole& other) {
      return yields_to(one, other) && !joins.contains(key_of(other.front()));
    });
    if (host != named.end()) joins.emplace(key_of(one.front()), host->front().id);
  }
  return joins;
}

}  // namespace poolcheck
