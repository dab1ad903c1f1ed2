#include "poolcheck/targets/plugin/c_views.hpp"

namespace poolcheck::plugin {
namespace {

// The constants of the header are frozen, so nothing here relies on the order of a C++ enum.

poolcheck_dtype c_constant(ElementType type) {
  switch (type) {
    case ElementType::f64: return POOLCHECK_F64;
    case ElementType::f32: return POOLCHECK_F32;
    case ElementType::f16: return POOLCHECK_F16;
    case ElementType::bf16: return POOLCHECK_BF16;
    case ElementType::i8: return POOLCHECK_I8;
    case ElementType::u8: return POOLCHECK_U8;
    case ElementType::i32: return POOLCHECK_I32;
    case ElementType::i64: break;
  }
  return POOLCHECK_I64;
}

poolcheck_layout c_constant(Layout layout) {
  return layout == Layout::planar ? POOLCHECK_PLANAR : POOLCHECK_CHANNELS_LAST;
}

poolcheck_reduction c_constant(Reduction reduction) {
  switch (reduction) {
    case Reduction::maximum: return POOLCHECK_MAXIMUM;
    case Reduction::average: return POOLCHECK_AVERAGE;
    case Reduction::lp: break;
  }
  return POOLCHECK_LP;
}

poolcheck_divisor c_constant(Divisor::Count count) {
  switch (count) {
    case Divisor::Count::real_taps: return POOLCHECK_REAL_TAPS;
    case Divisor::Count::padded_taps: return POOLCHECK_PADDED_TAPS;
    case Divisor::Count::all_taps: return POOLCHECK_ALL_TAPS;
    case Divisor::Count::fixed: break;
  }
  return POOLCHECK_FIXED;
}

poolcheck_rounding c_constant(IntegerRounding rounding) {
  return rounding == IntegerRounding::toward_zero ? POOLCHECK_TOWARD_ZERO : POOLCHECK_HALF_TO_EVEN;
}

/// Null unless all `count` items could be read, which holds for an empty list too.
template <class Item>
const Item* if_complete(const std::vector<Item>& items, std::size_t count) {
  static constexpr Item kNone{};
  if (items.size() != count) return nullptr;
  return items.empty() ? &kNone : items.data();
}

}  // namespace

std::optional<ElementType> element_type_of(poolcheck_dtype dtype) {
  for (const ElementType type : kElementTypes) {
    if (c_constant(type) == dtype) return type;
  }
  return std::nullopt;
}

PlanView::PlanView(const Plan& plan) {
  axes_.reserve(plan.axes.size());
  for (const Axis& axis : plan.axes) {
    axes_.push_back({axis.input, axis.output, axis.kernel, axis.stride, axis.dilation,
                     axis.pad_begin, axis.pad_end, axis.adaptive ? 1 : 0});
  }
  view_ = {.struct_size = sizeof view_,
           .dtype = c_constant(plan.type),
           .layout = c_constant(plan.layout),
           .batch = plan.batch,
           .channels = plan.channels,
           .spatial_rank = axes_.size(),
           .axes = axes_.data(),
           .reduction = c_constant(plan.reduction),
           .divisor = c_constant(plan.divisor.count),
           .fixed_divisor = plan.divisor.value,
           .divisor_at_least_one = plan.divisor.at_least_one ? 1 : 0,
           .integer_rounding = c_constant(plan.integer_rounding),
           .p = plan.p,
           .absolute = plan.absolute ? 1 : 0,
           .index_dtype = POOLCHECK_I64};
  if (const auto& numbering = plan.indices) {
    view_.index_dtype = c_constant(numbering->type);
    view_.index_batch_step = numbering->batch_step;
    view_.index_channel_step = numbering->channel_step;
    view_.index_axis_steps = numbering->axis_steps.data();
  }
}

CaseView::CaseView(const Case& question, Layout layout) {
  for (const auto& [name, attribute] : question.attributes) {
    if (attribute != Attribute::scalar({})) add(name, attribute);
  }
  const Shape& shape = question.input.shape();
  view_ = {.struct_size = sizeof view_,
           .opset = question.opset.family.c_str(),
           .op = question.op.c_str(),
           .opset_version = question.opset.version,
           .wants_indices = question.indices ? 1 : 0,
           .dtype = c_constant(question.input.type()),
           .layout = c_constant(layout),
           .rank = shape.size(),
           .shape = if_complete(shape, shape.size()),
           .attribute_count = pointers_.size(),
           .attributes = pointers_.data()};
}

void CaseView::add(const std::string& name, const Attribute& attribute) {
  AttributeView& added = attributes_.emplace_back();
  bool has_null = false;
  for (const Scalar& item : attribute.items) {
    const bool is_null = std::holds_alternative<std::monostate>(item);
    has_null = has_null || is_null;
    if (is_null) added.ints.push_back(POOLCHECK_NULL_ITEM);
    if (const auto* flag = std::get_if<bool>(&item)) added.ints.push_back(*flag ? 1 : 0);
    if (const auto integer = as_integer(item)) added.ints.push_back(*integer);
    if (const auto real = as_real(item)) added.reals.push_back(*real);
    if (const auto* text = std::get_if<std::string>(&item)) added.strings.push_back(text->c_str());
  }
  const std::size_t count = attribute.items.size();
  added.view = {.struct_size = sizeof added.view,
                .name = name.c_str(),
                .count = count,
                .ints = has_null ? nullptr : if_complete(added.ints, count),
                .reals = if_complete(added.reals, count),
                .strings = if_complete(added.strings, count),
                .is_list = attribute.is_list ? 1 : 0,
                .ints_or_nulls = if_complete(added.ints, count)};
  pointers_.push_back(&added.view);
}

}  // namespace poolcheck::plugin
