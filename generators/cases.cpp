#include "poolcheck/generators/cases.hpp"

#include <utility>

#include "poolcheck/formats/case_json.hpp"
#include "poolcheck/generators/shrink.hpp"
#include "poolcheck/generators/source.hpp"

namespace poolcheck {
namespace {

rc::Gen<Case> cases(const Subject& subject, bool is_valid) {
  return [source = Source(subject), is_valid](const rc::Random& random, int /*size*/) {
    Draw draw(random);
    const Emphasis emphasis = emphasis_of(draw.between(0, kEmphasisTickets - 1));
    Case question = is_valid ? source.valid(draw, emphasis) : source.invalid(draw);
    return rc::shrinkable::shrinkRecur(std::move(question), &simpler_cases);
  };
}

}  // namespace

rc::Gen<Case> valid_cases(const Subject& subject) { return cases(subject, true); }
rc::Gen<Case> invalid_cases(const Subject& subject) { return cases(subject, false); }

void showValue(const Case& question, std::ostream& stream) { stream << to_text(question); }

}  // namespace poolcheck
