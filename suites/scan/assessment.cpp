#include "poolcheck/suites/scan/assessment.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "poolcheck/core/input_error.hpp"
#include "poolcheck/reference/translation/translation.hpp"

namespace poolcheck::scan {
namespace {

using translation::Translation;

std::string spelt(const Header& layer) { return to_string(layer.opset) + " " + to_string(layer); }

bool is_settled(const Header& layer) {
  return std::ranges::none_of(open_rule_remarks(layer), &Remark::is_hazard);
}

std::string recipe_advice(const translation::Recipe& recipe, const Shape& shape) {
  std::vector<std::string> steps;
  steps.reserve(recipe.steps.size());
  for (const translation::Step& step : recipe.steps) steps.push_back(translation::to_string(step));
  return fmt::format("{}{}{}", fmt::join(steps, "; then "),
                     recipe.every_size ? "" : " (for an input of " + to_string(shape) + ")",
                     recipe.caveat.empty() ? "" : " (" + recipe.caveat + ")");
}

/// The one operator that suits all of the source's sizes, and rests on no open rule.
std::string settled_equivalent(const Translation& found) {
  const auto& equivalent = found.equivalent;
  if (!equivalent || !equivalent->covers_source || !is_settled(equivalent->header)) return "";
  const bool is_bound = !equivalent->every_size && !found.source.is_dynamic();
  return spelt(equivalent->header) + (is_bound ? ", at this input size" : "");
}

std::string advice_from(const Translation& found) {
  if (std::string settled = settled_equivalent(found); !settled.empty()) return settled;
  const bool is_dynamic = found.source.is_dynamic();
  std::optional<translation::Recipe> recipe = found.recipe;
  if (!recipe || (is_dynamic && !recipe->every_size)) {
    using enum translation::RecipeFor;
    recipe =
        find_recipe(found.source.at(found.shape), found.to, is_dynamic ? every_size : this_size);
  }
  if (recipe) return recipe_advice(*recipe, found.shape);
  return is_dynamic ? "what to write depends on the sizes, which --input-shape fixes" : "";
}

/// A spelling of the principal reading that leaves no room for another: in the model's own opset,
/// or else in the newest.
std::string advice_for_open_rule(const Header& layer) {
  const Translation own = translate(layer, layer.opset);
  if (std::string settled = settled_equivalent(own); !settled.empty()) return settled;
  const Opset newest = translation::definite_opset(layer.opset.family);
  if (std::string settled = settled_equivalent(translate(layer, newest)); !settled.empty())
    return settled;
  return advice_from(own);
}

std::string difference_text(const Header& source, const translation::ObviousMapping& obvious,
                            const Shape& shape) {
  const Lowering own = lower(source.at(shape));
  const Lowering other = lower(obvious.header.at(shape));
  const std::string head = "Its look-alike " + spelt(obvious.header);
  const std::string where = source.is_dynamic() ? " for " + to_string(shape) : "";
  const std::string lost = obvious.lost.empty()
                               ? ""
                               : fmt::format(" It has no {}.", fmt::join(obvious.lost, " and no "));
  if (other.violation)
    return fmt::format("{} is invalid{}: {}.{}", head, where, other.violation->why, lost);
  if (output_shape(own.plan()) != output_shape(other.plan())) {
    return fmt::format("{} gives {}{}, not {}.{}", head, to_string(output_shape(other.plan())),
                       where, to_string(output_shape(own.plan())), lost);
  }
  std::vector<std::string_view> aspects;
  aspects.reserve(obvious.discrepancies.size());
  for (const auto& discrepancy : obvious.discrepancies)
    aspects.push_back(phrase(discrepancy.aspect));
  return fmt::format("{} differs in {}.{}", head, fmt::join(aspects, " and in "), lost);
}

Remark difference_remark(const Translation& found, const translation::ObviousMapping& obvious) {
  Remark remark = remark_under(obvious.differs_when, Remark::Kind::differs);
  if (!obvious.differs_when.witness) return remark;
  remark.text = difference_text(found.source, obvious, *obvious.differs_when.witness);
  for (const translation::Discrepancy& discrepancy : obvious.discrepancies) {
    for (const Rule* rule : discrepancy.rules) {
      if (std::ranges::count(remark.rules, rule->id) == 0) remark.rules.push_back(rule->id);
    }
  }
  if (remark.is_hazard()) remark.advice = advice_from(found);
  return remark;
}

void assess_destination(const Translation& found, Assessment& assessment) {
  std::vector<Remark>& remarks = assessment.remarks;
  if (!found.obvious) {
    assessment.counterpart = settled_equivalent(found);
    if (!assessment.counterpart.empty()) return;
    remarks.push_back(
        {.kind = Remark::Kind::differs,
         .text = fmt::format("No one operator of {} means the same{}.", to_string(found.to),
                             found.why_not.empty() ? " at every size" : ": " + found.why_not),
         .advice = advice_from(found)});
    return;
  }
  const Header& look_alike = found.obvious->header;
  if (!found.obvious->means_the_same()) {
    remarks.push_back(difference_remark(found, *found.obvious));
    if (remarks.back().kind != Remark::Kind::note) return;
  }
  assessment.counterpart = spelt(look_alike);
  for (Remark& remark : open_rule_remarks(look_alike)) {
    if (!remark.is_hazard() || std::ranges::count(remarks, remark.rules, &Remark::rules) > 0)
      continue;
    remark.text = fmt::format("In {}: {}", to_string(found.to), remark.text);
    remark.advice = advice_from(found);
    remarks.push_back(std::move(remark));
  }
}

}  // namespace

Assessment assess(const Header& layer, const std::optional<Opset>& to) {
  Assessment assessment;
  // Any layer is invalid on some input that is too short, so open sizes are taken as long enough.
  const Shape usual = settled_shape(layer.shape, translation::size_ranges({layer}));
  if (const auto violation = lower(layer.at(usual)).violation) {
    assessment.remarks.push_back({.kind = Remark::Kind::invalid,
                                  .text = violation->why + ".",
                                  .rules = {violation->rule->id}});
    return assessment;
  }
  try {
    assessment.remarks = open_rule_remarks(layer);
    const auto hazard = std::ranges::find_if(assessment.remarks, &Remark::is_hazard);
    if (hazard != assessment.remarks.end()) {
      const std::string advice = advice_for_open_rule(layer);
      hazard->advice = advice.empty() ? "" : "for the first reading, " + advice;
    }
    if (to) assess_destination(translate(layer, *to), assessment);
  } catch (const InputError& too_large) {
    assessment.remarks.push_back(
        {Remark::Kind::unchecked, fmt::format("Not checked in full: {}.", too_large.what())});
  }
  return assessment;
}

}  // namespace poolcheck::scan
