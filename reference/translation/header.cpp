#include "poolcheck/reference/translation/header.hpp"

#include <algorithm>
#include <utility>

#include "poolcheck/reference/opsets.hpp"
#include "poolcheck/reference/translation/runs.hpp"

namespace poolcheck::translation {
namespace {

/// A tensor of one element, or of none, that gives `shape` as its own. It serves only to be
/// lowered.
Tensor stand_in(ElementType type, const Shape& shape, bool is_empty) {
  Tensor tensor(type, {is_empty ? 0 : 1});
  const_cast<Shape&>(tensor.shape()) = shape;
  return tensor;
}

}  // namespace

bool Header::is_dynamic() const { return std::ranges::count(shape, kDynamic) > 0; }

Header Header::at(Shape other) const {
  return {opset, op, attributes, indices, type, std::move(other)};
}

Header header_of(const Case& question) {
  return {question.opset,   question.op,           question.attributes,
          question.indices, question.input.type(), question.input.shape()};
}

Case case_of(const Header& header, Tensor input) {
  return {header.opset, header.op, header.attributes, header.indices, std::move(input)};
}

Lowering lower(const Header& header) {
  const std::optional<std::int64_t> count = element_count(header.shape);
  if (!count) {
    const Family& family = family_of(header.opset);
    return {&family, Violation{&family.rule("size-range"),
                               "no tensor has the shape " + poolcheck::to_string(header.shape)}};
  }
  Lowering lowering =
      poolcheck::lower(case_of(header, stand_in(header.type, header.shape, count == 0)));
  // tract alone takes a number from the input's element count, which the stand-in lacks.
  if (header.opset.family == "tract" && !lowering.violation) {
    Plan& plan = lowering.interpretations.front().plan;
    if (plan.reduction != Reduction::maximum)
      plan.divisor.value = *count / (plan.batch * plan.channels);
  }
  return lowering;
}

std::vector<const Rule*> open_rules_of(const Lowering& lowering) {
  std::vector<const Rule*> rules = lowering.open_rules;
  if (!lowering.violation && has_undefined_window(lowering.plan())) {
    if (const Rule* rule = lowering.family->find_rule("empty-window")) rules.push_back(rule);
  }
  return rules;
}

}  // namespace poolcheck::translation
