#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <tuple>
#include <vector>

#include "poolcheck/suites/compare/compare.hpp"
#include "poolcheck/suites/compare/facts.hpp"

namespace poolcheck::translation {

/// One look on one input, spelt in both opsets.
struct Pair {
  Look look;
  std::array<Header, 2> headers;
  std::string omitted;  ///< As in Difference.
};

/// One way in which a pair differs.
struct Sign {
  Discrepancy discrepancy;
  std::size_t side = 0;
  std::optional<Reading> reading;
  /// The side's interpretation under the reading. Nothing if the reading is refusal.
  std::optional<std::size_t> interpretation = 0;
};

/// Sorts pairs by how they differ, and finds what sets each group apart.
class Groups {
 public:
  /// Pairs without a sign count too: they are what a condition must rule out.
  void add(const Pair& pair, const std::vector<Sign>& signs);
  std::vector<Difference> differences();

 private:
  /// A condition speaks of the layers of its own operators and types only.
  using Kind = std::tuple<std::string, std::string, ElementType, std::string>;
  using Size = std::array<std::int64_t, 4>;

  struct Group {
    Sign sign;  ///< Of the smallest pair, but with the rules of all.
    Pair smallest;
    Size size{};
    std::int64_t layers = 0;
    std::set<std::size_t> kinds;
    std::set<std::size_t> numbers;  ///< Its own, and those of the groups that it has taken in.
  };

  /// What is kept of a pair.
  struct Trace {
    std::size_t kind = 0;
    Facts facts = 0;
    std::optional<Aspect> first_aspect;  ///< Under the principal readings.
    std::size_t side = 0;
    bool is_empty = false;
    std::vector<std::size_t> groups;

    auto operator<=>(const Trace&) const = default;
  };

  std::size_t group_for(const Pair& pair, const Sign& sign);
  Description description_of(const Group& group) const;
  std::vector<ElementType> types_of(const Group& group) const;
  bool merge(Group& group, const Group& other) const;
  Difference difference_of(const Group& group) const;

  std::map<Kind, std::size_t> kinds_;
  std::vector<Group> groups_;
  std::set<Trace> traces_;
};

}  // namespace poolcheck::translation
