#include "poolcheck/reference/translation/translation.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <utility>

#include "poolcheck/core/input_error.hpp"
#include "poolcheck/reference/geometry.hpp"
#include "poolcheck/reference/opsets.hpp"
#include "poolcheck/reference/translation/look.hpp"
#include "poolcheck/reference/translation/proposals.hpp"
#include "poolcheck/reference/translation/runs.hpp"

namespace poolcheck::translation {
namespace {

/// Products of two such numbers, and sums of a few of those, do not overflow.
constexpr std::int64_t kGreatestNumber = std::int64_t{1} << 30;

void check_numbers(const Plan& plan) {
  for (const Axis& axis : plan.axes) {
    if (std::max({axis.input, axis.output, extent(axis), axis.stride, axis.dilation, axis.pad_begin,
                  axis.pad_end}) > kGreatestNumber) {
      throw InputError(fmt::format(
          "a size, stride, window or pad above {} is too large to translate", kGreatestNumber));
    }
  }
}

/// Whether `other` differs from `source`, or with `or_is_open` rests on an open rule that it could
/// avoid.
SizePredicate departs(const Header& source, const Header& other, bool or_is_open = false) {
  return [&source, &other, or_is_open](const Shape& shape) -> std::optional<bool> {
    const Lowering own = lower(source.at(shape));
    if (own.violation || (shape != source.shape && output_count(own.plan()) == 0))
      return std::nullopt;
    const Lowering translated = lower(other.at(shape));
    return translated.violation || !differing_aspects(own.plan(), translated.plan()).empty() ||
           (or_is_open && !translated.open_rules.empty());
  };
}

bool never_departs(const Header& source, const Header& other, bool or_is_open = false) {
  return is_never(source.shape, size_ranges({source, other}), departs(source, other, or_is_open));
}

/// Over the dynamic axes of `source`. `hint` is a shape at which the answer may be unusual.
SizeCondition departure_condition(const Header& source, const Header& other, const Shape& hint) {
  if (never_departs(source, other)) return {};
  return find_condition(hint, size_ranges({source, other}), departs(source, other));
}

std::optional<ObviousMapping> obvious_mapping(const Header& source, const Look& look,
                                              const Opset& to) {
  std::optional<Spelling> spelling = spell(look, to);
  if (to.family == source.opset.family &&
      family_of(to).find_operator(source.op, to.version) == &operator_of(source.opset, source.op)) {
    spelling = Spelling{source};
    spelling->header.opset = to;
  }
  if (!spelling) return std::nullopt;
  ObviousMapping obvious{std::move(spelling->header), std::move(spelling->lost)};
  obvious.differs_when = departure_condition(source, obvious.header, source.shape);
  if (const std::optional<Shape>& witness = obvious.differs_when.witness) {
    const Header first = source.at(*witness);
    const Header second = obvious.header.at(*witness);
    obvious.discrepancies = discrepancies(lower(first), lower(second));
    obvious.counterexample = smallest_counterexample(first, second);
  }
  return obvious;
}

/// Of the candidates that mean what `plan` does, the first of those that hold most widely and rest
/// on the fewest open rules.
std::optional<Equivalent> best_equivalent(const Header& source, const Plan& plan,
                                          const std::vector<Header>& candidates) {
  const Header unsized = source.at(Shape(source.shape.size(), kDynamic));
  std::optional<Equivalent> best;
  std::array<bool, 4> least_faults{};
  for (const Header& candidate : candidates) {
    const Lowering lowering = lower(candidate.at(input_shape(plan)));
    if (lowering.violation || !differing_aspects(plan, lowering.plan()).empty()) continue;
    Equivalent found{.header = candidate.at(source.shape), .open_rules = open_rules_of(lowering)};
    const bool is_ideal = never_departs(unsized, candidate, true);
    found.every_size = is_ideal || never_departs(unsized, candidate);
    found.covers_source = found.every_size || never_departs(source, candidate);
    const std::array faults{!found.covers_source, !lowering.open_rules.empty(), !found.every_size,
                            !is_ideal};
    if (best && faults >= least_faults) continue;
    best = std::move(found);
    least_faults = faults;
    if (faults == std::array<bool, 4>{}) break;
  }
  return best;
}

/// Of candidates that all differ from `source`, the first of those that get furthest. Null if none
/// has its windows.
const Header* nearest_of(const std::vector<Header>& candidates, const Lowering& source) {
  const Header* nearest = nullptr;
  Aspect furthest = Aspect::windows;
  for (const Header& candidate : candidates) {
    const Aspect aspect =
        discrepancies(source, lower(candidate.at(input_shape(source.plan())))).front().aspect;
    if (aspect <= furthest) continue;
    nearest = &candidate;
    furthest = aspect;
  }
  return nearest;
}

std::string why_none(const Translation& translation, const Look& look, const Lowering& source,
                     const Header* nearest) {
  const std::string to = poolcheck::to_string(translation.to);
  std::string why;
  if (!translation.obvious) {
    why = fmt::format("{} has no {}", to, operator_phrase(look));
  } else if (!translation.obvious->lost.empty()) {
    why = fmt::format("{} of {} has no {}", translation.obvious->header.op, to,
                      translation.obvious->lost.front());
    for (std::size_t i = 1; i < translation.obvious->lost.size(); ++i)
      why += " and no " + translation.obvious->lost[i];
  }
  if (nearest == nullptr && !why.empty()) return why;
  const Header& shown = nearest != nullptr ? *nearest : translation.obvious->header;
  const Lowering lowering = lower(shown.at(translation.shape));
  if (!why.empty()) why += ", and ";
  if (lowering.violation) {
    return fmt::format("{}{} does not allow it: {} ({})", why, to, lowering.violation->why,
                       lowering.violation->rule->id);
  }
  why += nearest != nullptr ? "the nearest spelling has the same windows but differs in "
                            : "no spelling has the same windows: the obvious one differs in ";
  const std::vector<Discrepancy> found = discrepancies(source, lowering);
  for (const Discrepancy& discrepancy : found)
    why += (&discrepancy == &found.front() ? "" : " and in ") + to_string(discrepancy);
  return why;
}

const Rule* looser_nan_rule(const Lowering& source, const Opset& to) {
  if (source.plan().reduction != Reduction::maximum || !is_float(source.plan().type))
    return nullptr;
  const Rule& rule = family_of(to).rule("nan-maximum");
  const bool is_settled = source.family->rule("nan-maximum").standing != Standing::open;
  return is_settled && rule.standing == Standing::open ? &rule : nullptr;
}

}  // namespace

Translation translate(const Header& source, const Opset& to) {
  operator_of(source.opset, source.op);
  Translation translation{source, definite_opset(poolcheck::to_string(to)),
                          settled_shape(source.shape, size_ranges({source}))};
  const Header sized = source.at(translation.shape);
  const Lowering lowering = lower(sized);
  translation.violation = lowering.violation;
  if (lowering.violation) return translation;
  const Plan& plan = lowering.plan();
  check_numbers(plan);
  translation.open_rules = open_rules_of(lowering);
  translation.looser_nan_rule = looser_nan_rule(lowering, translation.to);

  const Look look = look_of(source, plan);
  translation.obvious = obvious_mapping(source, look, translation.to);
  std::vector<Header> candidates = proposals(plan, translation.to);
  if (translation.obvious) candidates.insert(candidates.begin(), translation.obvious->header);
  translation.equivalent = best_equivalent(source, plan, candidates);
  if (!translation.equivalent) {
    const Header* nearest = nearest_of(candidates, lowering);
    translation.why_not = why_none(translation, look, lowering, nearest);
    if (nearest != nullptr && (!translation.obvious || nearest != &candidates.front()))
      translation.nearest_counterexample = smallest_counterexample(sized, nearest->at(sized.shape));
    translation.recipe = find_recipe(sized, translation.to);
    return translation;
  }

  Equivalent& equivalent = *translation.equivalent;
  if (equivalent.every_size || (source.is_dynamic() && equivalent.covers_source))
    return translation;
  const Header varied =
      source.is_dynamic() ? source : source.at(Shape(source.shape.size(), kDynamic));
  const Plan translated = lower(equivalent.header.at(translation.shape)).plan();
  const bool are_windowed = look.kind == Look::Kind::windowed;
  if (are_windowed == (look_of(equivalent.header, translated).kind == Look::Kind::windowed)) {
    equivalent.fails_when = departure_condition(varied, equivalent.header, translation.shape);
  } else {
    equivalent.fails_when.is_known = false;
  }
  if (!equivalent.covers_source)
    translation.recipe = find_recipe(sized, translation.to, RecipeFor::every_size);
  return translation;
}

Opset definite_opset(std::string_view text) {
  Opset opset = parse_opset(text);
  const Family& family = family_of(opset);
  if (opset.version == 0)
    opset.version = std::ranges::max(family.operators, {}, &OperatorVersion::since).since;
  return opset;
}

}  // namespace poolcheck::translation
