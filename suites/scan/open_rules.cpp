#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>

#include "poolcheck/reference/geometry.hpp"
#include "poolcheck/reference/opsets.hpp"
#include "poolcheck/reference/translation/discrepancy.hpp"
#include "poolcheck/suites/scan/assessment.hpp"

namespace poolcheck::scan {
namespace {

std::vector<const Plan*> plans_under(const Rule& rule, const Lowering& lowering) {
  std::vector<const Plan*> plans;
  for (const Interpretation& other : lowering.interpretations) {
    if (std::ranges::count(other.departures, &rule, &Reading::rule) > 0)
      plans.push_back(&other.plan);
  }
  return plans;
}

/// Without those whose readings all come to the same answer here.
std::vector<const Rule*> rules_that_matter(const Lowering& lowering) {
  std::vector<const Rule*> rules = translation::open_rules_of(lowering);
  std::erase_if(rules, [&](const Rule* rule) {
    const std::vector<const Plan*> plans = plans_under(*rule, lowering);
    return !plans.empty() && std::ranges::all_of(plans, [&](const Plan* plan) {
      return translation::differing_aspects(lowering.plan(), *plan).empty();
    });
  });
  return rules;
}

std::string open_rule_text(const Rule& rule, const Header& layer, const Shape& shape) {
  std::string text =
      fmt::format("{} The readings: {}.", rule.statement, fmt::join(rule.readings, "; "));
  const Lowering lowering = lower(layer.at(shape));
  std::vector<std::string> outputs{to_string(output_shape(lowering.plan()))};
  for (const Plan* plan : plans_under(rule, lowering)) {
    const std::string output = to_string(output_shape(*plan));
    if (std::ranges::count(outputs, output) == 0) outputs.push_back(output);
  }
  if (outputs.size() == 1) return text;
  return fmt::format("{} The output{} is {}.", text,
                     layer.is_dynamic() ? " for " + to_string(shape) : "",
                     fmt::join(outputs, " or "));
}

}  // namespace

Remark remark_under(const translation::SizeCondition& condition, Remark::Kind kind) {
  if (!condition.is_known)
    return {Remark::Kind::unchecked, "Its windows are too long to go through every input size."};
  const auto needs_short_axis = [](const std::vector<translation::SizeClause>& clauses) {
    return std::ranges::any_of(clauses, [](const translation::SizeClause& clause) {
      return clause.axis >= 2 && clause.most != translation::SizeClause().most;
    });
  };
  return {.kind = std::ranges::all_of(condition.alternatives, needs_short_axis) ? Remark::Kind::note
                                                                                : kind,
          .condition = condition.always() ? "" : to_string(condition)};
}

std::vector<Remark> open_rule_remarks(const Header& layer) {
  std::map<Shape, std::optional<std::vector<const Rule*>>> touching;
  const auto touches = [&](const Rule& rule, const Shape& shape) -> std::optional<bool> {
    const auto [entry, is_new] = touching.try_emplace(shape);
    if (is_new) {
      const Lowering lowering = lower(layer.at(shape));
      if (!lowering.violation && (!layer.is_dynamic() || output_count(lowering.plan()) > 0))
        entry->second = rules_that_matter(lowering);
    }
    if (!entry->second) return std::nullopt;
    return std::ranges::count(*entry->second, &rule) > 0;
  };

  std::vector<Remark> remarks;
  for (const Rule& rule : family_of(layer.opset).rules) {
    if (rule.standing != Standing::open) continue;
    const translation::SizeCondition condition =
        find_condition(layer, [&](const Shape& shape) { return touches(rule, shape); });
    if (condition.never()) continue;
    // Every reading that answers gives the same answer, and OpenVINO does answer.
    const bool is_harmless = rule.id == "openvino/mandatory-attributes";
    Remark remark =
        remark_under(condition, is_harmless ? Remark::Kind::note : Remark::Kind::open_rule);
    if (!condition.witness) return {remark};
    remark.text = open_rule_text(rule, layer, *condition.witness);
    remark.rules = {rule.id};
    remarks.push_back(std::move(remark));
  }
  return remarks;
}

}  // namespace poolcheck::scan
