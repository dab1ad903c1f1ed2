#include "poolcheck/generators/capabilities.hpp"

#include <algorithm>

#include "poolcheck/core/spelling.hpp"
#include "poolcheck/reference/opsets.hpp"

namespace poolcheck {
namespace {

bool has_allowed_value(Expectation& expectation, const std::string& name,
                       const std::vector<Scalar>& allowed) {
  const Case& question = expectation.question();
  if (!operator_of(question.opset, question.op).has(name)) return true;
  if (const auto given = question.attributes.find(name);
      given != question.attributes.end() && !given->second.items.empty()) {
    return std::ranges::all_of(given->second.items, [&](const Scalar& item) {
      return std::ranges::any_of(allowed,
                                 [&](const Scalar& one) { return is_same_setting(item, one); });
    });
  }
  // Only the opset knows the default, so it is asked whether a value changes the meaning.
  Case changed = question;
  const std::size_t rank = expectation.lowering().plan().axes.size();
  return std::ranges::any_of(allowed, [&](const Scalar& value) {
    for (const std::size_t length : {std::size_t{0}, rank, 2 * rank}) {
      changed.attributes[name] = {std::vector(std::max<std::size_t>(length, 1), value), length > 0};
      const Lowering lowering = lower(changed);
      if (!lowering.violation) return lowering.plan() == expectation.lowering().plan();
    }
    return false;
  });
}

}  // namespace

bool is_same_setting(const Scalar& left, const Scalar& right) {
  const auto number = [](const Scalar& value) {
    const auto* flag = std::get_if<bool>(&value);
    return flag != nullptr ? std::optional<double>(*flag ? 1 : 0) : as_real(value);
  };
  if (number(left)) return number(left) == number(right);
  const auto* left_text = std::get_if<std::string>(&left);
  const auto* right_text = std::get_if<std::string>(&right);
  if (left_text == nullptr || right_text == nullptr) return left == right;
  return lower_case(*left_text) == lower_case(*right_text);
}

bool Sizes::contains(std::int64_t size) const {
  return size >= least && size <= most && (values.empty() || std::ranges::count(values, size) > 0);
}

bool OpsetRange::contains(const Opset& opset) const {
  return opset.family == family && opset.version >= first && opset.version <= last;
}

bool Support::includes(const Opset& opset, const std::string& op) const {
  const auto has_opset = [&](const OpsetRange& range) { return range.contains(opset); };
  return (opsets.empty() || std::ranges::any_of(opsets, has_opset)) &&
         (ops.empty() || std::ranges::count(ops, op) > 0);
}

bool Support::includes(Expectation& expectation) const {
  const Case& question = expectation.question();
  if (!includes(question.opset, question.op)) return false;
  if (expectation.lowering().violation) return true;
  const Plan& plan = expectation.lowering().plan();
  const auto fits = [&](const Axis& axis) {
    return input.contains(axis.input) && output.contains(axis.output) &&
           (axis.adaptive || (kernel.contains(axis.kernel) && stride.contains(axis.stride) &&
                              dilation.contains(axis.dilation) && pad.contains(axis.pad_begin) &&
                              pad.contains(axis.pad_end)));
  };
  const auto is_allowed = [&](const auto& attribute) {
    return has_allowed_value(expectation, attribute.first, attribute.second.items);
  };
  const auto occurs = [&](const Situation* situation) {
    return occurs_in(*situation, expectation);
  };
  return (types.empty() || std::ranges::count(types, plan.type) > 0) &&
         indices.value_or(question.indices) == question.indices &&
         spatial_rank.contains(std::ssize(plan.axes)) && batch.contains(plan.batch) &&
         channels.contains(plan.channels) && std::ranges::all_of(plan.axes, fits) &&
         std::ranges::all_of(attributes, is_allowed) && std::ranges::none_of(without, occurs);
}

bool Capabilities::includes(Expectation& expectation) const {
  if (expectation.lowering().violation) {
    if (!takes_invalid_cases) return false;
  } else if (expectation.lowering().plan().layout == Layout::channels_last &&
             layouts == std::vector{Layout::planar}) {
    // Its attributes name the layout, so it cannot be handed over in the other one.
    return false;
  }
  return std::ranges::any_of(supports,
                             [&](const Support& support) { return support.includes(expectation); });
}

}  // namespace poolcheck
