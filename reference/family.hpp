#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "poolcheck/core/case.hpp"
#include "poolcheck/core/rule.hpp"

namespace poolcheck {

class Lowerer;

/// What one version of an operator takes.
struct OperatorVersion {
  std::string op;
  int since = 0;  ///< The opset version that brought it; 0 in a family without versions.
  std::vector<ElementType> types;
  std::vector<std::string> attributes;
  bool has_indices = false;

  bool takes(ElementType type) const;
  bool has(std::string_view attribute) const;
  /// "MaxPool-12", "avg_pool2d"
  std::string title() const;
};

/// The opsets that share a name: their operators, their rules, and how cases become plans.
struct Family {
  std::string name;
  std::string description;
  int newest_version = 0;                  ///< 0 in a family without versions.
  std::vector<OperatorVersion> operators;  ///< The versions of each operator oldest first.
  std::vector<Rule> rules;
  /// Called once the case's attribute names, element type and outputs are known to exist.
  void (*lower)(Lowerer&) = nullptr;

  /// The rule "<name>/<short_name>", or null.
  const Rule* find_rule(std::string_view short_name) const;
  /// Throws std::logic_error where find_rule gives null.
  const Rule& rule(std::string_view short_name) const;

  /// The newest version of `op` that is not above `version`, or null.
  const OperatorVersion* find_operator(std::string_view op, int version) const;
  /// Each name once.
  std::vector<std::string> operator_names() const;
};

}  // namespace poolcheck
