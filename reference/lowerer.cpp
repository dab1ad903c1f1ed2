#include "poolcheck/reference/lowerer.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "poolcheck/core/spelling.hpp"

namespace poolcheck {
namespace {

[[noreturn]] void reject(std::string_view name, std::string_view wanted) {
  throw RuleBroken("attributes", fmt::format("{} must be {}", name, wanted));
}

template <class T>
T or_reject(const std::optional<T>& value, std::string_view name, std::string_view wanted) {
  if (!value) reject(name, wanted);
  return *value;
}

void extend(RuleChain& chain, const Rule& rule) {
  constexpr std::size_t kLongestUsualChain = 5;
  chain.reserve(kLongestUsualChain);
  chain.push_back(&rule);
}

}  // namespace

Lowerer::Lowerer(const Case& question, const OperatorVersion& version, Lowering& lowering)
    : question_(question), version_(version), lowering_(lowering) {
  attributes_.reserve(question.attributes.size());
  for (const auto& [name, attribute] : question.attributes) {
    if (attribute.is_list || !std::holds_alternative<std::monostate>(attribute.items.front()))
      attributes_.emplace_back(name, &attribute);
  }
}

const Attribute* Lowerer::find(std::string_view name) const {
  for (const auto& [known, attribute] : attributes_) {
    if (known == name) return attribute;
  }
  return nullptr;
}

const Scalar* Lowerer::find_scalar(std::string_view name) const {
  const Attribute* attribute = find(name);
  if (attribute == nullptr) return nullptr;
  if (attribute->is_list) reject(name, "one value, not a list");
  return &attribute->items.front();
}

void Lowerer::require(std::string_view name) const {
  if (find(name) == nullptr) reject(name, "given");
}

std::int64_t Lowerer::integer(std::string_view name, std::int64_t fallback) const {
  const Scalar* value = find_scalar(name);
  return value == nullptr ? fallback : or_reject(as_integer(*value), name, "an integer");
}

double Lowerer::real(std::string_view name, double fallback) const {
  const Scalar* value = find_scalar(name);
  return value == nullptr ? fallback : or_reject(as_real(*value), name, "a number");
}

bool Lowerer::flag(std::string_view name, bool fallback) const {
  const Scalar* value = find_scalar(name);
  return value == nullptr ? fallback : or_reject(as_flag(*value), name, "0, 1, true or false");
}

std::string_view Lowerer::choice(std::string_view name,
                                 std::initializer_list<std::string_view> choices,
                                 Letters letters) const {
  const Scalar* value = find_scalar(name);
  if (value == nullptr) return *choices.begin();
  const auto* text = std::get_if<std::string>(value);
  if (text == nullptr) reject(name, "a string");
  if (const auto* known = std::ranges::find(choices, *text); known != choices.end()) return *known;
  for (const std::string_view known : choices) {
    if (letters == Letters::any_case && lower_case(*text) == lower_case(known)) return known;
  }
  throw RuleBroken("attributes", unknown_name(name, *text, {choices.begin(), choices.end()}));
}

std::vector<std::int64_t> Lowerer::integers(std::string_view name, std::int64_t minimum) const {
  std::vector<std::int64_t> values;
  if (const Attribute* attribute = find(name)) {
    values.reserve(attribute->items.size());
    for (const Scalar& item : attribute->items) {
      values.push_back(or_reject(as_integer(item), name, "made of 64-bit integers"));
      if (values.back() < minimum) {
        reject(name, fmt::format("at least {}, not {}", minimum, values.back()));
      }
    }
  }
  return values;
}

std::vector<std::int64_t> Lowerer::list(std::string_view name, std::size_t count,
                                        std::int64_t minimum) const {
  const Attribute* attribute = find(name);
  if (attribute != nullptr && (!attribute->is_list || attribute->items.size() != count)) {
    reject(name, fmt::format("a list of length {} for an input of rank {}", count, shape().size()));
  }
  std::vector<std::int64_t> values = integers(name, minimum);
  values.resize(count, minimum);
  return values;
}

Plan Lowerer::start_plan(Layout layout, bool has_batch_axis) const {
  Plan plan{.type = question_.input.type(), .layout = layout, .has_batch_axis = has_batch_axis};
  auto first = shape().begin();
  auto last = shape().end();
  if (has_batch_axis) plan.batch = *first++;
  plan.channels = layout == Layout::planar ? *first++ : *--last;
  plan.axes.reserve(last - first);
  for (; first != last; ++first) plan.axes.push_back({.input = *first, .output = *first});
  return plan;
}

void Lowerer::set_principal(Plan plan) { lowering_.interpretations.push_back({std::move(plan)}); }

void Lowerer::add_readings(std::string_view rule,
                           const std::function<void(Plan&, std::size_t)>& change) {
  const Rule& open_rule = lowering_.family->rule(rule);
  std::vector<Interpretation>& all = lowering_.interpretations;
  const std::size_t present = all.size();
  Interpretation other;
  for (std::size_t number = 1; number < open_rule.readings.size(); ++number) {
    for (std::size_t base = 0; base < present; ++base) {
      other = all[base];
      change(other.plan, number);
      if (std::ranges::find(all, other.plan, &Interpretation::plan) != all.end()) continue;
      other.departures.push_back({&open_rule, number});
      all.push_back(other);
      note_open(open_rule);
    }
  }
}

void Lowerer::allow_refusal(std::string_view rule) {
  const Rule& open_rule = lowering_.family->rule(rule);
  lowering_.refusal = Reading{&open_rule, open_rule.readings.size() - 1};
  note_open(open_rule);
}

void Lowerer::note_open(const Rule& rule) {
  if (std::ranges::find(lowering_.open_rules, &rule) == lowering_.open_rules.end()) {
    lowering_.open_rules.push_back(&rule);
  }
}

void Lowerer::shape_follows(std::string_view rule) {
  extend(lowering_.shape_rules, lowering_.family->rule(rule));
}

void Lowerer::indices_follow(std::string_view rule) {
  extend(lowering_.index_rules, lowering_.family->rule(rule));
}

void Lowerer::values_follow(std::string_view rule) {
  extend(lowering_.value_rules, lowering_.family->rule(rule));
}

void Lowerer::overhang_follows(std::string_view rule) {
  lowering_.overhang_rule = &lowering_.family->rule(rule);
}

}  // namespace poolcheck
