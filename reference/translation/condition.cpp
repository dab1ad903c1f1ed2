#include "poolcheck/reference/translation/condition.hpp"

#include <algorithm>
#include <map>
#include <tuple>
#include <utility>

namespace poolcheck::translation {
namespace {

constexpr std::int64_t kLongestRange = 4096;
/// Up to this many combinations of sizes are all tried.
constexpr double kMostCombinations = 1024;
constexpr double kMostClassCombinations = 1 << 16;

using Truth = std::optional<bool>;
/// For each range, some of its sizes.
using Box = std::vector<std::vector<std::int64_t>>;

bool is_too_long(const std::vector<SizeRange>& ranges) {
  return std::ranges::any_of(ranges,
                             [](const SizeRange& range) { return range.last() > kLongestRange; });
}

double combinations(const Box& box) {
  double count = 1;
  for (const auto& sizes : box) count *= static_cast<double>(sizes.size());
  return count;
}

/// Greatest first, so that what is found first is no accident of a short axis.
std::vector<std::int64_t> sizes_down_to(const SizeRange& range, std::int64_t least) {
  std::vector<std::int64_t> sizes;
  for (std::int64_t size = range.last(); size >= least; --size) sizes.push_back(size);
  return sizes;
}

/// The fewest remainders that tell the truths from size `least` on, if any do.
std::optional<SizeClause> periodic_tail(const SizeRange& range, const std::vector<Truth>& truths,
                                        std::int64_t least) {
  for (std::int64_t period = 1; period <= range.period; ++period) {
    if (range.period % period != 0) continue;
    std::vector<Truth> pattern(period);
    bool fits = true;
    for (std::int64_t size = least; size <= range.last() && fits; ++size) {
      Truth& known = pattern[size % period];
      fits = !known || !truths[size] || known == truths[size];
      if (truths[size]) known = truths[size];
    }
    if (!fits) continue;
    SizeClause clause{range.axis, range.name, least};
    clause.period = period;
    clause.remainders.clear();
    for (std::int64_t remainder = 0; remainder < period; ++remainder) {
      if (pattern[remainder] == true) clause.remainders.push_back(remainder);
    }
    return clause;
  }
  return std::nullopt;
}

/// Clauses whose union is the true sizes: stretches of short ones, and a periodic tail.
std::vector<SizeClause> clauses_for(const SizeRange& range, const std::vector<Truth>& truths) {
  std::optional<SizeClause> tail;
  for (std::int64_t least = 1; !tail; ++least) tail = periodic_tail(range, truths, least);
  std::vector<SizeClause> clauses;
  // A stretch takes in the sizes below it that do not matter, unless it is one size.
  for (std::int64_t size = 1, least = 1; size < tail->least; ++size) {
    if (truths[size] == false) least = size + 1;
    if (truths[size] != true) continue;
    if (clauses.empty() || clauses.back().most < least) {
      clauses.push_back({range.axis, range.name, size});
    } else {
      clauses.back().least = least;
    }
    clauses.back().most = size;
  }
  if (!tail->remainders.empty()) clauses.push_back(*tail);
  return clauses;
}

bool is_trivial(const SizeClause& clause) {
  return clause.least == 1 && clause.most == SizeClause{}.most && clause.period == 1;
}

/// Covers the true shapes with boxes, each as large as the false ones allow.
class ConditionFinder {
 public:
  ConditionFinder(const Shape& shape, const std::vector<SizeRange>& ranges,
                  const SizePredicate& predicate)
      : given_(shape),
        shape_(settled_shape(shape, ranges)),
        ranges_(ranges),
        predicate_(predicate) {}

  SizeCondition find() {
    sort_into_classes();
    if (combinations(grid_) > kMostClassCombinations) return {.is_known = false};
    SizeCondition condition;
    std::vector<Box> boxes;
    some_shape(grid_, [&](const Shape& shape) {
      const auto covers = [&](const Box& box) { return contains(box, shape); };
      if (truth_at(shape) != true || std::ranges::any_of(boxes, covers)) return false;
      if (!condition.witness) condition.witness = shape;
      boxes.push_back(grow(shape));
      add_alternatives(boxes.back(), condition);
      return false;
    });
    std::ranges::stable_sort(condition.alternatives, {}, [](const std::vector<SizeClause>& all) {
      return all.empty() ? 0 : all.front().axis;
    });
    return condition;
  }

 private:
  Truth truth_at(const Shape& shape) {
    const auto [entry, is_new] = truths_.try_emplace(shape);
    if (is_new) entry->second = predicate_(shape);
    return entry->second;
  }

  bool some_shape(const Box& box, const std::function<bool(const Shape&)>& test) const {
    std::vector<std::size_t> place(box.size());
    Shape shape = shape_;
    for (;;) {
      for (std::size_t i = 0; i < box.size(); ++i) shape[ranges_[i].axis] = box[i][place[i]];
      if (test(shape)) return true;
      std::size_t i = box.size();
      while (i > 0 && ++place[i - 1] == box[i - 1].size()) place[--i] = 0;
      if (i == 0) return false;
    }
  }

  bool contains(const Box& box, const Shape& shape) const {
    for (std::size_t i = 0; i < box.size(); ++i) {
      if (std::ranges::count(box[i], shape[ranges_[i].axis]) == 0) return false;
    }
    return true;
  }

  /// A true and a false shape, where there are any. Through a false one, an "or" of tests of single
  /// axes shows each test along its axis, and an "and" does through a true one.
  std::vector<Shape> anchors() {
    std::map<bool, Shape> found;
    const auto note = [&](const Shape& shape) {
      if (const Truth truth = truth_at(shape)) found.try_emplace(*truth, shape);
      return found.size() == 2;
    };
    Box periods;
    Box shortest;
    Shape hint = given_;
    std::int64_t longest = 0;
    for (const SizeRange& range : ranges_) {
      periods.push_back(sizes_down_to(range, range.settled));
      shortest.push_back({1, 2, std::min<std::int64_t>(3, range.last())});
      longest = std::max(longest, range.last());
      std::int64_t& size = hint[range.axis];
      if (size < 1) size = range.settled;
      if (size > range.last()) size = range.settled + ((size - range.settled) % range.period);
    }
    note(hint);
    for (const Box& box : {periods, shortest}) {
      double tried = 0;
      some_shape(box,
                 [&](const Shape& shape) { return note(shape) || ++tried > kMostCombinations; });
    }
    for (std::int64_t size = longest; size >= 1 && found.size() < 2; --size) {
      Shape shape = shape_;
      for (const SizeRange& range : ranges_) shape[range.axis] = std::min(size, range.last());
      note(shape);
    }
    std::vector<Shape> shapes{shape_};
    for (const auto& [truth, shape] : found) shapes.push_back(shape);
    return shapes;
  }

  /// Where sizes are many, one stands for all that behave like it.
  void sort_into_classes() {
    for (const SizeRange& range : ranges_) grid_.push_back(sizes_down_to(range, 1));
    const bool are_few = combinations(grid_) <= kMostCombinations;
    std::vector<Shape> through = are_few ? std::vector<Shape>{} : anchors();
    for (std::size_t i = 0; i < ranges_.size(); ++i) {
      std::map<std::vector<Truth>, std::int64_t> classes;
      std::vector<std::int64_t>& stands_for = classes_.emplace_back(ranges_[i].last() + 1);
      for (const std::int64_t size : grid_[i]) {
        std::vector<Truth> behaviour;
        for (Shape shape : through) {
          shape[ranges_[i].axis] = size;
          behaviour.push_back(truth_at(shape));
        }
        // An axis of size 1 hides how it is numbered, which no line through an anchor need show.
        stands_for[size] =
            are_few || size == 1 ? size : classes.try_emplace(behaviour, size).first->second;
      }
      std::erase_if(grid_[i], [&](std::int64_t size) { return stands_for[size] != size; });
    }
  }

  /// By size along range `i`, with the other sizes from `box`: false if any shape is, else true if
  /// any is.
  std::vector<Truth> truths_along(Box box, std::size_t i) {
    std::vector<Truth> truths(classes_[i].size());
    for (const std::int64_t size : grid_[i]) {
      box[i] = {size};
      some_shape(box, [&](const Shape& shape) {
        if (const Truth truth = truth_at(shape)) truths[size] = truth;
        return truths[size] == false;
      });
    }
    for (std::size_t size = 1; size < truths.size(); ++size)
      truths[size] = truths[classes_[i][size]];
    return truths;
  }

  Box grow(const Shape& seed) {
    Box box;
    for (const SizeRange& range : ranges_) box.push_back({seed[range.axis]});
    // Axes that do not matter go first, so that they drop out of the words.
    for (const bool only_whole_axes : {true, false}) {
      for (std::size_t i = 0; i < box.size(); ++i) {
        const std::vector<Truth> truths = truths_along(box, i);
        if (only_whole_axes && std::ranges::count(truths, Truth(false)) > 0) continue;
        box[i] = grid_[i];
        std::erase_if(box[i], [&](std::int64_t size) { return truths[size] != true; });
      }
    }
    return box;
  }

  void add_alternatives(const Box& box, SizeCondition& condition) {
    std::vector<std::vector<SizeClause>> alternatives(1);
    for (std::size_t i = 0; i < box.size(); ++i) {
      std::vector<std::vector<SizeClause>> longer;
      for (const SizeClause& clause : clauses_for(ranges_[i], truths_along(box, i))) {
        for (const std::vector<SizeClause>& alternative : alternatives) {
          longer.push_back(alternative);
          if (!is_trivial(clause)) longer.back().push_back(clause);
        }
      }
      alternatives = std::move(longer);
    }
    condition.alternatives.insert(condition.alternatives.end(), alternatives.begin(),
                                  alternatives.end());
  }

  Shape given_;
  Shape shape_;
  const std::vector<SizeRange>& ranges_;
  const SizePredicate& predicate_;
  std::map<Shape, Truth> truths_;
  Box grid_;     ///< The sizes that are tried.
  Box classes_;  ///< For each size, the one in the grid that stands for it.
};

}  // namespace

bool SizeCondition::always() const {
  return std::ranges::any_of(alternatives, [](const auto& clauses) { return clauses.empty(); });
}

bool SizeCondition::holds(const Shape& shape) const {
  const auto is_met = [&](const SizeClause& clause) {
    const std::int64_t size = shape.at(clause.axis);
    return size >= clause.least && size <= clause.most &&
           std::ranges::count(clause.remainders, size % clause.period) > 0;
  };
  return std::ranges::any_of(alternatives, [&](const std::vector<SizeClause>& clauses) {
    return std::ranges::all_of(clauses, is_met);
  });
}

SizeCondition find_condition(const Shape& shape, const std::vector<SizeRange>& ranges,
                             const SizePredicate& predicate) {
  if (is_too_long(ranges)) return {.is_known = false};
  return ConditionFinder(shape, ranges, predicate).find();
}

SizeCondition find_condition(const Header& layer, const SizePredicate& predicate) {
  return find_condition(layer.shape, size_ranges({layer}), predicate);
}

bool is_never(const Shape& shape, const std::vector<SizeRange>& ranges,
              const SizePredicate& predicate) {
  if (is_too_long(ranges)) return false;
  // At the settled shape no axis is so short that it hides what another does.
  const Shape settled = settled_shape(shape, ranges);
  if (predicate(settled) != false) return false;
  for (const SizeRange& range : ranges) {
    Shape trial = settled;
    for (std::int64_t size = 1; size <= range.last(); ++size) {
      trial[range.axis] = size;
      if (size != range.settled && predicate(trial) == true) return false;
    }
  }
  return true;
}

}  // namespace poolcheck::translation
