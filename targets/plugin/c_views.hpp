#pragma once

#include <poolcheck_plugin.h>

#include <deque>
#include <optional>
#include <vector>

#include "poolcheck/core/case.hpp"
#include "poolcheck/core/plan.hpp"

// Plans and cases as the C header spells them. A view points into its source.
namespace poolcheck::plugin {

std::optional<ElementType> element_type_of(poolcheck_dtype dtype);

class PlanView {
 public:
  explicit PlanView(const Plan& plan);
  PlanView(const PlanView&) = delete;
  PlanView& operator=(const PlanView&) = delete;

  const poolcheck_plan* get() const { return &view_; }

 private:
  std::vector<poolcheck_axis> axes_;
  poolcheck_plan view_{};
};

class CaseView {
 public:
  CaseView(const Case& question, Layout layout);
  CaseView(const CaseView&) = delete;
  CaseView& operator=(const CaseView&) = delete;

  const poolcheck_case* get() const { return &view_; }

 private:
  struct AttributeView {
    std::vector<std::int64_t> ints;
    std::vector<double> reals;
    std::vector<const char*> strings;
    poolcheck_attribute view{};
  };

  void add(const std::string& name, const Attribute& attribute);

  std::deque<AttributeView> attributes_;
  std::vector<const poolcheck_attribute*> pointers_;
  poolcheck_case view_{};
};

}  // namespace poolcheck::plugin
