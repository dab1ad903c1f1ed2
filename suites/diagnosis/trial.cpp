// The trial of suspects that predict values and indices.
#include <algorithm>
#include <set>
#include <utility>

#include "poolcheck/suites/diagnosis/confirmation.hpp"
#include "poolcheck/suites/diagnosis/probes.hpp"
#include "poolcheck/suites/diagnosis/rewriting.hpp"
#include "poolcheck/suites/diagnosis/search.hpp"
#include "poolcheck/suites/diagnosis/suspect.hpp"
#include "poolcheck/suites/diagnosis/variations.hpp"
#include "poolcheck/suites/judge.hpp"

namespace poolcheck {
namespace {

constexpr int kScoreOfHit = 6;
constexpr std::int64_t kNeighboursForProbe = 4;
constexpr std::int64_t kLargestWithNeighbours = 1 << 18;
constexpr std::int64_t kMostDraws = 400;
constexpr std::int64_t kLargestFreshProbe = 200;
constexpr std::int64_t kNearMissesForProbe = 8;
constexpr std::int64_t kLargestMiss = 1024;

class Trial {
 public:
  /// `answer` is the target's to `example`, if the suspects are to be held to what fits that.
  Trial(const std::vector<Explanation>& suspects, Expectation& example, const Witness& witness,
        const Answer* answer = nullptr)
      : first_suspects_(suspects), example_(example), witness_(witness) {
    for (const Explanation& suspect : suspects) {
      const bool is_free = answer == nullptr || witness.edition < 2 || witness.knows(suspect);
      suspects_.push_back(
          {suspect, is_free ? Variants() : variants_ruled_out(suspect, example, *answer)});
    }
  }

  enum class Purpose { confirming, choosing };

  Diagnosis run(Purpose purpose = Purpose::confirming) {
    try_near();
    const Case& question = example_.question();
    try_fresh({{question.opset}, {question.op}, {question.input.type()}}, true);
    std::erase_if(suspects_, [](const Suspect& suspect) { return !suspect.stands(); });
    if (purpose == Purpose::confirming) {
      try_neighbours();
      try_near_misses();
    }
    if (suspects_.empty()) return {{}, std::move(unexplained_)};
    // Rivals that this operator cannot tell apart may differ on another.
    const int best = leaders().front()->score;
    std::erase_if(suspects_, [&](const Suspect& suspect) { return suspect.score < best; });
    try_fresh({{{question.opset.family}}, {}, {question.input.type()}}, false);
    return verdict();
  }

  /// For suspects that the target is known to have, it is enough that nothing speaks against them.
  Explanation run_briefly() {
    for (std::int64_t number = 0; number < 2; ++number)
      try_probe(with_plain_values(example_.question(), number), Distance::plain_values);
    if (suspects_.empty()) return {};
    return std::ranges::max_element(suspects_, {}, &Suspect::score)->causes;
  }

  /// What the probes showed, as far as it reproduces `answer` to the example too. The search stops
  /// at the fewest causes, so one that fits by chance can have hidden the two that are true.
  /// Empty unless one of them does without the first suspects.
  std::vector<Explanation> late_suspects(const Answer& answer, const Explanation& winner) const {
    constexpr std::size_t kMostLateSuspects = 8;
    std::set<Explanation> unions;
    for (const Explanation& one : sightings_) {
      for (const Explanation& other : sightings_) unions.insert(together(one, other));
    }
    std::vector<Explanation> candidates(unions.begin(), unions.end());
    std::ranges::stable_sort(candidates, {}, &Explanation::size);
    std::vector<Explanation> kept;
    for (const Explanation& candidate : candidates) {
      const auto is_part = [&](const Explanation& part) {
        return std::ranges::includes(candidate, part);
      };
      if (kept.size() < kMostLateSuspects && candidate.size() <= 3 &&
          std::ranges::none_of(first_suspects_, is_part) && std::ranges::none_of(kept, is_part) &&
          reproduces(candidate, example_, answer))
        kept.push_back(candidate);
    }
    if (kept.empty() || winner.empty()) return kept;
    // The winner must not lose for lack of a companion that its rivals have.
    std::vector<Explanation> contenders{winner};
    for (const Explanation& rival : kept) {
      for (const Cause* cause : rival) {
        const Explanation more = together(winner, {cause});
        if (std::ranges::count(contenders, more) == 0) contenders.push_back(more);
      }
    }
    kept.insert(kept.end(), contenders.begin(), contenders.end());
    return kept;
  }

 private:
  /// Of equals, one that the target is known to have wins, and else the first.
  Diagnosis verdict() const {
    const Suspect& winner = *std::ranges::max_element(suspects_, {}, [&](const Suspect& one) {
      return std::pair(one.score, witness_.knows(one.causes));
    });
    Diagnosis diagnosis{.causes = winner.causes, .is_doubtful = winner.is_doubtful()};
    for (const Suspect& other : suspects_) {
      const bool are_single = other.causes.size() == 1 && winner.causes.size() == 1;
      if (&other != &winner && other.score == winner.score && are_single)
        diagnosis.rivals.push_back(other.causes.front());
    }
    return diagnosis;
  }

  void try_near() {
    const Case& question = example_.question();
    const Plan& plan = example_.lowering().plan();
    for (std::int64_t number = 0; number < witness_.probes && !suspects_.empty(); ++number) {
      try_probe(with_plain_values(question, number), Distance::plain_values);
      try_probe(with_other_sizes(question, plan, number), Distance::other_sizes);
      if (number % 2 == 0) try_probe(with_moved_values(question, number), Distance::own_values);
    }
    // A fault that hangs on where a NaN or a tie sits seldom survives a change of the order.
    for (std::int64_t number = 0; number < Suspect::kLeastHits && is_float(plan.type); ++number) {
      if (std::ranges::any_of(suspects_,
                              [](const Suspect& one) { return one.hits() < Suspect::kLeastHits; }))
        try_probe(with_shifted_values(question, number), Distance::own_values);
    }
    // The bounds of a narrow type are wide enough to hold faults that have nothing to do with it.
    if (plan.type == ElementType::f32 || suspects_.empty()) return;
    Case wide = question;
    set_input(wide, plan, ElementType::f32);
    if (traits(plan.type).bytes == 2) try_probe(wide, Distance::other_type);
    try_probe(with_plain_values(std::move(wide), 0), Distance::other_type);
  }

  /// Another mistake can equal a suspect for certain windows, but not for those around them.
  void try_neighbours() {
    const auto is_in_doubt = [&](const Suspect& one) { return !witness_.knows(one.causes); };
    const bool is_affordable = example_.question().input.size() <= kLargestWithNeighbours;
    for (std::int64_t number = 0; is_affordable && number < kNeighboursForProbe * witness_.probes &&
                                  std::ranges::any_of(suspects_, is_in_doubt);
         ++number) {
      if (auto probe = with_other_windows(example_.question(), example_.lowering().plan(), number))
        try_probe(*probe, Distance::other_windows);
    }
    std::erase_if(suspects_,
                  [&](const Suspect& one) { return is_in_doubt(one) && one.is_look_alike(); });
  }

  /// Hits mostly lie among the cases on which two mistakes agree. Their edge is near the misses.
  void try_near_misses() {
    const Case& question = example_.question();
    const auto is_in_doubt = [&](const Suspect& one) {
      return !one.misses.empty() && !one.misses_both_ways() && !witness_.knows(one.causes);
    };
    Draw draw{rc::Random()};
    std::int64_t left = kNearMissesForProbe * witness_.probes;
    for (std::int64_t number = 0; number < 2 * kMostDraws && left > 0; ++number) {
      const auto doubted = std::ranges::find_if(suspects_, is_in_doubt);
      if (doubted == suspects_.end()) break;
      const Case& miss = doubted->misses[draw.between(0, std::ssize(doubted->misses) - 1)];
      const std::optional<Case> probe =
          draw_variation(draw, miss, VariationScope::same_reduction, kLargestMiss);
      if (!probe || probe->op != question.op || probe->input.type() != question.input.type() ||
          probe->input.rank() != question.input.rank() ||
          std::ranges::count(doubted->misses, *probe) > 0)
        continue;
      Expectation expectation(*probe, example_.accumulation());
      if (shows(*doubted, expectation) && try_probe(*probe, Distance::near_miss)) --left;
    }
    std::erase_if(suspects_, [&](const Suspect& one) {
      return one.misses_both_ways() && !witness_.knows(one.causes);
    });
  }

  void try_fresh(const Selection& selection, bool is_own_operator) {
    if (suspects_.size() < (is_own_operator ? 1U : 2U)) return;
    const std::optional<Schedule> schedule = probe_schedule(selection, witness_.capabilities);
    if (!schedule) return;
    std::int64_t shown = is_own_operator ? 0 : witness_.probes;
    std::int64_t contested = 0;
    for (std::int64_t number = 0; number < kMostDraws; ++number) {
      const std::vector<const Suspect*> best = leaders();
      const bool has_rivals = best.size() > 1 && contested < witness_.probes;
      if (!has_rivals && shown >= witness_.probes) return;
      const Case probe = schedule->at(number);
      if (probe.input.size() > kLargestFreshProbe) continue;
      Expectation expectation(probe, example_.accumulation());
      if (expectation.lowering().violation ||
          (is_own_operator && probe.input.rank() != example_.question().input.rank()))
        continue;
      if (has_rivals && divides(best, expectation)) {
        if (try_probe(probe, Distance::fresh)) ++contested;
      } else if (shown < witness_.probes && shows(*best.front(), expectation)) {
        if (try_probe(probe, Distance::fresh)) ++shown;
      }
    }
  }

  /// Those that a few failures could still put ahead.
  std::vector<const Suspect*> leaders() const {
    constexpr int kSafeLead = 4 * kScoreOfHit;
    const int best = std::ranges::max_element(suspects_, {}, &Suspect::score)->score;
    std::vector<const Suspect*> found;
    for (const Suspect& suspect : suspects_) {
      if (suspect.score + kSafeLead > best) found.push_back(&suspect);
    }
    std::ranges::stable_sort(found, std::greater(), &Suspect::score);
    return found;
  }

  static bool shows(const Suspect& suspect, Expectation& expectation) {
    return std::ranges::any_of(predictions_of(suspect.causes, expectation, suspect.ruled_out),
                               [&](Outputs& outputs) {
                                 return judge(expectation, std::move(outputs)).failure.has_value();
                               });
  }

  static bool divides(const std::vector<const Suspect*>& rivals, Expectation& expectation) {
    for (const Suspect* one : rivals) {
      for (Outputs& outputs : predictions_of(one->causes, expectation)) {
        const Answer answer = std::move(outputs);
        for (const Suspect* other : rivals) {
          if (other != one && !reproduces(other->causes, expectation, answer)) return true;
        }
      }
    }
    return false;
  }

  /// Whether the target gave outputs, as nothing else tells suspects apart.
  bool try_probe(const Case& probe, Distance distance) {
    Expectation expectation(probe, example_.accumulation());
    if (expectation.lowering().violation || probe == example_.question() || suspects_.empty())
      return false;
    const std::optional<Observation> seen = witness_.ask(expectation);
    if (!seen || !seen->answer || !std::holds_alternative<Outputs>(*seen->answer)) return false;
    std::optional<std::vector<Explanation>> own;
    const auto suspects_of_probe = [&]() -> const std::vector<Explanation>& {
      if (own) return *own;
      own = seen->failure ? suspects_for(expectation, &*seen->answer, witness_.edition)
                          : std::vector<Explanation>();
      sightings_.insert(own->begin(), own->end());
      if (seen->failure && own->empty() && !unexplained_) unexplained_ = probe;
      return *own;
    };
    for (Suspect& suspect : suspects_) {
      // A wrong answer that is predicted says far more than a right one: a cause that only one code
      // path has is often absent from a probe.
      if (reproduces(suspect.causes, expectation, *seen->answer,
                     seen->failure ? Variants() : suspect.ruled_out)) {
        if (distance != Distance::other_type) suspect.score += seen->failure ? kScoreOfHit : 1;
        suspect.at(distance).hits += seen->failure ? 1 : 0;
      } else {
        weigh_miss(suspect, expectation, *seen, distance, suspects_of_probe());
      }
    }
    // A wider bound holds any small fault, such as a rival that f32 shows too.
    if (distance == Distance::other_type &&
        std::ranges::find_first_of(suspects_of_probe(), first_suspects_) !=
            suspects_of_probe().end()) {
      std::erase_if(suspects_, [&](const Suspect& suspect) {
        return suspect.causes.size() == 1 && suspect.causes.front()->is_only_a_bound &&
               !witness_.knows(suspect.causes);
      });
    }
    std::erase_if(suspects_, [](const Suspect& suspect) { return suspect.is_refuted(); });
    return true;
  }

  /// The target may have other faults too, which are among the probe's `own` suspects.
  static void weigh_miss(Suspect& suspect, Expectation& expectation, const Observation& seen,
                         Distance distance, const std::vector<Explanation>& own) {
    Record& record = suspect.at(distance);
    std::optional<Explanation> companions;
    bool is_needed = false;
    for (const Explanation& other : own) {
      Explanation others;
      std::ranges::set_difference(other, suspect.causes, std::back_inserter(others));
      if (companions && others.size() >= companions->size()) continue;
      if (!reproduces(together(suspect.causes, other), expectation, *seen.answer)) continue;
      is_needed = others != other;
      companions = std::move(others);
    }
    if (!companions) {
      ++(seen.failure && own.empty() ? record.unexplained : record.refutations);
      if (seen.failure &&
          clashes_with(suspect.causes, expectation, std::get<Outputs>(*seen.answer)))
        ++record.clashes;
      if (!seen.failure) ++record.passes;
      if (distance >= Distance::other_sizes && expectation.question().input.size() <= kLargestMiss)
        suspect.misses.push_back(expectation.question());
      return;
    }
    if (distance <= Distance::own_values)
      suspect.companions.insert(companions->begin(), companions->end());
    if (!is_needed) return;
    suspect.score += kScoreOfHit - 1;
    ++record.hits;
    ++record.aided;
  }

  std::vector<Explanation> first_suspects_;
  std::vector<Suspect> suspects_;
  Expectation& example_;
  const Witness& witness_;
  std::optional<Case> unexplained_;
  std::set<Explanation> sightings_;
};

}  // namespace

Explanation choose_suspect(const std::vector<Explanation>& suspects, Expectation& example,
                           const Witness& witness) {
  if (suspects.size() == 1) return suspects[0];
  Explanation winner = Trial(suspects, example, witness).run(Trial::Purpose::choosing).causes;
  if (winner.empty()) return suspects[0];
  return winner;
}

Explanation confirm_known(const std::vector<Explanation>& suspects, Expectation& example,
                          const Witness& witness) {
  return Trial(suspects, example, witness).run_briefly();
}

Diagnosis confirm_values(const std::vector<Explanation>& suspects, Expectation& example,
                         const Answer& answer, const Witness& witness) {
  Trial trial(suspects, example, witness, &answer);
  Diagnosis diagnosis = trial.run();
  const std::vector<Explanation> late = trial.late_suspects(answer, diagnosis.causes);
  if (late.empty()) return diagnosis;
  Diagnosis second = Trial(late, example, witness, &answer).run();
  const bool only_adds =
      !diagnosis.causes.empty() && std::ranges::includes(second.causes, diagnosis.causes);
  if (!second.causes.empty() && !only_adds) return second;
  return diagnosis;
}

}  // namespace poolcheck
