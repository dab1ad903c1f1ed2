#include "poolcheck/suites/diagnosis/refutation.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "poolcheck/reference/expectation.hpp"
#include "poolcheck/reference/opsets.hpp"
#include "poolcheck/reference/windows.hpp"
#include "poolcheck/suites/diagnosis/probes.hpp"
#include "poolcheck/suites/diagnosis/rewriting.hpp"

namespace poolcheck {
namespace {

/// A walk from the shrunk case. Each probe that fails is varied in its turn, so that the walk can
/// leave a condition by a way that takes several steps.
class Refuter {
 public:
  Refuter(Expectation& shrunk, const Failure& failure, const Refutation& refutation)
      : shrunk_(shrunk),
        refutation_(refutation),
        own_(circumstances_of(shrunk, failure)),
        held_(own_),
        failing_{shrunk.question()},
        most_elements_(std::max(kLeastRoom, 3 * shrunk.question().input.size())),
        most_work_(std::max(kLeastWork, 4 * work_of(shrunk.lowering().plan()))),
        probes_left_(refutation.probes) {}

  Circumstances run(const Case& origin) {
    constexpr std::int64_t kDrawsForProbe = 5;
    constexpr std::int64_t kFreshPeriod = 5;
    const Case& question = shrunk_.question();
    if (origin != question && is_affordable(origin)) failing_.push_back(origin);
    try_types();
    for (const Case& smaller : steps_down_from(question)) {
      if (can_probe()) consider(smaller, true);
    }
    const std::optional<Schedule> fresh =
        probe_schedule({{question.opset}, {question.op}}, refutation_.capabilities);
    Draw draw{rc::Random()};
    for (std::int64_t number = 1; number <= kDrawsForProbe * refutation_.probes && can_probe();
         ++number) {
      const Case& base = failing_[draw.edgy(0, std::ssize(failing_) - 1)];
      const std::optional<Case> probe =
          fresh && number % kFreshPeriod == 0
              ? fresh->at(number / kFreshPeriod)
              : draw_variation(draw, base, refutation_.scope, most_elements_);
      if (probe && is_affordable(*probe)) consider(*probe);
    }
    std::erase_if(held_.situations, [&](const std::string& one) { return !tested_.contains(one); });
    // A bound that one failure went below is only the least of a sample.
    std::erase_if(held_.least, [&](const auto& size) {
      return size.second < own_.least.at(size.first) ||
             (!size.first.starts_with("wrong ") && !tested_.contains(size.first));
    });
    return std::move(held_);
  }

 private:
  /// Names of situations and of sizes, and "type".
  using Lack = std::vector<std::string>;

  static constexpr std::int64_t kLeastRoom = 400;
  static constexpr double kLeastWork = 4000;
  static constexpr double kMostEffort = 3e6;

  bool can_probe() const { return probes_left_ > 0 && effort_ < kMostEffort; }

  bool is_affordable(const Case& probe) const {
    if (probe.input.size() > most_elements_) return false;
    const Lowering lowering = lower(probe);
    return !lowering.violation && work_of(lowering.plan()) <= most_work_;
  }

  /// A list of types claims that no other fails, so each is tried.
  void try_types() {
    const Case& question = shrunk_.question();
    for (const ElementType type : operator_of(question.opset, question.op).types) {
      for (std::int64_t number = 0; number < 3 && can_probe(); ++number) {
        if (held_.types.contains("f32") || held_.types.contains(std::string(name(type)))) break;
        Case probe = question;
        set_input(probe, shrunk_.lowering().plan(), type);
        consider(number == 0 ? probe : with_plain_values(probe, number), true);
      }
    }
  }

  Lack lack_of(const Circumstances& probe) const {
    Lack lack;
    std::ranges::set_difference(held_.situations, probe.situations, std::back_inserter(lack));
    for (const auto& [size, value] : probe.least) {
      const auto bound = held_.least.find(size);
      if (bound != held_.least.end() && value < bound->second &&
          bound->second == own_.least.at(size))
        lack.push_back(size);
    }
    if (!has_failing_type(probe)) lack.emplace_back("type");
    return lack;
  }

  /// A true condition would use up the probes, and one that lacks several says little about each.
  /// Those that lack none move the walk on, and try the types and the places of wrong elements.
  std::int64_t most_tries(const Lack& lack) const {
    if (lack.empty()) return refutation_.probes / 4;
    return std::max<std::int64_t>(refutation_.probes / (lack.size() <= 2 ? 12 : 60), 1);
  }

  bool has_failing_type(const Circumstances& probe) const {
    return held_.types.contains("f32") || std::ranges::includes(held_.types, probe.types);
  }

  /// A pass speaks for a condition if little else can be the reason, and for a bound only from
  /// just below it.
  void note_pass(const Circumstances& probe, const Lack& lack) {
    constexpr std::ptrdiff_t kMostReasons = 3;
    const auto is_situation = [&](const std::string& one) { return !probe.least.contains(one); };
    if (!has_failing_type(probe)) return;
    const bool is_near = std::ranges::count_if(lack, is_situation) <= kMostReasons;
    for (const std::string& one : lack) {
      if (is_situation(one) ? is_near : probe.least.at(one) + 1 == own_.least.at(one))
        tested_.insert(one);
    }
  }

  void consider(const Case& probe, bool is_needed = false) {
    Expectation expectation(probe, shrunk_.accumulation());
    if (expectation.lowering().violation || expectation.too_large() ||
        !refutation_.capabilities.includes(expectation))
      return;
    effort_ += work_of(expectation.lowering().plan()) + static_cast<double>(probe.input.size());
    const Circumstances seen = circumstances_of(expectation, {});
    const Lack lack = lack_of(seen);
    if (!is_needed && ++tries_[lack] > most_tries(lack)) return;
    --probes_left_;
    const Testimony testimony = refutation_.ask(probe);
    if (testimony.passes) note_pass(seen, lack);
    if (!testimony.failure) return;
    held_.merge(circumstances_of(expectation, *testimony.failure));
    failing_.push_back(probe);
  }

  Expectation& shrunk_;
  const Refutation& refutation_;
  Circumstances own_;
  Circumstances held_;
  std::vector<Case> failing_;
  std::int64_t most_elements_;
  double most_work_;
  std::int64_t probes_left_;
  double effort_ = 0;  ///< The elements and taps of all cases that were considered.
  std::map<Lack, std::int64_t> tries_;
  std::set<std::string> tested_;
};

}  // namespace

Circumstances unrefuted_circumstances(Expectation& shrunk, const Failure& failure,
                                      const Case& origin, const Refutation& refutation) {
  if (shrunk.lowering().violation) return circumstances_of(shrunk, failure);
  return Refuter(shrunk, failure, refutation).run(origin);
}

}  // namespace poolcheck
