#include "poolcheck/reference/translation/look.hpp"

#include <algorithm>
#include <initializer_list>

#include "poolcheck/core/spelling.hpp"
#include "poolcheck/reference/opsets.hpp"

namespace poolcheck::translation {
namespace {

/// The first entry of whichever of `names` the header gives.
const Scalar* given(const Header& header, std::initializer_list<std::string_view> names) {
  for (const std::string_view name : names) {
    const auto found = header.attributes.find(name);
    if (found == header.attributes.end() || found->second.items.empty()) continue;
    if (found->second.items.front().index() != 0) return &found->second.items.front();
  }
  return nullptr;
}

std::string given_word(const Header& header, std::initializer_list<std::string_view> names) {
  const auto* text = std::get_if<std::string>(given(header, names));
  return text == nullptr ? "" : lower_case(*text);
}

bool is_set(const Header& header, std::string_view name) {
  const Scalar* value = given(header, {name});
  return value != nullptr && as_flag(*value) == true;
}

Look::Rounds rounds_of(const Header& header) {
  const std::string word = given_word(header, {"rounding_type", "round_mode"});
  if (word == "ceil_torch") return Look::Rounds::ceil_torch;
  return word == "ceil" || is_set(header, "ceil_mode") ? Look::Rounds::ceil : Look::Rounds::floor;
}

}  // namespace

Look look_of(const Header& header, const Plan& plan) {
  const std::string op = lower_case(header.op);
  Look look{.kind = op.starts_with("global")     ? Look::Kind::global
                    : op.starts_with("adaptive") ? Look::Kind::adaptive
                                                 : Look::Kind::windowed,
            .reduction = plan.reduction,
            .type = header.type,
            .shape = header.shape,
            .layout = plan.layout,
            .has_batch_axis = plan.has_batch_axis,
            .axes = plan.axes,
            .padding = padding_mode_of(header.attributes, operator_of(header.opset, header.op)),
            .rounds = rounds_of(header),
            .p = plan.p,
            .indices = header.indices};
  if (look.padding != PaddingMode::given) {
    for (Axis& axis : look.axes) axis.pad_begin = axis.pad_end = 0;
  }
  look.omits_strides = given(header, {"strides", "stride"}) == nullptr;
  if (plan.reduction == Reduction::average && look.kind == Look::Kind::windowed) {
    if (plan.divisor.count == Divisor::Count::fixed) look.divisor = plan.divisor.value;
    look.counts_padding = plan.divisor.count != Divisor::Count::real_taps;
    look.omits_counting = given(header, {"count_include_pad", "exclude-pad"}) == nullptr;
  }
  if (plan.indices) {
    look.column_major = is_set(header, "storage_order");
    if (const Scalar* axis = given(header, {"axis"})) look.index_axis = as_integer(*axis).value();
    look.index_type = plan.indices->type;
  }
  return look;
}

std::string operator_phrase(const Look& look) {
  const std::string reduction = look.reduction == Reduction::maximum ? "max pool"
                                : look.reduction == Reduction::lp    ? "Lp pool"
                                                                     : "average pool";
  const std::string kind = look.kind == Look::Kind::global     ? "global "
                           : look.kind == Look::Kind::adaptive ? "adaptive "
                                                               : "windowed ";
  return kind + reduction +
         (look.axes.size() > 3 ? " with " + std::to_string(look.axes.size()) + " spatial axes"
                               : "");
}

}  // namespace poolcheck::translation
