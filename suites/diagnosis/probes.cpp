#include "poolcheck/suites/diagnosis/probes.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "poolcheck/core/input_error.hpp"
#include "poolcheck/generators/draw.hpp"
#include "poolcheck/reference/opsets.hpp"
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

/// Moves each integer among the attributes by one or two, by a chance of one in `odds`.
void nudge_attributes(Case& question, RandomBits& random, std::uint64_t odds) {
  for (auto& [name, attribute] : question.attributes) {
    for (Scalar& item : attribute.items) {
      auto* value = std::get_if<std::int64_t>(&item);
      if (value != nullptr && *value > INT32_MIN && *value < INT32_MAX && random.below(odds) == 0)
        *value += std::array{-1, 1, 1, 2}.at(random.below(4));
    }
  }
}

/// Sets a size of the windows that the case may have left to its default.
void widen_windows(Case& question, std::vector<Axis> axes, RandomBits& random) {
  constexpr std::array kFields{&Axis::kernel,   &Axis::kernel,    &Axis::stride,
                               &Axis::dilation, &Axis::pad_begin, &Axis::pad_end};
  const auto field = kFields.at(random.below(kFields.size()));
  axes[random.below(axes.size())].*field += 1 + static_cast<std::int64_t>(random.below(2));
  if (field != &Axis::pad_begin && field != &Axis::pad_end) return set_field(question, field, axes);
  if (modes_of(question).padding == PaddingMode::given) set_pads(question, axes);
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

std::optional<Case> with_other_windows(const Case& example, const Plan& plan, std::int64_t number) {
  constexpr int kMostTries = 12;
  RandomBits random = probe_random(number);
  const auto up_to = [&](std::uint64_t most) {
    return static_cast<std::int64_t>(random.below(most + 1));
  };
  for (int tries = 0; tries < kMostTries; ++tries) {
    Case changed = example;
    if (number % 2 == 0) widen_windows(changed, plan.axes, random);
    if (number % 4 != 0) nudge_attributes(changed, random, number % 4 == 1 ? 3 : 6);
    Plan longer = plan;
    longer.channels += up_to(2) / 2;
    if (plan.has_batch_axis) longer.batch += up_to(3) / 3;
    for (Axis& axis : longer.axes) axis.input += up_to(plan.axes.size() > 2 ? 2 : 4);
    set_input(changed, longer, plan.type);
    if (!lower(changed).violation) return with_plain_values(std::move(changed), number / 4);
  }
  return std::nullopt;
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
