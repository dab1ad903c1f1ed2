#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "poolcheck/generators/aim.hpp"
#include "poolcheck/generators/capabilities.hpp"
#include "poolcheck/generators/draw.hpp"
#include "poolcheck/generators/selection.hpp"

namespace poolcheck {

/// Draws the cases of one subject that one entry of a target's declaration covers.
///
/// Sizes, ranks and types are drawn inside the declaration. Modes and situations are drawn freely,
/// and drawn again until they are inside it.
class Source {
 public:
  /// For a target that supports everything.
  explicit Source(Subject subject);

  /// One for each entry of `target` that has a case of `subject`, which is one of `selection`'s.
  static std::vector<Source> all_of(const Subject& subject, const Selection& selection,
                                    const Capabilities& target);

  const Subject& subject() const { return subject_; }
  bool draws_same_cases_as(const Source& other) const;

  Case valid(Draw& draw, Emphasis emphasis) const;
  /// A valid case with one mistake.
  Case invalid(Draw& draw) const;

  /// One try, which gives nothing if its case is outside the declaration or `is_wanted`, if there
  /// is one, turns its attributes down.
  std::optional<Case> attempt(Draw& draw, Aim aim,
                              const std::function<bool(const Attributes&)>& is_wanted = {}) const;

 private:
  Source(Subject subject, const Support& support, bool is_planar_only);

  ElementType draw_type(Draw& draw, Emphasis emphasis) const;
  void use_declared_numbers(Draw& draw, Attributes& attributes) const;

  Subject subject_;
  /// All conditions that a case's values do not bear on.
  Support structure_;
  std::vector<const Situation*> without_;
  bool is_planar_only_ = false;
  bool is_restricted_ = false;
  /// Any case of the declaration, for when every try fails.
  Case witness_;
};

}  // namespace poolcheck
