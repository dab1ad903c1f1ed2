#include "poolcheck/generators/families/families.hpp"
#include "poolcheck/generators/geometry.hpp"
#include "poolcheck/reference/geometry.hpp"

namespace poolcheck {
namespace {

std::vector<std::int64_t> pads_of(const std::vector<Axis>& axes) {
  std::vector<std::int64_t> pads(2 * axes.size());
  for (std::size_t i = 0; i < axes.size(); ++i) {
    pads[i] = axes[i].pad_begin;
    pads[axes.size() + i] = axes[i].pad_end;
  }
  return pads;
}

void set_flag(Draft& draft, const std::string& name, bool value) {
  draft.set_optional(name, std::int64_t{value ? 1 : 0}, std::int64_t{0});
}

void draw_p(Draft& draft) {
  if (draft.version().since == 1) {
    draft.set_optional(
        "p", draft.draw().weighted<double>({{4, 2}, {2, 1}, {2, 3}, {1, 0.5}, {2, 1.5}, {1, 2.5}}),
        2.0);
  } else {
    draft.set_optional(
        "p", draft.draw().weighted<std::int64_t>({{8, 2}, {4, 1}, {4, 3}, {2, 4}, {1, 5}, {1, 8}}),
        std::int64_t{2});
  }
}

Geometry draw_onnx_windows(Draft& draft, std::int64_t axes) {
  Draw& draw = draft.draw();
  // Only SAME lets an input be any amount shorter than its window.
  const int same = draft.emphasises(Emphasis::blocked) ? 8 : draft.weight_of_same();
  const auto auto_pad = draw.weighted<std::string>(
      {{13, "NOTSET"}, {2, "VALID"}, {same, "SAME_UPPER"}, {same, "SAME_LOWER"}});
  const bool is_explicit = auto_pad == "NOTSET";
  const bool ceil_mode = draft.wants("ceil_mode", 50);
  WindowLimits limits{.axes = axes, .dilation = draft.wants_dilation("dilations")};
  if (auto_pad.starts_with("SAME")) limits.pads = Pads::same;
  if (is_explicit && draft.wants_pads(70)) limits.pads = Pads::any;
  // Without ceil_mode an oversized window gives an empty output.
  limits.oversized_window = (ceil_mode && is_explicit) || draw.percent(5);
  Geometry geometry = draw_windows(draw, limits);

  draft.set("kernel_shape", Attribute::list(geometry.each(&Axis::kernel)));
  draft.set_optional("strides", geometry.each(&Axis::stride), 1);
  draft.set_optional("dilations", geometry.each(&Axis::dilation), 1);
  draft.set_optional("auto_pad", auto_pad, std::string("NOTSET"));
  if (is_explicit) draft.set_optional("pads", pads_of(geometry.axes), 0);
  set_flag(draft, "ceil_mode", ceil_mode);
  set_flag(draft, "count_include_pad", draft.wants("count_include_pad", 50));
  set_flag(draft, "storage_order", draft.wants("storage_order", 35));
  return geometry;
}

/// No batch, no channel, or an input just too short for one window.
void make_empty(Draw& draw, Geometry& geometry, bool has_kernel) {
  Axis& last = geometry.axes.back();
  const std::int64_t too_short = extent(last) - last.pad_begin - last.pad_end - 1;
  geometry.batch = 1;
  if (has_kernel && too_short > 0 && draw.percent(70)) {
    last.input = too_short;
  } else {
    (draw.percent(75) ? geometry.batch : geometry.channels) = 0;
  }
}

Shape draw_onnx(Draft& draft) {
  Draw& draw = draft.draw();
  const auto axes = draft.supported_axes(
      draw.weighted<std::int64_t>({{29, 1}, {48, 2}, {19, 3}, {3, 4}, {1, 5}}));
  Geometry geometry =
      draft.op().starts_with("Global") ? draw_global(draw, axes) : draw_onnx_windows(draft, axes);
  if (draft.version().has("p")) draw_p(draft);
  if (draft.emphasises(Emphasis::empty))
    make_empty(draw, geometry, draft.version().has("kernel_shape"));
  return geometry.shape();
}

void set_onnx_pads(Attributes& attributes, const Plan& plan) {
  if (!attributes.contains("kernel_shape")) return;
  attributes.erase("auto_pad");
  if (!has_overhang(plan)) attributes.erase("ceil_mode");
  attributes["pads"] = Attribute::list(pads_of(plan.axes));
}

}  // namespace

Speller onnx_speller() { return {"onnx", draw_onnx, set_onnx_pads}; }

}  // namespace poolcheck
