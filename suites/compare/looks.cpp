#include "poolcheck/suites/compare/looks.hpp"

#include <cmath>

namespace poolcheck::translation {
namespace {

using Visit = std::function<void(const Look&, const std::vector<Shape>&)>;

constexpr std::size_t kMostSpatialAxes = 4;

Shape shape_for(const Look& look, std::int64_t batch, std::int64_t channels, std::int64_t outer,
                std::int64_t last) {
  Plan plan{.layout = look.layout,
            .has_batch_axis = look.has_batch_axis,
            .batch = batch,
            .channels = channels,
            .axes = std::vector<Axis>(look.axes.size(), {outer})};
  plan.axes.back().input = last;
  return input_shape(plan);
}

std::vector<Look> plain_reductions(const Look& base) {
  std::vector<Look> looks(4, base);
  looks[1].reduction = looks[2].reduction = Reduction::average;
  looks[2].counts_padding = true;
  looks[3].reduction = Reduction::lp;
  if (base.kind != Look::Kind::windowed) looks.erase(looks.begin() + 2);
  return looks;
}

/// The plain ones, and each further attribute by itself.
std::vector<Look> all_reductions(const Look& base) {
  std::vector<Look> looks = plain_reductions(base);
  const auto add = [&](Reduction reduction, bool indices) -> Look& {
    Look& look = looks.emplace_back(base);
    look.reduction = reduction;
    look.indices = indices;
    return look;
  };
  for (const double p : {1.0, 3.0, 0.5, -1.0, HUGE_VAL}) add(Reduction::lp, false).p = p;
  if (base.kind == Look::Kind::global) return looks;
  add(Reduction::maximum, true);
  add(Reduction::maximum, true).index_type = ElementType::i32;
  for (const Look& plain : plain_reductions(base)) {
    looks.emplace_back(plain).has_batch_axis = false;
    if (base.kind == Look::Kind::windowed) looks.emplace_back(plain).layout = Layout::channels_last;
  }
  if (base.kind == Look::Kind::adaptive) return looks;
  add(Reduction::maximum, true).column_major = true;
  add(Reduction::maximum, true).index_axis = 2;
  add(Reduction::average, false).divisor = 3;
  return looks;
}

void visit_paddings(Look look, const std::vector<Shape>& shapes, const Visit& visit) {
  using enum PaddingMode;
  for (const PaddingMode padding : {given, valid, same_upper, same_lower}) {
    look.padding = padding;
    const std::int64_t widest = padding == given ? 2 : 0;
    Axis& axis = look.axes.back();
    for (axis.pad_begin = 0; axis.pad_begin <= widest; ++axis.pad_begin) {
      for (axis.pad_end = 0; axis.pad_end <= widest; ++axis.pad_end) {
        for (const auto rounds :
             {Look::Rounds::floor, Look::Rounds::ceil, Look::Rounds::ceil_torch}) {
          look.rounds = rounds;
          for (const Look& one : plain_reductions(look)) visit(one, shapes);
        }
      }
    }
  }
}

/// Every small window along one axis.
void visit_window_box(std::size_t axes, const Visit& visit) {
  Look look{.axes = std::vector<Axis>(axes)};
  std::vector<Shape> shapes;
  for (std::int64_t size = 1; size <= 6; ++size) shapes.push_back(shape_for(look, 1, 1, 1, size));
  Axis& axis = look.axes.back();
  for (axis.kernel = 1; axis.kernel <= 4; ++axis.kernel) {
    for (axis.stride = 1; axis.stride <= 3; ++axis.stride) {
      for (axis.dilation = 1; axis.dilation <= (axis.kernel > 1 ? 2 : 1); ++axis.dilation)
        visit_paddings(look, shapes, visit);
    }
  }
}

/// Every attribute and element type, on inputs with several planes and with none.
void visit_attributes(const Look& base, bool varies_types, const Visit& visit) {
  for (Look look : all_reductions(base)) {
    std::vector<Shape> shapes;
    for (std::int64_t last = 1; last <= 4; ++last) {
      shapes.push_back(shape_for(look, 1, 1, 1, last));
      if (look.axes.size() > 1) shapes.push_back(shape_for(look, 1, 1, 2, last));
      if (!look.indices) continue;
      shapes.push_back(shape_for(look, 1, 2, 1, last));
      shapes.push_back(shape_for(look, 2, 1, 1, last));
    }
    if (varies_types) {
      shapes.insert(shapes.end(), {shape_for(look, 0, 1, 2, 2), shape_for(look, 1, 0, 2, 2),
                                   shape_for(look, 1, 1, 2, 0)});
    }
    visit(look, shapes);
    if (!varies_types || look.p != 2) continue;
    for (const ElementType type : kElementTypes) {
      look.type = type;
      if (type != base.type) visit(look, {shape_for(look, 1, 1, 1, 2)});
    }
  }
}

void visit_rank(std::size_t axes, const Visit& visit) {
  const Axis halving{.kernel = 2, .stride = 2};
  const Axis padded{.kernel = 3, .stride = 2, .pad_begin = 1, .pad_end = 1};
  const Axis far_padded{.kernel = 128, .stride = 128, .pad_begin = 64, .pad_end = 64};
  // torch has an operator for each rank, and each must meet what the box of windows finds in one.
  const Axis sliding{.kernel = 2};
  const Axis skipping{.stride = 2};
  const Axis over_padded{.pad_begin = 1, .pad_end = 1};
  Look look{.axes = std::vector<Axis>(axes)};
  for (const Axis& last : {Axis{}, halving, padded, far_padded, sliding, skipping, over_padded}) {
    for (const bool pads_first_axis : {false, true}) {
      if (pads_first_axis && axes != 2) continue;
      look.axes.front() = pads_first_axis ? padded : Axis{};
      look.axes.back() = last;
      for (const auto rounds : {Look::Rounds::floor, Look::Rounds::ceil}) {
        look.rounds = rounds;
        visit_attributes(look, last == halving && !pads_first_axis && rounds == Look::Rounds::floor,
                         visit);
      }
    }
  }
  look = {
      .axes = std::vector<Axis>(axes), .padding = PaddingMode::valid, .rounds = Look::Rounds::ceil};
  look.axes.back() = halving;
  visit_attributes(look, false, visit);
  visit_attributes({.kind = Look::Kind::global, .axes = std::vector<Axis>(axes)}, true, visit);
  look = {.kind = Look::Kind::adaptive, .axes = std::vector<Axis>(axes)};
  for (const std::int64_t output : {2, 3}) {
    look.axes.back().output = output;
    visit_attributes(look, output == 2, visit);
  }
}

}  // namespace

void for_each_look(std::size_t usual_axes, const Visit& visit) {
  for (std::size_t axes = 1; axes <= kMostSpatialAxes; ++axes) {
    if (axes == usual_axes) visit_window_box(axes, visit);
    visit_rank(axes, visit);
  }
}

void set_input(Look& look, const Shape& shape) {
  look.shape = shape;
  auto size = shape.end() - std::ssize(look.axes) - (look.layout == Layout::planar ? 0 : 1);
  for (Axis& axis : look.axes) axis.input = *size++;
}

}  // namespace poolcheck::translation
