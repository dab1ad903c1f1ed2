#pragma once

#include <optional>
#include <string>
#include <vector>

#include "poolcheck/reference/translation/condition.hpp"
#include "poolcheck/reference/translation/discrepancy.hpp"
#include "poolcheck/reference/translation/header.hpp"
#include "poolcheck/reference/translation/recipe.hpp"

// A layer in another opset. Two layers mean the same if their principal plans do. "Every size"
// means every size from 1 for which the source is valid and has an output.
namespace poolcheck::translation {

/// The source with its operator and attributes renamed, as a plain converter would write it. What
/// the source leaves out stays out, unless the destination requires it.
struct ObviousMapping {
  Header header;
  /// What the source says and the destination has no word for: "dilations", "uneven pads".
  std::vector<std::string> lost;
  /// Over the source's dynamic axes, so always() or never() if it has none.
  SizeCondition differs_when;
  /// At differs_when.witness.
  std::vector<Discrepancy> discrepancies;
  /// With the same attributes. Nothing if it means the same, or the example is too large to show.
  std::optional<Counterexample> counterexample;

  bool means_the_same() const { return differs_when.never(); }
};

/// One operator of the destination that means the same at Translation::shape.
struct Equivalent {
  Header header;  ///< With the source's shape, dynamic axes included.
  /// Whether it means the same for every size of every axis.
  bool every_size = false;
  /// Whether it does for every size of the source's dynamic axes. True if there are none.
  bool covers_source = true;
  /// Over the source's dynamic axes, or all axes if it has none. Not known for a kernel that stands
  /// for a global or adaptive pool, which suits this size.
  SizeCondition fails_when;
  /// Of the destination, at Translation::shape. Empty if any spelling avoids them.
  std::vector<const Rule*> open_rules;
};

struct Translation {
  Header source;
  Opset to;
  /// The source's shape, with a size for each dynamic axis that holds several windows.
  Shape shape;
  /// Set if the source is invalid at `shape`, and so at every size. Nothing below is set then.
  std::optional<Violation> violation;
  /// Those of the source at `shape`. The translation follows their principal readings.
  std::vector<const Rule*> open_rules;

  /// Nothing if the destination has no operator that looks like the source's.
  std::optional<ObviousMapping> obvious;
  std::optional<Equivalent> equivalent;
  /// Without an equivalent: why there is none, as a sentence without its full stop.
  std::string why_not;
  /// Without an equivalent: against the nearest spelling, if that has the right windows and is not
  /// the obvious mapping.
  std::optional<Counterexample> nearest_counterexample;
  /// Without an equivalent, for `shape`. Also beside one that does not cover the source, if the
  /// recipe holds for every size.
  std::optional<Recipe> recipe;
  /// The destination's rule for NaN in a maximum, if that is open and the source's is not.
  const Rule* looser_nan_rule = nullptr;
};

/// Throws InputError for an unknown opset or operator, and for an axis of millions of windows.
Translation translate(const Header& source, const Opset& to);

/// `text` as an opset to translate to or to compare. A family's name alone means its newest
/// version that changed a pool. Throws InputError.
Opset definite_opset(std::string_view text);

/// "max_pool2d(ceil_mode=true, kernel_size=[3, 3])"
std::string to_string(const Header& header);

}  // namespace poolcheck::translation
