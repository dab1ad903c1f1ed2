#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <limits>
#include <optional>
#include <string>
#include <vector>

#include "poolcheck/reference/translation/header.hpp"

// For which input sizes something is true of a layer.
//
// Once an axis is long enough to hold some whole windows, one more stride of input adds one more
// whole window, and leaves the windows at both ends as they were. So whatever depends on the rules
// alone repeats with the stride from there on, and the sizes up to one period later decide it all.
namespace poolcheck::translation {

/// An axis that varies. From `settled` on, sizes that lie `period` apart behave alike.
struct SizeRange {
  std::size_t axis = 0;
  std::string name;  ///< "N", "C", "H"
  std::int64_t settled = 1;
  std::int64_t period = 1;

  /// The greatest size that needs to be tried.
  std::int64_t last() const { return settled + period - 1; }
};

/// The ranges of the dynamic axes of the first of `layers`, which all take the same input.
std::vector<SizeRange> size_ranges(const std::vector<Header>& layers);

/// A statement about one axis.
struct SizeClause {
  std::size_t axis = 0;
  std::string name;
  std::int64_t least = 1;
  std::int64_t most = std::numeric_limits<std::int64_t>::max();
  std::int64_t period = 1;
  std::vector<std::int64_t> remainders{0};
};

struct SizeCondition {
  /// It holds where all clauses of some alternative do.
  std::vector<std::vector<SizeClause>> alternatives;
  /// A shape for which it holds.
  std::optional<Shape> witness;
  /// False where a window or stride is so long that the sizes were not gone through. It is then
  /// neither never() nor always().
  bool is_known = true;

  bool never() const { return is_known && alternatives.empty(); }
  bool always() const;
  bool holds(const Shape& shape) const;
};

/// "H mod 2 = 1 or W mod 2 = 1", "H < 3", "N > 1 and C > 1", "always", "never"
std::string to_string(const SizeCondition& condition);

/// Gives nothing for a shape that does not matter, such as one for which the layer is invalid.
using SizePredicate = std::function<std::optional<bool>(const Shape&)>;

/// Where `predicate` is true, as the axes of `ranges` vary and the others stay as in `shape`.
/// Without ranges that is always or never. Every combination of sizes is tried where they are few.
/// Otherwise the predicate must combine tests of single axes, as the rules of every opset do. If it
/// then has one value for all long and all very short axes, the other is looked for only where all
/// axes are equal, and at the sizes that `shape` gives them.
SizeCondition find_condition(const Shape& shape, const std::vector<SizeRange>& ranges,
                             const SizePredicate& predicate);

/// The same over the dynamic axes of `layer`, for a predicate such as
/// `[&](const Shape& shape) { return lower(layer.at(shape)).violation.has_value(); }`.
SizeCondition find_condition(const Header& layer, const SizePredicate& predicate);

/// Whether `predicate` is true nowhere. It stops at the first shape where it is, and says no where
/// the sizes are too many or the settled shape does not matter. The predicate must be an "or" of
/// tests of single axes, once the others are long.
bool is_never(const Shape& shape, const std::vector<SizeRange>& ranges,
              const SizePredicate& predicate);

/// `shape` with each axis of `ranges` at its settled size.
Shape settled_shape(Shape shape, const std::vector<SizeRange>& ranges);

}  // namespace poolcheck::translation
