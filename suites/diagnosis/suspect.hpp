#pragma once

#include <array>
#include <cstddef>
#include <set>
#include <vector>

#include "poolcheck/core/case.hpp"
#include "poolcheck/suites/diagnosis/cause.hpp"

namespace poolcheck {

/// How far a probe is from the failure. The further, the likelier that another code path takes it.
enum class Distance {
  plain_values,
  own_values,
  other_type,
  other_sizes,
  other_windows,
  fresh,
  near_miss
};

struct Record {
  int hits = 0;         ///< The target was wrong as the suspect predicts.
  int aided = 0;        ///< Of those: only with the help of other causes.
  int refutations = 0;  ///< The target was not wrong as it predicts.
  int unexplained = 0;  ///< The target was wrong, and nothing in the catalogue predicts how.
  /// Of those two kinds of miss: the target was wrong, and differed from it where it acts.
  int clashes = 0;
  int passes = 0;  ///< Of the refutations: the target was right.
};

/// Some causes, and how they have fared on the probes.
struct Suspect {
  static constexpr int kLeastHits = 3;
  static constexpr std::size_t kMostCompanions = 3;

  Explanation causes;
  /// Those that do not fit the failure. One that changes nothing would excuse any right answer.
  Variants ruled_out;
  std::array<Record, 7> records{};
  /// Other causes that it needed beside its own, on the geometry of the failure.
  std::set<const Cause*> companions;
  int score = 0;
  std::vector<Case> misses;  ///< The small probes of other geometries that it did not predict.

  Record& at(Distance distance) { return records[static_cast<std::size_t>(distance)]; }
  const Record& at(Distance distance) const { return records[static_cast<std::size_t>(distance)]; }

  /// The same geometry takes the same code, so there it must be right every time.
  bool is_refuted() const {
    using enum Distance;
    return at(plain_values).refutations + at(own_values).refutations +
                   at(plain_values).unexplained + at(other_type).unexplained >
               0 ||
           companions.size() > kMostCompanions;
  }

  int hits() const {
    int sum = 0;
    for (const Record& record : records) sum += record.hits;
    return sum;
  }

  bool stands() const {
    const Record& near = at(Distance::other_sizes);
    const Record& fresh = at(Distance::fresh);
    return !is_refuted() && hits() >= kLeastHits &&
           2 * (near.refutations + near.unexplained) <= near.hits + 1 &&
           2 * fresh.unexplained <= fresh.hits + 2;
  }

  /// Whether the probes of other geometries suggest another mistake, which equals it on some cases.
  bool is_look_alike() const {
    using enum Distance;
    Record sum;
    for (const Distance distance : {other_sizes, other_windows, fresh}) {
      sum.hits += at(distance).hits;
      sum.refutations += at(distance).refutations;
      sum.clashes += at(distance).clashes;
    }
    // Where it shows whenever it can, the odd clash is put down to a second fault.
    if (at(fresh).hits >= kLeastHits && 16 * sum.refutations <= sum.hits)
      return 4 * sum.clashes > sum.hits;
    const bool fits_one_geometry = sum.hits < kLeastHits && sum.refutations >= kLeastHits;
    return sum.clashes > 0 || fits_one_geometry ||
           at(other_sizes).unexplained + at(other_windows).unexplained > 1;
  }

  bool is_doubtful() const {
    const Record& edge = at(Distance::near_miss);
    const Record& fresh = at(Distance::fresh);
    return causes.size() > 1 || fresh.hits - fresh.aided < kLeastHits ||
           edge.refutations + edge.unexplained > edge.hits + 1;
  }

  /// Another code path excuses passes, and a second fault clashes. A look-alike needs both excuses.
  bool misses_both_ways() const {
    using enum Distance;
    Record sum;
    for (const Distance distance : {other_sizes, other_windows, fresh, near_miss}) {
      sum.passes += at(distance).passes;
      sum.clashes += at(distance).clashes;
    }
    return sum.passes > 1 && sum.clashes > 1;
  }
};

}  // namespace poolcheck
