#include "poolcheck/generators/families/families.hpp"
#include "poolcheck/generators/geometry.hpp"

namespace poolcheck {
namespace {

Shape draw_tract(Draft& draft) {
  Draw& draw = draft.draw();
  draft.set_optional("p", draw.weighted<std::int64_t>({{4, 2}, {2, 1}, {2, 3}, {1, 4}}),
                     std::int64_t{2});
  const auto axes = draw.weighted<std::int64_t>({{3, 1}, {4, 2}, {2, 3}, {1, 4}});
  return draw_global(draw, draft.supported_axes(axes)).shape();
}

void has_no_pads(Attributes& /*attributes*/, const Plan& /*plan*/) {}

}  // namespace

Speller tract_speller() { return {"tract", draw_tract, has_no_pads}; }

}  // namespace poolcheck
