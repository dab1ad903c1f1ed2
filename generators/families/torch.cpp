#include <algorithm>

#include "poolcheck/generators/families/families.hpp"
#include "poolcheck/generators/geometry.hpp"

namespace poolcheck {
namespace {

bool all_equal(const std::vector<std::int64_t>& values, std::int64_t value) {
  return std::ranges::count(values, value) == std::ssize(values);
}

/// At times one integer for all axes, as people write it.
Attribute per_axis(Draft& draft, const std::vector<std::int64_t>& values) {
  // In Python, lp_pool1d multiplies by kernel_size, so it takes no list.
  const bool is_scalar =
      draft.op() == "lp_pool1d" || (all_equal(values, values.front()) && draft.draw().percent(30));
  return is_scalar ? Attribute::scalar(values.front()) : Attribute::list(values);
}

Scalar draw_norm_type(Draw& draw) {
  if (draw.percent(8)) return std::string("inf");
  if (draw.percent(20)) return draw.one_of<double>({0.5, 1.5, 2.0, 2.5});
  return draw.weighted<std::int64_t>({{16, 2}, {8, 1}, {8, 3}, {4, 4}, {1, -1}, {1, -2}});
}

Geometry draw_torch_windows(Draft& draft, std::int64_t axes) {
  Draw& draw = draft.draw();
  const bool ceil_mode = draw.percent(50);
  const WindowLimits limits{.axes = axes,
                            .pads = draft.version().has("padding") && draft.wants_pads(65)
                                        ? Pads::half_kernel
                                        : Pads::none,
                            .dilation = draft.wants_dilation("dilation"),
                            .stride_is_kernel = draw.percent(20),
                            .oversized_window = ceil_mode,
                            .input_covers_kernel = axes == 3 && !draft.op().starts_with("max")};
  Geometry geometry = draw_windows(draw, limits);
  const auto kernel = geometry.each(&Axis::kernel);
  const auto stride = geometry.each(&Axis::stride);
  const auto padding = geometry.each(&Axis::pad_begin);
  const auto dilation = geometry.each(&Axis::dilation);

  draft.set("kernel_size", per_axis(draft, kernel));
  draft.set_optional("stride", per_axis(draft, stride), stride == kernel);
  // An empty list is ATen's own spelling of the default.
  if (stride == kernel && !draft.op().starts_with("lp") && draw.percent(15))
    draft.set("stride", Attribute::list({}));
  draft.set_optional("padding", per_axis(draft, padding), all_equal(padding, 0));
  draft.set_optional("dilation", per_axis(draft, dilation), all_equal(dilation, 1));
  draft.set_optional("ceil_mode", Scalar(ceil_mode), Scalar(false));
  draft.set_optional("count_include_pad", Scalar(draw.percent(55)), Scalar(true));
  if (draft.wants("divisor_override", 25)) {
    draft.set("divisor_override",
              Attribute::scalar(draw.one_of<std::int64_t>({1, 2, 3, 7, 41, -1, -3})));
  }
  if (draft.version().has("norm_type"))
    draft.set("norm_type", Attribute::scalar(draw_norm_type(draw)));
  return geometry;
}

Attribute draw_output_size(Draft& draft, const Geometry& geometry) {
  Attribute sizes = per_axis(draft, geometry.each(&Axis::output));
  // On several axes, None keeps the size of the input.
  for (std::size_t i = 0; sizes.items.size() > 1 && i < sizes.items.size(); ++i) {
    if (geometry.axes[i].output == geometry.axes[i].input && draft.draw().percent(30))
      sizes.items[i] = std::monostate();
  }
  return sizes;
}

Shape draw_torch(Draft& draft) {
  Draw& draw = draft.draw();
  const std::int64_t axes = draft.op()[draft.op().size() - 2] - '0';
  const bool is_adaptive = draft.version().has("output_size");
  Geometry geometry = is_adaptive ? draw_adaptive(draw, axes) : draw_torch_windows(draft, axes);
  if (is_adaptive && draft.emphasises(Emphasis::empty))
    (draw.percent(50) ? geometry.axes.back().output : geometry.batch) = 0;
  if (is_adaptive) draft.set("output_size", draw_output_size(draft, geometry));
  Shape shape = geometry.shape();
  if (geometry.batch == 1 && draw.percent(30)) shape.erase(shape.begin());
  return shape;
}

void set_torch_pads(Attributes& attributes, const Plan& plan) {
  if (!attributes.contains("padding")) return;
  attributes["padding"] = Attribute::list(Geometry{.axes = plan.axes}.each(&Axis::pad_begin));
}

}  // namespace

Speller torch_speller() { return {"torch", draw_torch, set_torch_pads}; }

}  // namespace poolcheck
