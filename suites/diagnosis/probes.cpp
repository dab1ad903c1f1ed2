#include "poolcheck/suites/diagnosis/probes.hpp"

#include <algorithm>
#include <utility>

#include "poolcheck/core/input_error.hpp"
#include "poolcheck/generators/draw.hpp"
#include "poolcheck/suites/diagnosis/rewriting.hpp"

namespace poolcheck {
namespace {

RandomBits probe_random(std::int64_t number) {
  return RandomBits(static_cast<std::uint64_t>(number));
}

Number plain_value(RandomBits& random, ElementType type, std::int64_t style) {
  const std::uint64_t bits = random.next();
  const bool is_negative = style % 3 == 0 ? (bits & 1U) != 0 : style % 3 == 2;
  Number magnitude = 1 + ((bits >> 1U) % 120);
  // Every digit of f32, so that a narrow sum shows, but no more, so that f64 need not be exact.
  if (is_float(type) && style % 2 == 1)
    magnitude = round_to(ElementType::f32, (magnitude / 8) + ((bits >> 32U) * 0x1p-35L));
  if (type == ElementType::u8) return is_negative ? magnitude : magnitude + 128;
  return is_negative ? -magnitude : magnitude;
}

/// Each undoes one of the mistakes that make a case invalid.
std::vector<Case> repairs_of(const Case& invalid) {
  std::vector<Case> repairs;
  repairs.emplace_back(invalid).indices = false;
  repairs.emplace_back(invalid).input =
      Tensor(ElementType::f32, invalid.input.shape(), invalid.input.values());
  for (const auto& [name, attribute] : invalid.attributes) {
    for (std::size_t item = 0; item < attribute.items.size(); ++item)
      repairs.emplace_back(invalid).attributes[name].items[item] = std::int64_t{1};
    if (attribute.is_list && !attribute.items.empty()) {
      repairs.emplace_back(invalid).attributes[name].items.pop_back();
      repairs.emplace_back(invalid).attributes[name].items.push_back(attribute.items.back());
    }
    repairs.emplace_back(invalid).attributes.erase(name);
  }
  return repairs;
}

}  // namespace

Case with_plain_values(Case example, std::int64_t number) {
  RandomBits random = probe_random(number);
  for (std::int64_t element = 0; element < example.input.size(); ++element)
    example.input.set(element, plain_value(random, example.input.type(), number));
  return example;
}

Case with_moved_values(Case example, std::int64_t number) {
  RandomBits random = probe_random(number);
  const Tensor old = example.input;
  const auto size = static_cast<std::uint64_t>(old.size());
  for (std::int64_t element = 0; element < old.size(); ++element) {
    const std::uint64_t bits = random.next();
    if (bits % 4 == 0) example.input.set(element, plain_value(random, old.type(), number));
    if (bits % 4 == 1)
      example.input.set(element, old.at(static_cast<std::int64_t>((bits >> 2U) % size)));
  }
  return example;
}

Case with_shifted_values(Case example, std::int64_t number) {
  for (std::int64_t element = 0; element < example.input.size(); ++element)
    example.input.set(element, (example.input.at(element) / 2) + static_cast<Number>(number + 1));
  return example;
}

Case with_other_sizes(Case example, const Plan& plan, std::int64_t number) {
  RandomBits random = probe_random(number);
  Plan longer = plan;
  const std::int64_t surely = number % std::ssize(plan.axes);
  for (std::int64_t i = 0; i < std::ssize(plan.axes); ++i) {
    Axis& axis = longer.axes[i];
    if (i == surely || random.below(3) == 0)
      axis.input +=
          1 + static_cast<std::int64_t>(random.below(std::min<std::int64_t>(axis.stride, 8) + 2));
  }
  set_input(example, longer, plan.type);
  return number % 2 == 0 ? example : with_plain_values(std::move(example), number / 2);
}

std::optional<Schedule> probe_schedule(const Selection& selection, const Capabilities& target) {
  constexpr std::uint64_t kProbeSeed = 0xd1a6;
  try {
    return Schedule(selection, kProbeSeed, {{target}});
  } catch (const InputError&) {
    return std::nullopt;
  }
}

std::optional<Case> valid_neighbour(const Case& invalid, const Capabilities& target) {
  std::vector<Case> candidates = repairs_of(invalid);
  if (const auto schedule = probe_schedule({{invalid.opset}, {invalid.op}}, target))
    candidates.push_back(schedule->at(0));
  for (const Case& candidate : candidates) {
    Expectation expectation(candidate);
    if (!expectation.lowering().violation && target.includes(expectation)) return candidate;
  }
  return std::nullopt;
}

}  // namespace poolcheck
