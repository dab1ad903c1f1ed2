#include "poolcheck/generators/cases.hpp"

#include <algorithm>

#include "poolcheck/formats/case_json.hpp"
#include "poolcheck/generators/families/families.hpp"
#include "poolcheck/generators/invalid.hpp"
#include "poolcheck/generators/shrink.hpp"
#include "poolcheck/generators/values.hpp"

namespace poolcheck {
namespace {

ElementType draw_type(Draw& draw, const std::vector<ElementType>& types) {
  // f32 has the most code paths in every runtime.
  if (std::ranges::count(types, ElementType::f32) > 0 && draw.percent(25)) return ElementType::f32;
  return types[draw.between(0, std::ssize(types) - 1)];
}

Case draw_valid(Draw& draw, const Subject& subject) {
  Case question{subject.opset, subject.version->op};
  Draft draft(draw, *subject.version, question.attributes);
  Shape shape = speller_of(subject.opset.family).draw_attributes(draft);
  question.indices = subject.version->has_indices && draw.percent(50);
  const ElementType type = draw_type(draw, subject.types);
  question.input = draw_tensor(draw, type, std::move(shape));
  return question;
}

rc::Gen<Case> cases(const Subject& subject, bool is_valid) {
  return [=](const rc::Random& random, int /*size*/) {
    Draw draw(random);
    Case question = draw_valid(draw, subject);
    if (!is_valid) question = draw_invalid(draw, question, subject.foreign_types);
    return rc::shrinkable::shrinkRecur(std::move(question), &simpler_cases);
  };
}

}  // namespace

rc::Gen<Case> valid_cases(const Subject& subject) { return cases(subject, true); }
rc::Gen<Case> invalid_cases(const Subject& subject) { return cases(subject, false); }

void showValue(const Case& question, std::ostream& stream) { stream << to_text(question); }

}  // namespace poolcheck
