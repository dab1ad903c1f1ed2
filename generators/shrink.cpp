#include "poolcheck/generators/shrink.hpp"

#include <rapidcheck/seq/Create.h>
#include <rapidcheck/seq/Transform.h>

#include <algorithm>
#include <cmath>
#include <memory>
#include <tuple>
#include <utility>

#include "poolcheck/core/spelling.hpp"
#include "poolcheck/generators/edits.hpp"
#include "poolcheck/reference/opsets.hpp"
#include "poolcheck/reference/windows.hpp"

namespace poolcheck {
namespace {

/// Small whole numbers are the plainest, then powers of two, then any other.
double weight(Number value) {
  if (!std::isfinite(value)) return 2000;
  const auto magnitude = static_cast<double>(std::abs(value));
  const double sign = std::signbit(value) ? 0.5 : 0;
  if (magnitude < 1000 && magnitude == std::trunc(magnitude)) return magnitude + sign;
  int exponent = 0;
  const bool is_power_of_two = std::frexp(magnitude, &exponent) == 0.5;
  return (is_power_of_two ? 1000 : 3000) + std::abs(exponent) + sign;
}

double weight(const Scalar& item) {
  // Automatic padding hides more than the pads that it stands for.
  if (const auto* text = std::get_if<std::string>(&item))
    return lower_case(*text).starts_with("same") ? 1000 : 1;
  if (const auto* real = std::get_if<double>(&item)) return weight(static_cast<Number>(*real));
  return 1 + std::abs(static_cast<double>(as_integer(item).value_or(0)));
}

auto structure_key(const Case& question) {
  double sizes = 0;
  for (const std::int64_t size : question.input.shape()) sizes += static_cast<double>(size);
  double attributes = 0;
  for (const auto& [name, attribute] : question.attributes) {
    attributes += 1;
    for (const Scalar& item : attribute.items) attributes += weight(item);
  }
  return std::tuple(question.input.size() == 0, question.input.size(), question.input.rank(), sizes,
                    attributes, question.indices, question.input.type() != ElementType::f32);
}

double values_key(const Tensor& tensor) {
  double sum = 0;
  for (std::int64_t index = 0; index < tensor.size(); ++index) sum += weight(tensor.at(index));
  return sum;
}

/// A shrunk case is as valid as the original, is no more open to refusal, and can be evaluated.
bool keeps_standing(const Lowering& before, const Lowering& after) {
  if (before.violation || after.violation) {
    return before.violation && after.violation && before.violation->rule == after.violation->rule;
  }
  return (!after.refusal || after.refusal == before.refusal) && !beyond_limits(after.plan());
}

/// The results of `edits` from number `first` on, each with its number. Built only when asked for.
rc::Seq<std::pair<std::size_t, Case>> candidates(const Case& question, std::vector<Edit> edits,
                                                 std::size_t first) {
  struct Origin {
    Case question;
    Lowering lowering;
    std::vector<Edit> edits;
  };
  const auto origin =
      std::make_shared<const Origin>(Origin{question, lower(question), std::move(edits)});
  const std::size_t end = origin->edits.size();
  return rc::seq::mapMaybe(rc::seq::range(std::min(first, end), end), [origin](std::size_t number) {
    Case changed = origin->question;
    origin->edits[number](changed);
    using Candidate = rc::Maybe<std::pair<std::size_t, Case>>;
    const bool is_usable =
        is_simpler(changed, origin->question) && keeps_standing(origin->lowering, lower(changed));
    return is_usable ? Candidate({number, std::move(changed)}) : Candidate();
  });
}

}  // namespace

bool is_simpler(const Case& left, const Case& right) {
  const auto left_key = structure_key(left);
  const auto right_key = structure_key(right);
  return left_key == right_key ? values_key(left.input) < values_key(right.input)
                               : left_key < right_key;
}

std::vector<double> complexity_of(const Case& question) {
  return std::apply(
      [&](auto... part) {
        return std::vector<double>{static_cast<double>(part)..., values_key(question.input)};
      },
      structure_key(question));
}

rc::Seq<Case> simpler_cases(const Case& question) {
  std::vector<Edit> edits = structure_edits(question);
  std::ranges::move(value_edits(question), std::back_inserter(edits));
  return rc::seq::map(
      candidates(question, std::move(edits), 0),
      [](std::pair<std::size_t, Case>&& candidate) { return std::move(candidate.second); });
}

Case minimise(Case question, std::int64_t budget,
              const std::function<bool(const Case&)>& still_fails) {
  // After a success a pass goes on from the same place, as the edits before it have just failed.
  const auto run_pass = [&](std::vector<Edit> (*edits_of)(const Case&)) {
    bool has_shrunk = false;
    auto remaining = candidates(question, edits_of(question), 0);
    for (; budget > 0; --budget) {
      auto candidate = remaining.next();
      if (!candidate) break;
      if (!still_fails(candidate->second)) continue;
      question = std::move(candidate->second);
      remaining = candidates(question, edits_of(question), candidate->first);
      has_shrunk = true;
    }
    return has_shrunk;
  };
  // Values last: once most are zero, few changes of geometry keep a failure.
  while (run_pass(structure_edits) || run_pass(value_edits)) {
  }
  return question;
}

std::vector<Case> unpadded_cases(const Case& question) {
  const Lowering lowering = lower(question);
  std::vector<Case> cases;
  for (const Edit& edit : unpadding_edits(question)) {
    Case changed = question;
    edit(changed);
    if (keeps_standing(lowering, lower(changed))) cases.push_back(std::move(changed));
  }
  return cases;
}

}  // namespace poolcheck
