#include "poolcheck/generators/invalid.hpp"

#include <array>
#include <iterator>

#include "poolcheck/generators/values.hpp"
#include "poolcheck/reference/opsets.hpp"

namespace poolcheck {
namespace {

constexpr int kTries = 12;

template <class Range>
auto any_of(Draw& draw, Range& range) {
  return std::next(range.begin(), draw.between(0, std::ssize(range) - 1));
}

void spoil_attribute(Draw& draw, Case& question) {
  if (question.attributes.empty()) return;
  const auto entry = any_of(draw, question.attributes);
  std::vector<Scalar>& items = entry->second.items;
  const std::int64_t mistake = draw.between(0, 5);
  if (mistake == 0 || items.empty()) {
    question.attributes.erase(entry);
  } else if (mistake == 1 && entry->second.is_list) {
    items.push_back(items.back());
  } else if (mistake == 2 && items.size() > 1) {
    items.pop_back();
  } else if (std::holds_alternative<std::string>(items.front())) {
    items.front() = std::string("UNDEFINED");
  } else if (!std::holds_alternative<bool>(items.front())) {
    // 60 is a kernel or pad too large for the input.
    const auto wrong = draw.one_of<std::int64_t>({0, 0, -1, 60});
    Scalar& item = *any_of(draw, items);
    item =
        std::holds_alternative<double>(item) ? Scalar(static_cast<double>(wrong)) : Scalar(wrong);
  }
}

/// What only another version of the operator has, or what excludes the rest.
void add_foreign_attribute(Draw& draw, Case& question) {
  const std::vector<std::int64_t> ones(question.input.rank() - 2, 1);
  const std::array<std::pair<std::string, Attribute>, 4> foreign{
      {{"dilations", Attribute::list(ones)},
       {"ceil_mode", Attribute::scalar(std::int64_t{1})},
       {"rounding_type", Attribute::scalar(std::string("ceil_torch"))},
       {"auto_pad", Attribute::scalar(std::string("SAME_UPPER"))}}};
  const auto& [name, value] = *any_of(draw, foreign);
  if (family_of(question.opset).find_operator(question.op, INT32_MAX)->has(name))
    question.attributes[name] = value;
}

/// Every operator needs a channel axis and a spatial one.
void flatten_input(Draw& draw, Case& question) {
  question.input = draw_tensor(draw, question.input.type(), {question.input.shape().back()});
}

void change_shape(Draw& draw, Case& question) {
  Shape shape = question.input.shape();
  const auto axis = any_of(draw, shape);
  switch (draw.between(0, 3)) {
    case 0: shape.erase(axis); break;
    case 1: shape.insert(axis, 1); break;
    case 2: *axis = 0; break;
    default: shape.back() = 1;
  }
  question.input = draw_tensor(draw, question.input.type(), shape);
}

void ask_for_indices(Draw& /*draw*/, Case& question) { question.indices = true; }

}  // namespace

Case draw_invalid(Draw& draw, const Case& valid, const std::vector<ElementType>& foreign_types) {
  if (!foreign_types.empty() && draw.percent(12)) {
    Case changed = valid;
    const ElementType type = *any_of(draw, foreign_types);
    changed.input = draw_tensor(draw, type, valid.input.shape());
    return changed;
  }
  using Mistake = void (*)(Draw&, Case&);
  // Whether a change is a mistake depends on the operator, so the reference is asked.
  for (int attempt = 0;; ++attempt) {
    const auto mistake = attempt == kTries ? flatten_input
                                           : draw.weighted<Mistake>({{12, spoil_attribute},
                                                                     {4, add_foreign_attribute},
                                                                     {4, change_shape},
                                                                     {1, ask_for_indices}});
    Case changed = valid;
    mistake(draw, changed);
    if (attempt == kTries || lower(changed).violation) return changed;
  }
}

}  // namespace poolcheck
