#include "poolcheck/generators/families/families.hpp"
#include "poolcheck/generators/geometry.hpp"
#include "poolcheck/reference/geometry.hpp"

namespace poolcheck {
namespace {

Geometry draw_openvino_windows(Draft& draft, std::int64_t axes) {
  Draw& draw = draft.draw();
  const int same = draft.weight_of_same();
  const auto auto_pad = draw.weighted<std::string>(
      {{13, "explicit"}, {2, "valid"}, {same, "same_upper"}, {same, "same_lower"}});
  const int has_ceil_torch = draft.version().since >= 14 ? 1 : 0;
  const auto rounding =
      draw.weighted<std::string>({{3, "floor"}, {3, "ceil"}, {3 * has_ceil_torch, "ceil_torch"}});
  const bool exclude_pad = draft.wants("exclude-pad", 50);
  WindowLimits limits{
      .axes = axes, .dilation = draft.wants_dilation("dilations"), .empty_batch = false};
  if (auto_pad.starts_with("same")) limits.pads = Pads::same;
  if (auto_pad == "explicit" && draft.wants_pads(70))
    limits.pads = exclude_pad ? Pads::below_extent : Pads::any;
  Geometry geometry = draw_windows(draw, limits);
  // Automatic padding must override whatever pads are given.
  if (auto_pad != "explicit" && draw.percent(50)) {
    for (Axis& axis : geometry.axes) {
      axis.pad_begin = draw.between(0, 2);
      axis.pad_end = draw.between(0, 2);
    }
  }

  draft.set("kernel", Attribute::list(geometry.each(&Axis::kernel)));
  draft.set("strides", Attribute::list(geometry.each(&Axis::stride)));
  draft.set("pads_begin", Attribute::list(geometry.each(&Axis::pad_begin)));
  draft.set("pads_end", Attribute::list(geometry.each(&Axis::pad_end)));
  if (draft.version().has("exclude-pad")) draft.set("exclude-pad", Attribute::scalar(exclude_pad));
  draft.set_optional("dilations", geometry.each(&Axis::dilation), 1);
  draft.set_optional("auto_pad", auto_pad, std::string("explicit"));
  draft.set_optional("rounding_type", rounding, std::string("floor"));
  draft.set_optional("axis", draft.wants("axis", 50) ? draw.between(-axes - 2, axes + 1) : 0,
                     std::int64_t{0});
  return geometry;
}

Shape draw_openvino(Draft& draft) {
  const auto axes =
      draft.supported_axes(draft.draw().weighted<std::int64_t>({{30, 1}, {50, 2}, {20, 3}}));
  const bool is_narrow = draft.wants("index_element_type", 50);
  draft.set_optional("index_element_type", std::string(is_narrow ? "i32" : "i64"),
                     std::string("i64"));
  if (!draft.version().has("output_shape")) return draw_openvino_windows(draft, axes).shape();
  Geometry geometry = draw_adaptive(draft.draw(), axes);
  if (draft.emphasises(Emphasis::empty)) geometry.axes.back().output = 0;
  draft.set("output_shape", Attribute::list(geometry.each(&Axis::output)));
  return geometry.shape();
}

void set_openvino_pads(Attributes& attributes, const Plan& plan) {
  if (!attributes.contains("kernel")) return;
  attributes.erase("auto_pad");
  if (!has_overhang(plan)) attributes.erase("rounding_type");
  const Geometry geometry{.axes = plan.axes};
  attributes["pads_begin"] = Attribute::list(geometry.each(&Axis::pad_begin));
  attributes["pads_end"] = Attribute::list(geometry.each(&Axis::pad_end));
}

}  // namespace

Speller openvino_speller() { return {"openvino", draw_openvino, set_openvino_pads}; }

}  // namespace poolcheck
