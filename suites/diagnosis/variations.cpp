#include "poolcheck/suites/diagnosis/variations.hpp"

#include <algorithm>
#include <utility>
#include <vector>

#include "poolcheck/generators/values.hpp"
#include "poolcheck/reference/geometry.hpp"
#include "poolcheck/reference/opsets.hpp"
#include "poolcheck/suites/diagnosis/probes.hpp"
#include "poolcheck/suites/diagnosis/rewriting.hpp"
#include "poolcheck/suites/diagnosis/sketch.hpp"

namespace poolcheck {
namespace {

using translation::Look;

std::int64_t other_size(Draw& draw, std::int64_t size, std::int64_t least) {
  const std::int64_t step = draw.between(2, 9);
  return std::max(least, draw.one_of<std::int64_t>({least, least, size - 1, size + 1, size / 2,
                                                    2 * size, size - step, size + step}));
}

void vary_window(Draw& draw, Look& look, Axis& axis) {
  const auto field = draw.one_of(
      {&Axis::kernel, &Axis::stride, &Axis::dilation, &Axis::pad_begin, &Axis::pad_end});
  const bool is_pad = field == &Axis::pad_begin || field == &Axis::pad_end;
  const auto filled = [&] {
    return (std::max<std::int64_t>(axis.output - 1, 0) * axis.stride) + extent(axis) -
           axis.pad_begin - axis.pad_end;
  };
  const std::int64_t leftover = axis.input - filled();
  axis.*field = other_size(draw, axis.*field, is_pad ? 0 : 1);
  if (is_pad) look.padding = PaddingMode::given;
  if (is_pad && draw.percent(40)) axis.pad_begin = axis.pad_end = axis.*field;
  if (field == &Axis::stride) look.omits_strides = false;
  // A fault may need as many windows as there were, or as much input.
  if (draw.percent(60))
    axis.input = std::max<std::int64_t>(filled() + (draw.percent(60) ? leftover : 0), 1);
}

void vary_axes(Draw& draw, std::vector<Axis>& axes) {
  const auto chosen = axes.begin() + draw.between(0, std::ssize(axes) - 1);
  const Axis copy = *chosen;
  const bool is_in_front = draw.percent(50);
  switch (draw.between(0, 4)) {
    case 0: std::ranges::fill(axes, copy); break;
    case 1: std::swap(*chosen, chosen == axes.begin() ? axes.back() : axes.front()); break;
    case 2: std::swap(chosen->pad_begin, chosen->pad_end); break;
    case 3:
      axes.insert(is_in_front ? axes.begin() : axes.end(), draw.percent(50) ? copy : Axis());
      break;
    default:
      if (axes.size() > 1) axes.erase(chosen);
  }
}

void vary_planes(Draw& draw, Sketch& sketch) {
  const bool is_batch = draw.percent(35);
  std::int64_t& size = is_batch ? sketch.batch : sketch.channels;
  std::int64_t& other = is_batch ? sketch.channels : sketch.batch;
  const std::int64_t planes = size * other;
  size = other_size(draw, size, 1);
  if (draw.percent(30)) other = std::max<std::int64_t>(divide(planes, size, Rounding::up), 1);
}

void vary_modes(Draw& draw, Look& look) {
  using enum PaddingMode;
  switch (draw.between(0, 7)) {
    case 0: look.padding = draw.one_of({given, valid, same_upper, same_lower}); break;
    case 1:
      look.rounds = look.rounds == Look::Rounds::floor
                        ? draw.one_of({Look::Rounds::ceil, Look::Rounds::ceil_torch})
                        : Look::Rounds::floor;
      break;
    case 2:
      look.counts_padding = !look.counts_padding;
      look.omits_counting = false;
      break;
    case 3: look.indices = !look.indices; break;
    case 4: look.p = draw.one_of<double>({1, 2, 3, 4, 1.5}); break;
    case 5: look.divisor = look.divisor ? std::nullopt : std::optional<std::int64_t>(3); break;
    case 6:
      look.layout = look.layout == Layout::planar ? Layout::channels_last : Layout::planar;
      break;
    default:
      look.column_major = draw.percent(30);
      look.index_axis = draw.edgy(0, 2);
      look.index_type = draw.one_of({ElementType::i32, ElementType::i64});
  }
}

void vary_sketch(Draw& draw, Sketch& sketch, const OperatorVersion& version, VariationScope scope) {
  Look& look = sketch.look;
  Axis& axis = look.axes[draw.between(0, std::ssize(look.axes) - 1)];
  const std::int64_t ticket = draw.between(0, scope == VariationScope::whole_family ? 15 : 14);
  if (ticket < 5 && look.kind == Look::Kind::windowed) return vary_window(draw, look, axis);
  if (ticket < 3 && look.kind == Look::Kind::adaptive) {
    axis.output = other_size(draw, axis.output, 1);
  } else if (ticket < 7) {
    axis.input = other_size(draw, axis.input, 1);
  } else if (ticket < 9) {
    vary_axes(draw, look.axes);
  } else if (ticket < 11) {
    vary_planes(draw, sketch);
  } else if (ticket < 14) {
    vary_modes(draw, look);
  } else if (ticket == 14) {
    look.type = version.types[draw.between(0, std::ssize(version.types) - 1)];
  } else {
    look.reduction = draw.one_of({Reduction::maximum, Reduction::average, Reduction::lp});
  }
}

/// The values of `base` may be what sets the fault off, or may only suit its own geometry.
void vary_values(Draw& draw, const Tensor& base, Case& question) {
  const std::int64_t ticket = base.size() == 0 ? 0 : draw.between(0, 9);
  if (ticket < 3) return draw_values(draw, question.input);
  const std::int64_t number = draw.between(0, 999);
  if (ticket < 6) {
    question = with_plain_values(std::move(question), number);
    return;
  }
  const ElementType type = question.input.type();
  for (std::int64_t element = 0; element < question.input.size(); ++element)
    question.input.set(element, fitted_to(type, base.at(element % base.size())));
  if (ticket >= 8) question = with_moved_values(std::move(question), number);
  if (ticket != 7 || draw.percent(50) || type == ElementType::u8) return;
  for (std::int64_t element = 0; element < question.input.size(); ++element)
    question.input.set(element, fitted_to(type, -question.input.at(element)));
}

}  // namespace

std::optional<Case> draw_variation(Draw& draw, const Case& base, VariationScope scope,
                                   std::int64_t most) {
  const Lowering lowering = lower(base);
  std::optional<Case> varied;
  const std::int64_t ticket = draw.between(0, 9);
  if (ticket == 0) {
    varied = base;
  } else if (ticket < 3) {
    // This keeps the spelling of the attributes, which a sketch does not.
    varied = with_other_windows(base, lowering.plan(), draw.between(0, 9999));
  } else {
    Sketch sketch = sketch_of(base, lowering.plan());
    for (auto changes = draw.weighted<int>({{5, 1}, {3, 2}, {2, 3}}); changes > 0; --changes)
      vary_sketch(draw, sketch, operator_of(base.opset, base.op), scope);
    varied = case_in(sketch, base.opset, most);
  }
  if (!varied || varied->input.size() > most) return std::nullopt;
  vary_values(draw, base.input, *varied);
  return varied;
}

std::vector<Case> steps_down_from(const Case& base) {
  const Sketch own = sketch_of(base, lower(base).plan());
  std::vector<Sketch> smaller;
  if (own.batch > 1) --smaller.emplace_back(own).batch;
  if (own.channels > 1) --smaller.emplace_back(own).channels;
  for (std::size_t i = 0; i < own.look.axes.size(); ++i) {
    const Axis& axis = own.look.axes[i];
    if (axis.input > 1) --smaller.emplace_back(own).look.axes[i].input;
    if (axis.kernel > 1) --smaller.emplace_back(own).look.axes[i].kernel;
  }
  std::vector<Case> cases;
  for (const Sketch& sketch : smaller) {
    if (auto question = case_in(sketch, base.opset, base.input.size()))
      cases.push_back(with_plain_values(std::move(*question), 0));
  }
  return cases;
}

}  // namespace poolcheck
