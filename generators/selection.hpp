#pragma once

#include <string>
#include <vector>

#include "poolcheck/core/case.hpp"
#include "poolcheck/reference/family.hpp"

namespace poolcheck {

/// One operator of one opset version, and the element types to try it with.
struct Subject {
  Opset opset;
  const OperatorVersion* version = nullptr;
  std::vector<ElementType> types;
  /// Selected types that the operator lacks, for invalid cases.
  std::vector<ElementType> foreign_types;
};

/// What a run is about. An empty list means everything, and an opset without a version all of them.
struct Selection {
  std::vector<Opset> opsets;
  std::vector<std::string> ops;
  std::vector<ElementType> types;

  /// Throws InputError for a name that is unknown, or not in the selected opsets.
  void check() const;

  bool includes(const Case& question) const;

  /// In one order, however the lists are ordered. Throws InputError if there are none.
  std::vector<Subject> subjects() const;
};

}  // namespace poolcheck
