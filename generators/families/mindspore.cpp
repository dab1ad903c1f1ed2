#include <algorithm>

#include "poolcheck/generators/families/families.hpp"
#include "poolcheck/generators/geometry.hpp"

namespace poolcheck {
namespace {

std::vector<std::int64_t> pads_by_side(const std::vector<Axis>& axes) {
  return {axes[0].pad_begin, axes[0].pad_end, axes[1].pad_begin, axes[1].pad_end};
}

void set_sizes(Draft& draft, const std::string& name, std::vector<std::int64_t> sizes) {
  if (draft.draw().percent(50)) sizes.insert(sizes.begin(), {1, 1});
  draft.set_optional(name, sizes, 1);
}

Shape draw_mindspore(Draft& draft) {
  Draw& draw = draft.draw();
  const auto pad_mode = draw.weighted<std::string>({{1, "VALID"}, {1, "SAME"}, {2, "PAD"}});
  const bool is_explicit = pad_mode == "PAD";
  WindowLimits limits{.oversized_window = is_explicit};
  if (pad_mode != "VALID") limits.pads = is_explicit ? Pads::any : Pads::same;
  Geometry geometry = draw_windows(draw, limits);
  // pad and round_mode must have no effect in the other modes.
  if (!is_explicit && draw.percent(20)) geometry.axes[0].pad_end = geometry.axes[1].pad_begin = 1;
  const bool rounds_up = draw.percent(is_explicit ? 50 : 20);
  const bool is_planar = draw.percent(50);

  set_sizes(draft, "kernel_size", geometry.each(&Axis::kernel));
  set_sizes(draft, "strides", geometry.each(&Axis::stride));
  draft.set_optional("pad_mode", pad_mode, std::string("VALID"));
  draft.set_optional("pad", pads_by_side(geometry.axes), 0);
  draft.set_optional("round_mode", std::string(rounds_up ? "CEIL" : "FLOOR"), std::string("FLOOR"));
  draft.set_optional("format", std::string(is_planar ? "NCHW" : "NHWC"), std::string("NCHW"));
  Shape shape = geometry.shape();
  if (!is_planar) std::rotate(shape.begin() + 1, shape.begin() + 2, shape.end());
  return shape;
}

void set_mindspore_pads(Attributes& attributes, const Plan& plan) {
  attributes.erase("round_mode");
  attributes["pad_mode"] = Attribute::scalar(std::string("PAD"));
  attributes["pad"] = Attribute::list(pads_by_side(plan.axes));
}

}  // namespace

Speller mindspore_speller() { return {"mindspore", draw_mindspore, set_mindspore_pads}; }

}  // namespace poolcheck
