#include <algorithm>
#include <cmath>
#include <utility>

#include "poolcheck/reference/evaluation.hpp"
#include "poolcheck/reference/translation/condition.hpp"
#include "poolcheck/reference/translation/discrepancy.hpp"
#include "poolcheck/reference/windows.hpp"

namespace poolcheck::translation {
namespace {

constexpr std::int64_t kMostShownElements = std::int64_t{1} << 16;
constexpr double kMostShownWork = 1 << 22;
constexpr std::int64_t kMostImpulses = 256;
constexpr std::int64_t kLongestShownAxis = 4096;
/// Every element type holds the numbers up to this.
constexpr std::int64_t kHighestValue = 120;

/// Ramps of both directions and signs; then scattered values, since the average of a ramp is often
/// whole and so shows no rounding; then one large element among zeros.
constexpr std::int64_t kRamps = 4;
constexpr std::int64_t kScatters = 48;
Tensor plain_data(ElementType type, const Shape& shape, std::int64_t kind) {
  Tensor data(type, shape);
  if (kind >= kRamps + kScatters) {
    data.set(data.size() - 1 - (kind - kRamps - kScatters), kHighestValue - 1);
    return data;
  }
  if (kind >= kRamps) {
    // The later ones are large where the type allows, for a large divisor.
    const bool is_large = kind >= kScatters / 2 && traits(type).bytes >= 4;
    for (std::int64_t i = 0; i < data.size(); ++i) {
      const std::int64_t value = (kind - kRamps + 1) * (((i + 1) * (i + 1)) + 1);
      data.set(i, is_large ? value * 7919 % 1000003 : value % kHighestValue);
    }
    return data;
  }
  const Number sign = kind >= 2 && traits(type).lowest < 0 ? -1 : 1;
  for (std::int64_t i = 0; i < data.size(); ++i)
    data.set(i, sign * (((kind % 2 == 0 ? i : data.size() - 1 - i) % kHighestValue) + 1));
  return data;
}

bool can_be_shown(const Lowering& lowering, std::size_t interpretation) {
  return lowering.violation ||
         work_of(lowering.interpretations.at(interpretation).plan) <= kMostShownWork;
}

Answer answer_under(const Lowering& lowering, std::size_t interpretation, const Tensor& input) {
  if (lowering.violation) return Invalid{lowering.violation->why};
  return evaluate(lowering.interpretations[interpretation].plan, input, Accumulation::at_least_f32)
      .principal;
}

/// Unlike ==, it takes all NaNs for one value, and the two zeros too.
bool same_answer(const Answer& first, const Answer& second) {
  const auto* one = std::get_if<Outputs>(&first);
  const auto* other = std::get_if<Outputs>(&second);
  if (one == nullptr || other == nullptr) return one == other;
  return one->output.shape() == other->output.shape() && one->indices == other->indices &&
         std::ranges::equal(one->output.values(), other->output.values(), [](Number a, Number b) {
           return a == b || (std::isnan(a) && std::isnan(b));
         });
}

}  // namespace

std::optional<Counterexample> counterexample(const Header& first, const Header& second,
                                             std::size_t first_interpretation,
                                             std::size_t second_interpretation) {
  const std::int64_t size = element_count(first.shape).value_or(kMostShownElements + 1);
  const Lowering one = lower(first);
  const Lowering other = lower(second);
  if (size > kMostShownElements || !can_be_shown(one, first_interpretation) ||
      !can_be_shown(other, second_interpretation)) {
    return std::nullopt;
  }
  for (std::int64_t kind = 0; kind < kRamps + kScatters + std::min(size, kMostImpulses); ++kind) {
    const Tensor input = plain_data(first.type, first.shape, kind);
    Answer answer = answer_under(one, first_interpretation, input);
    Answer other_answer = answer_under(other, second_interpretation, input);
    if (same_answer(answer, other_answer)) continue;
    return Counterexample{case_of(first, input), case_of(second, input), std::move(answer),
                          std::move(other_answer)};
  }
  return std::nullopt;
}

std::optional<Counterexample> smallest_counterexample(const Header& first, const Header& second) {
  const std::vector<Discrepancy> wanted = discrepancies(lower(first), lower(second));
  if (wanted.empty()) return std::nullopt;
  const auto differs_alike = [&](const Shape& shape) {
    const Lowering source = lower(first.at(shape));
    if (source.violation || element_count(output_shape(source.plan())) == 0) return false;
    const std::vector<Discrepancy> found = discrepancies(source, lower(second.at(shape)));
    return std::ranges::find(found, wanted.front()) != found.end();
  };
  // The axis that shrinks last is left to carry the difference, so each takes that turn.
  const std::size_t rank = first.shape.size();
  Shape smallest = first.shape;
  for (std::size_t start = 0; start < rank; ++start) {
    Shape shape = first.shape;
    for (std::size_t turn = 0; turn < 2 * rank; ++turn) {
      const std::size_t axis = (start + turn) % rank;
      Shape trial = shape;
      for (trial[axis] = 1; trial[axis] < std::min(shape[axis], kLongestShownAxis); ++trial[axis]) {
        if (differs_alike(trial)) shape = trial;
      }
    }
    if (element_count(shape) < element_count(smallest)) smallest = shape;
  }
  return counterexample(first.at(smallest), second.at(smallest));
}

}  // namespace poolcheck::translation
