#include "poolcheck/reference/translation/proposals.hpp"

#include <algorithm>
#include <utility>

#include "poolcheck/reference/geometry.hpp"
#include "poolcheck/reference/translation/look.hpp"
#include "poolcheck/reference/translation/runs.hpp"

namespace poolcheck::translation {
namespace {

/// The shortest kernel that could give the axis's elements, for adaptive windows and for kernels
/// that the input cuts short.
Axis refitted(const Axis& axis) {
  if (axis.output == 0) return {axis.input, 0, axis.input + 1};
  Axis fitted{axis.input, axis.output};
  all_run_pairs(axis, axis, [&](const Run& run, const Run& /*same*/) {
    fitted.kernel = std::max(fitted.kernel, run.real);
    fitted.dilation = std::max(fitted.dilation, run.gap);
    return true;
  });
  const Run first = run_at(axis, 0);
  fitted.pad_begin = std::max<std::int64_t>(extent(fitted) - 1 - first.last(), 0);
  fitted.stride = axis.output == 1 ? axis.input + fitted.pad_begin
                  : axis.adaptive  ? run_at(axis, 1).last() - first.last()
                                   : axis.stride;
  fitted.stride = std::max<std::int64_t>(fitted.stride, 1);
  fitted.pad_end = end_pad(fitted, EndPad::least);
  return fitted;
}

/// Even pads that keep the windows in step, with more of them in front. Only a recipe can use it.
Axis widened(Axis axis) {
  const std::int64_t lack =
      std::max<std::int64_t>(end_pad(axis, EndPad::least) - axis.pad_begin, 0);
  axis.pad_end = axis.pad_begin += axis.stride * divide(lack, axis.stride, Rounding::up);
  return axis;
}

class Proposer {
 public:
  Proposer(const Plan& plan, const Opset& to) : plan_(plan), to_(to) {}

  /// Takes the input's dimensions for N, C and spatial axes in this way, if N and C are not pooled.
  void propose_frame(Layout layout, bool has_batch_axis) {
    std::vector<Axis> axes = dimensions_of(plan_);
    if (axes.size() < (has_batch_axis ? 3U : 2U)) return;
    for (int taken = has_batch_axis ? 0 : 1; taken < 2; ++taken) {
      const auto axis =
          taken == 1 && layout == Layout::channels_last ? axes.end() - 1 : axes.begin();
      if (axis->input != axis->output || (axis->kernel > 1 && axis->input > 1)) return;
      axes.erase(axis);
    }
    Look look{.reduction = plan_.reduction,
              .type = plan_.type,
              .shape = input_shape(plan_),
              .layout = layout,
              .has_batch_axis = has_batch_axis,
              .axes = axes,
              .p = plan_.p,
              .indices = plan_.indices.has_value(),
              .index_type = plan_.indices ? plan_.indices->type : ElementType::i64};
    if (std::ranges::none_of(axes, &Axis::adaptive)) {
      propose_windows(look);
      std::ranges::transform(axes, look.axes.begin(), widened);
      propose_divisors(look);
    }
    std::ranges::transform(axes, look.axes.begin(), refitted);
    propose_windows(look);
    look.kind = Look::Kind::adaptive;
    for (Axis& axis : look.axes) axis = {axis.input, axis.output};
    propose_numberings(look);
  }

  std::vector<Header> take() { return std::move(headers_); }

 private:
  void propose_windows(const Look& given) {
    using enum Look::Rounds;
    Look look = given;
    for (const Look::Rounds rounds : {floor, ceil_torch, ceil}) {
      look.rounds = rounds;
      for (const EndPad choice : kEndPads) {
        if (rounds != floor && (choice == EndPad::timely || choice == EndPad::all)) continue;
        for (std::size_t i = 0; i < look.axes.size(); ++i)
          look.axes[i].pad_end = end_pad(given.axes[i], choice);
        const auto tried = std::pair(rounds, look.axes);
        if (std::ranges::find(tried_, tried) != tried_.end()) continue;
        tried_.push_back(tried);
        propose_divisors(look);
      }
    }
    look.rounds = floor;
    for (Axis& axis : look.axes) axis.pad_begin = axis.pad_end = 0;
    for (const PaddingMode padding : {PaddingMode::same_upper, PaddingMode::same_lower}) {
      look.padding = padding;
      propose_divisors(look);
    }
  }

  void propose_divisors(Look look) {
    if (plan_.reduction != Reduction::average) return propose_numberings(look);
    const bool is_fixed = plan_.divisor.count == Divisor::Count::fixed;
    look.counts_padding = !is_fixed && plan_.divisor.count != Divisor::Count::real_taps;
    add(look);
    look.counts_padding = !look.counts_padding;
    add(look);
    look.divisor = is_fixed ? plan_.divisor.value : 1;
    for (const Axis& axis : plan_.axes) {
      if (axis.output > 0) *look.divisor *= run_at(axis, 0).count(plan_.divisor);
    }
    add(look);
  }

  void propose_numberings(Look look) {
    add(look);
    if (!look.indices) return;
    for (look.index_axis = 1; look.index_axis < std::ssize(look.shape); ++look.index_axis)
      add(look);
    look.index_axis = 0;
    look.column_major = true;
    add(look);
  }

  void add(const Look& look) {
    std::optional<Spelling> spelling = spell(look, to_);
    if (spelling && std::ranges::find(headers_, spelling->header) == headers_.end())
      headers_.push_back(std::move(spelling->header));
  }

  const Plan& plan_;
  const Opset& to_;
  std::vector<std::pair<Look::Rounds, std::vector<Axis>>> tried_;
  std::vector<Header> headers_;
};

}  // namespace

std::int64_t end_pad(const Axis& axis, EndPad choice) {
  const std::int64_t for_all = axis.pad_end + axis.stride - 1;
  switch (choice) {
    case EndPad::given: return axis.pad_end;
    case EndPad::timely: return std::min(for_all, extent(axis) - 1);
    case EndPad::all: return for_all;
    case EndPad::even: return axis.pad_begin;
    case EndPad::least: break;
  }
  const std::int64_t end = ((axis.output - 1) * axis.stride) + extent(axis) - axis.pad_begin;
  return std::max<std::int64_t>(end - axis.input, 0);
}

std::vector<Header> proposals(const Plan& plan, const Opset& to) {
  Proposer proposer(plan, to);
  proposer.propose_frame(plan.layout, plan.has_batch_axis);
  // An axis that is not pooled can pass for N or C, and N or C for such an axis.
  if (plan.layout != Layout::planar || !plan.has_batch_axis)
    proposer.propose_frame(Layout::planar, true);
  if (plan.layout == Layout::channels_last) proposer.propose_frame(Layout::planar, false);
  return proposer.take();
}

}  // namespace poolcheck::translation
