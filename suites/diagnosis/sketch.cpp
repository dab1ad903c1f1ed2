#include "poolcheck/suites/diagnosis/sketch.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "poolcheck/reference/windows.hpp"

namespace poolcheck {

Sketch sketch_of(const Case& question, const Plan& plan) {
  Sketch sketch{translation::look_of(translation::header_of(question), plan), plan.batch,
                plan.channels};
  if (sketch.look.kind != translation::Look::Kind::windowed) sketch.look.omits_strides = false;
  return sketch;
}

std::optional<Case> case_in(const Sketch& sketch, const Opset& opset, std::int64_t most) {
  translation::Look look = sketch.look;
  look.has_batch_axis = look.has_batch_axis || sketch.batch != 1;
  look.indices = look.indices && look.reduction == Reduction::maximum;
  if (look.reduction != Reduction::average) look.divisor.reset();
  for (Axis& axis : look.axes) {
    axis.adaptive = look.kind == translation::Look::Kind::adaptive;
    if (look.kind == translation::Look::Kind::global) axis = {axis.input, 1, axis.input};
  }
  look.shape = input_shape({.layout = look.layout,
                            .has_batch_axis = look.has_batch_axis,
                            .batch = sketch.batch,
                            .channels = sketch.channels,
                            .axes = look.axes});
  const auto spelling = translation::spell(look, opset);
  if (!spelling || element_count(spelling->header.shape).value_or(INT64_MAX) > most)
    return std::nullopt;
  const translation::Header& header = spelling->header;
  const Lowering lowering = translation::lower(header);
  if (lowering.violation || beyond_limits(lowering.plan())) return std::nullopt;
  return translation::case_of(header, Tensor(header.type, header.shape));
}

Bulk bulk_of(const Plan& plan) {
  // A mistake in the rules shows within these, even where shrinking gets stuck.
  constexpr std::int64_t kFewPlanes = 4;
  constexpr std::int64_t kFewWindows = 8;
  constexpr std::int64_t kSmallPlane = 16;
  const std::int64_t planes = plan.batch * plan.channels;
  if (planes > kFewPlanes) return Bulk::many_planes;
  const bool is_large = element_count(input_shape(plan)).value() > planes * kSmallPlane ||
                        std::ranges::max(plan.axes, {}, &Axis::output).output > kFewWindows;
  return is_large ? Bulk::large_plane : Bulk::none;
}

std::string_view name(Bulk bulk) {
  constexpr std::array<std::string_view, 3> kNames{"", "many-planes", "large-plane"};
  return kNames.at(static_cast<std::size_t>(bulk));
}

}  // namespace poolcheck
