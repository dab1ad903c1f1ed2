#include "poolcheck/generators/shrink.hpp"

#include <rapidcheck/seq/Create.h>
#include <rapidcheck/seq/Transform.h>

#include <algorithm>
#include <cmath>
#include <memory>
#include <string_view>
#include <tuple>
#include <unordered_set>
#include <utility>

#include "poolcheck/core/spelling.hpp"
#include "poolcheck/generators/edits.hpp"
#include "poolcheck/generators/geometry.hpp"
#include "poolcheck/reference/opsets.hpp"
#include "poolcheck/reference/windows.hpp"

namespace poolcheck {
namespace {

/// Small whole numbers are the plainest, then powers of two, then any other.
double weight(Number value) {
  if (value == 0) return std::signbit(value) ? 0.5 : 0;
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

/// A smaller stride on a long axis makes a case plainer, but far slower to answer.
bool stays_quick(const Lowering& before, const Lowering& after) {
  if (after.violation) return true;
  constexpr std::int64_t kFewOutputs = 4096;
  const auto outputs = [](const Lowering& lowering) {
    return element_count(output_shape(lowering.plan())).value();
  };
  return work_of(after.plan()) <= std::max(work_of(before.plan()), kMostGeneratedWork) &&
         outputs(after) <= std::max(outputs(before), kFewOutputs);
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
    if (!is_simpler(changed, origin->question)) return Candidate();
    const Lowering lowering = lower(changed);
    const bool is_usable =
        keeps_standing(origin->lowering, lowering) && stays_quick(origin->lowering, lowering);
    return is_usable ? Candidate({number, std::move(changed)}) : Candidate();
  });
}

std::uint64_t fingerprint_of(const Case& question) {
  const std::span<const std::byte> bytes = question.input.bytes();
  std::uint64_t print =
      std::hash<std::string_view>()({reinterpret_cast<const char*>(bytes.data()), bytes.size()});
  const auto mix = [&]<class T>(const T& part) {
    print = RandomBits(print ^ std::hash<T>()(part)).next();
  };
  for (const std::int64_t size : question.input.shape()) mix(size);
  for (const auto& [name, attribute] : question.attributes) {
    mix(name);
    for (const Scalar& item : attribute.items) mix(item);
  }
  mix(question.indices);
  mix(question.input.type());
  return print;
}

class Shrinker {
 public:
  Shrinker(Case question, std::int64_t budget, const std::function<bool(const Case&)>& still_fails)
      : question_(std::move(question)),
        still_fails_(still_fails),
        probes_(budget),
        elements_(std::max(kLeastElementBudget, 12 * question_.input.size())) {}

  Case run() {
    // With millions of elements, what matters is that they can be stored.
    if (is_huge())
      run_pass([](const Case& question) { return std::vector{value_edits(question).front()}; });
    // Values last: once most are zero, few changes of geometry keep a failure. But some of the
    // budget is kept for them.
    const std::int64_t kept_probes = probes_ / 5;
    const std::int64_t kept_elements = is_huge() ? 0 : elements_ / 5;
    probes_ -= kept_probes;
    elements_ -= kept_elements;
    shrink_structure();
    probes_ += kept_probes;
    elements_ += kept_elements;
    while (!is_huge() && run_pass(value_edits)) shrink_structure();
    shrink_structure();
    return std::move(question_);
  }

 private:
  /// The elements of all probes together, which bounds the time spent on a case that stays large.
  static constexpr std::int64_t kLeastElementBudget = std::int64_t{1} << 25;

  bool is_huge() const { return question_.input.size() > kHugeInput; }
  bool can_probe() const { return probes_ > 0 && elements_ > 0; }

  void shrink_structure() {
    while (run_pass(bold_edits) || (!is_huge() && run_pass(structure_edits))) {
    }
  }

  /// After a success a pass goes on from the same place, as the edits before it have just failed.
  bool run_pass(std::vector<Edit> (*edits_of)(const Case&)) {
    if (!can_probe()) return false;
    bool has_shrunk = false;
    auto remaining = candidates(question_, edits_of(question_), 0);
    while (can_probe()) {
      auto candidate = remaining.next();
      if (!candidate) break;
      if (!tried_.insert(fingerprint_of(candidate->second)).second) continue;
      --probes_;
      elements_ -= candidate->second.input.size();
      if (!still_fails_(candidate->second)) continue;
      question_ = std::move(candidate->second);
      remaining = candidates(question_, edits_of(question_), candidate->first);
      has_shrunk = true;
    }
    return has_shrunk;
  }

  Case question_;
  const std::function<bool(const Case&)>& still_fails_;
  std::int64_t probes_;
  std::int64_t elements_;
  /// Many edits give the same case.
  std::unordered_set<std::uint64_t> tried_;
};

}  // namespace

bool is_simpler(const Case& left, const Case& right) {
  const auto left_key = structure_key(left);
  const auto right_key = structure_key(right);
  if (left_key != right_key) return left_key < right_key;
  if (left.input == right.input) return false;
  // The shape comes last, so that a failure shrinks to one case wherever it started.
  return std::pair(values_key(left.input), left.input.shape()) <
         std::pair(values_key(right.input), right.input.shape());
}

std::vector<double> complexity_of(const Case& question) {
  return std::apply(
      [&](auto... part) {
        return std::vector<double>{static_cast<double>(part)..., values_key(question.input)};
      },
      structure_key(question));
}

rc::Seq<Case> simpler_cases(const Case& question) {
  std::vector<Edit> edits = bold_edits(question);
  std::ranges::move(structure_edits(question), std::back_inserter(edits));
  std::ranges::move(value_edits(question), std::back_inserter(edits));
  return rc::seq::map(
      candidates(question, std::move(edits), 0),
      [](std::pair<std::size_t, Case>&& candidate) { return std::move(candidate.second); });
}

Case minimise(Case question, std::int64_t budget,
              const std::function<bool(const Case&)>& still_fails) {
  return Shrinker(std::move(question), budget, still_fails).run();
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
