#pragma once

#include <cstdint>
#include <map>
#include <nlohmann/json_fwd.hpp>
#include <string>
#include <utility>
#include <vector>

#include "poolcheck/generators/selection.hpp"
#include "poolcheck/generators/situations.hpp"

namespace poolcheck {

using SituationPair = std::pair<const Situation*, const Situation*>;

/// What the cases of one opset and operator reached, and what they did not.
struct Reach {
  Opset opset;
  std::string op;
  std::int64_t cases = 0;

  /// These three hold each situation once, in the order of situations().
  std::vector<std::pair<const Situation*, std::int64_t>> reached;
  std::vector<const Situation*> missed;
  std::vector<const Situation*> impossible;

  /// Of two different situations.
  std::int64_t reached_pairs = 0;
  std::vector<SituationPair> missed_pairs;
  std::int64_t impossible_pairs = 0;
};

/// How often each opset and operator met each situation, and each pair of them. Its size does not
/// grow with the cases.
class Coverage {
 public:
  /// Ignores a case with no situation, which is invalid or too large.
  void add(const Case& question, const SituationSet& found);
  /// In any order, the parts of a run give the coverage of the whole.
  void merge(const Coverage& other);
  bool operator==(const Coverage&) const = default;

  bool empty() const { return tallies_.empty(); }
  std::int64_t count(const Opset& opset, const std::string& op, const Situation& situation) const;
  std::int64_t count(const Opset& opset, const std::string& op, const Situation& first,
                     const Situation& second) const;

  /// How often the rarest pair in `found` has come with this opset and operator: 0 if the case has
  /// something new, and INT64_MAX if it has no situation.
  std::int64_t rarest_pair(const Case& question, const SituationSet& found) const;

  /// One for each opset and operator that had a case. `types` are the selected ones, if any were,
  /// and `large` is --large: what needs others is impossible. See Possibilities.
  std::vector<Reach> reach(const std::vector<ElementType>& types = {}, bool large = false) const;

  /// For each opset and operator, the names of the situations reached, and for each a row of
  /// counts: together with each name before it, and then alone.
  nlohmann::ordered_json to_json() const;
  /// Throws InputError.
  static Coverage from_json(const nlohmann::ordered_json& json);

 private:
  struct Tally {
    Tally();
    std::int64_t cases = 0;
    /// The lower triangle of a matrix, whose diagonal counts single situations.
    std::vector<std::int64_t> pairs;

    bool operator==(const Tally&) const = default;
  };

  const Tally* find(const Opset& opset, const std::string& op) const;

  std::map<Opset, std::map<std::string, Tally>> tallies_;
};

}  // namespace poolcheck
