#pragma once

#include <vector>

#include "poolcheck/generators/selection.hpp"
#include "poolcheck/generators/situations.hpp"

namespace poolcheck {

/// The situations that a subject's cases can have, singly and in pairs. They are derived from the
/// operator version and from how situations imply and exclude each other, never from sampling.
///
/// What is called impossible is so for every case without an empty spatial axis. What is called
/// possible may still be ruled out by arithmetic, or be beyond the sizes that are generated.
class Possibilities {
 public:
  /// Sizes above 2^24 count as possible only if `large`.
  explicit Possibilities(const Subject& subject, bool large = false);

  bool allows(const Situation& situation) const { return allows(situation, situation); }
  bool allows(const Situation& first, const Situation& second) const;

 private:
  SituationSet ruled_out_;
};

}  // namespace poolcheck
