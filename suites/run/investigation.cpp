#include "poolcheck/suites/run/investigation.hpp"

#include <algorithm>
#include <functional>
#include <map>
#include <utility>

#include "poolcheck/generators/edits.hpp"
#include "poolcheck/generators/shrink.hpp"
#include "poolcheck/reference/opsets.hpp"
#include "poolcheck/suites/diagnosis/kinship.hpp"
#include "poolcheck/suites/diagnosis/probes.hpp"
#include "poolcheck/suites/diagnosis/refutation.hpp"
#include "poolcheck/suites/diagnosis/sketch.hpp"

namespace poolcheck {
namespace {

bool has_suspect(const Fault& fault, const Cause* cause) {
  return std::ranges::any_of(fault.suspects, [&](const Explanation& suspect) {
    return std::ranges::count(suspect, cause) > 0;
  });
}

/// A simpler case may break a more general rule of the same chain. So a fault that has nothing to
/// do with padding is not named after padding, even if it was first seen in a padded window.
bool fails_alike(const Fault& candidate, const Fault& present) {
  return candidate.failure.kind == present.failure.kind &&
         std::ranges::count(present.failure.rules, &candidate.failure.rule()) > 0;
}

/// A case that a cause reproduces belongs to that cause's finding, or else does so by chance. But
/// a trigger is something that a case merely has.
bool has_new_model(const Fault& candidate, const Fault& present) {
  return std::ranges::any_of(candidate.suspects, [&](const Explanation& suspect) {
    return suspect.front()->symptom == Cause::Symptom::wrong_answer &&
           candidate.failure.kind != FailureKind::refusal &&
           std::ranges::count(present.suspects, suspect) == 0;
  });
}

/// Cases that fewer rules touch, and that shrinking does not reach. Padding can stay in a small
/// case only because it stands in for input, as when a fault needs a wide output. And shrunk values
/// are so often reproduced by chance that they can bar the way.
std::vector<Case> plainer_cases(const Case& question) {
  std::vector<Case> cases = unpadded_cases(question);
  if (question.input.size() > kHugeInput) return cases;
  std::vector<Case> geometries = cases;
  geometries.push_back(question);
  for (const Case& geometry : geometries) {
    for (std::int64_t number = 0; number < 2; ++number)
      cases.push_back(with_plain_values(geometry, number));
  }
  return cases;
}

const BaselineEntry* first_cover(const Fault& fault, const Finding& finding) {
  const auto found = std::ranges::find_if(
      fault.entries, [&](const BaselineEntry* entry) { return entry->accepts(finding); });
  return found == fault.entries.end() ? nullptr : *found;
}

/// One slip can spoil values in one case, and only indices in another.
bool is_of_like_kind(const Failure& one, const Failure& other) {
  return one.kind == other.kind || (!one.wrong_elements.empty() && !other.wrong_elements.empty());
}

Bulk bulk_of(const Case& question) { return bulk_of(lower(question).plan()); }

Testimony testimony_on_cause(Prober& prober, const Case& probe, const Cause* cause) {
  std::optional<std::vector<Fault>> faults = prober.faults_in(probe);
  if (!faults) return {};
  const auto own =
      std::ranges::find_if(*faults, [&](const Fault& one) { return has_suspect(one, cause); });
  if (own == faults->end()) return {.passes = faults->empty()};
  return {.failure = std::move(own->failure)};
}

/// In doubt a failure is the finding's own, which can only cost a condition.
Testimony testimony_on_unnamed(Prober& prober, const Case& probe, const Example& shrunk,
                               const std::function<bool(const Example&)>& has_cause) {
  const auto is_own = [&](const Fault& fault) {
    return is_of_like_kind(fault.failure, shrunk.fault.failure) &&
           first_cover(fault, Finding()) == first_cover(shrunk.fault, Finding());
  };
  const auto has_no_model = [&](const Fault& fault) {
    return is_own(fault) && !has_new_model(fault, shrunk.fault);
  };
  std::optional<std::vector<Fault>> faults = prober.faults_in(probe);
  if (!faults) return {};
  const auto own = std::ranges::find_if(*faults, is_own);
  if (own == faults->end()) return {.passes = faults->empty()};
  // That would shrink to another finding.
  if (bulk_of(shrunk.question) == Bulk::many_planes && bulk_of(probe) == Bulk::large_plane)
    return {};
  // A cause that fits by chance does not fit other values too, or else fails its trial.
  if (has_no_model(*own) || prober.find_fault(with_plain_values(probe, 1), has_no_model) ||
      prober.find_fault(with_plain_values(probe, 3), has_no_model) ||
      !has_cause({shrunk.target, probe, *own}))
    return {.failure = std::move(own->failure)};
  return {};
}

/// For probes that are expected to hang.
Seconds hasty_timeout(Seconds usual) { return std::min(usual, std::max(usual / 50, Seconds(0.2))); }

}  // namespace

Investigation::Investigation(FailureGroup& group, Example example, Laboratory* laboratory,
                             const Policy& policy)
    : group_(group), example_(std::move(example)), laboratory_(laboratory), policy_(policy) {
  if (laboratory_ == nullptr) return;
  example_.question.name.clear();
  example_.question.expected.reset();
}

Prober Investigation::new_prober(Seconds timeout) const {
  const std::optional<Reply>& reply = example_.fault.reply;
  return {*laboratory_, timeout, reply && !reply->paths.empty() ? reply->paths.front() : ""};
}

void Investigation::diagnose() {
  try {
    seek_causes();
  } catch (const CutShort&) {
    was_cut_short_ = true;
    is_routine_ = false;
    root_id_.clear();
  }
}

void Investigation::presume(const std::set<std::string>& confirmed) {
  const Fault& fault = example_.fault;
  const auto is_known = [&](const Cause* cause) {
    const Finding finding = finding_of(example_, cause);
    return confirmed.contains(finding.id) ||
           std::ranges::count(fault.entries, cause, &BaselineEntry::cause) > 0;
  };
  for (const Explanation& suspect : fault.suspects) {
    if (std::ranges::all_of(suspect, is_known) && name_causes({suspect})) return;
  }
  // Only shrinking could tell whether it has the id of an entry that describes it.
  const auto entry = std::ranges::find(fault.entries, nullptr, &BaselineEntry::cause);
  if (entry != fault.entries.end() && is_finding_id((*entry)->id)) root_id_ = (*entry)->id;
  group_.contributions.push_back(contribution_of(example_, nullptr));
}

void Investigation::seek_causes() {
  if (laboratory_ == nullptr) {
    // As it was judged, so that the case fails the same way when replayed by itself.
    example_.question.expected = example_.fault.reply->answer;
    return group_.contributions.push_back(contribution_of(example_, nullptr));
  }
  if (example_.fault.failure.kind == FailureKind::timeout) return diagnose_hang();
  Prober prober = new_prober(laboratory_->timeout());
  const auto is_same_kind = [&](const Fault& fault) {
    return fault.failure.kind == example_.fault.failure.kind;
  };
  const auto repeats = [&] { return prober.repeats(example_.question, is_same_kind); };
  if (!repeats() && (!prober.renew_worker() || !repeats())) return add_flaky();
  // Such a group has its id whatever its case, and a slow target can have dozens of them.
  const FailureKind kind = example_.fault.failure.kind;
  const bool is_plainly_accepted = first_cover(example_.fault, Finding()) != nullptr;
  is_routine_ = (kind == FailureKind::refusal || kind == FailureKind::crash) && is_plainly_accepted;
  if (is_routine_) {
    std::erase_if(example_.fault.suspects, [](const Explanation& suspect) {
      return suspect.front()->symptom == Cause::Symptom::wrong_answer;
    });
  }
  Diagnosis diagnosis = confirm_suspects(prober, example_);
  if (name_causes(diagnosis)) return;
  if (is_routine_) return group_.contributions.push_back(contribution_of(example_, nullptr));
  // With no cause, it may come of what earlier probes have left behind in the worker.
  if (!is_plainly_accepted && prober.renew_worker() && !repeats()) return add_flaky();

  // A failure that no suspect reproduces shows the fault better than one that they all do.
  Example example = example_;
  if (diagnosis.unexplained) {
    if (auto fault = prober.find_fault(*diagnosis.unexplained, is_same_kind))
      example = {example_.target, std::move(*diagnosis.unexplained), std::move(*fault)};
  }
  add_unexplained(prober, std::move(example));
}

Diagnosis Investigation::confirm_suspects(Prober& prober, const Example& example) const {
  Expectation expectation(example.question, policy_.accumulation);
  const std::optional<Reply>& reply = example.fault.reply;
  const Witness witness = prober.as_witness(example.question, example.fault);
  std::vector<Explanation> suspects = example.fault.suspects;
  // The longest trials are those of several causes at once, and this failure is accepted anyway.
  if (witness.is_slow && first_cover(example.fault, Finding()) != nullptr) {
    std::erase_if(suspects, [&](const Explanation& suspect) {
      return suspect.size() > 1 && !witness.knows(suspect);
    });
  }
  return confirm(suspects, expectation, reply ? &reply->answer : nullptr, witness);
}

bool Investigation::name_causes(Diagnosis diagnosis) {
  if (diagnosis.causes.empty()) return false;
  named_ = std::move(diagnosis);
  for (const Cause* cause : named_.causes)
    group_.contributions.push_back(contribution_of(example_, cause));
  return true;
}

void Investigation::add_flaky() {
  group_.contributions.push_back(contribution_of(example_, nullptr));
  group_.contributions.back().finding.flaky = laboratory_->patience().allows_probes();
}

/// Shrinks with a short timeout, and then waits in full only for the result.
void Investigation::diagnose_hang() {
  const auto hangs = [](const Fault& fault) { return fault.failure.kind == FailureKind::timeout; };
  const Seconds timeout = laboratory_->timeout();
  Example shrunk = example_;
  {
    Prober hasty = new_prober(hasty_timeout(timeout));
    minimise_example(hasty, shrunk, hangs);
  }
  Prober prober = new_prober(timeout);
  prober.renew_worker();
  if (auto fault = prober.find_fault(shrunk.question, hangs)) {
    shrunk.fault = std::move(*fault);
    shrunk_ = shrunk;
    return group_.contributions.push_back(contribution_of(std::move(shrunk), nullptr));
  }
  if (shrunk.question == example_.question || !prober.repeats(example_.question, hangs))
    return add_flaky();
  group_.contributions.push_back(contribution_of(example_, nullptr));
}

void Investigation::add_unexplained(Prober& prober, Example example) {
  const Example start = example;
  const Wanted is_alike = [&](const Fault& fault) {
    return fails_alike(fault, example.fault) && !has_new_model(fault, example.fault);
  };
  minimise_example(prober, example, is_alike);
  // What stood in the way of a trial, such as a second trigger, may have been shrunk away.
  const bool is_retried = !example_.fault.suspects.empty() && start.question == example_.question &&
                          example.question != start.question;
  if (is_retried) {
    const Diagnosis second = confirm_suspects(prober, example);
    if (std::ranges::count(example_.fault.suspects, second.causes) > 0 && name_causes(second))
      return;
  }
  generalise(prober, example, is_alike);
  // Nobody has to act on what is accepted whatever its id.
  if (first_cover(example_.fault, Finding()) == nullptr) {
    const Root root = root_of(example.question, example.fault.failure,
                              [&](const Case& probe) { return prober.respond(probe); });
    root_id_ =
        finding_id(example.target, example.question.opset.family, root.op, root.kind, root.rule);
  }
  // The id is known only now. If the shrunk case is accepted under it and the group is not, the
  // reader needs a case that fails.
  const Finding finding = finding_of(example, nullptr);
  if (first_cover(example_.fault, finding) == nullptr &&
      first_cover(example.fault, finding) != nullptr) {
    example = first_cover(start.fault, finding) == nullptr ? start : example_;
    minimise_example(prober, example, [&](const Fault& fault) {
      return is_alike(fault) && first_cover(fault, finding) == nullptr;
    });
  }
  shrunk_ = example;
  group_.contributions.push_back(contribution_of(std::move(example), nullptr));
}

void Investigation::finish(std::size_t contribution) {
  const Cause* cause = named_.causes.empty() ? nullptr : named_.causes.at(contribution);
  Example example = shrunk_.value_or(example_);
  const bool is_accepted = first_cover(example_.fault, finding_of(example, cause)) != nullptr;
  const Seconds timeout = laboratory_->timeout();
  const bool hangs = example.fault.failure.kind == FailureKind::timeout;
  Prober prober = new_prober(hangs ? hasty_timeout(timeout) : timeout);
  Circumstances tested;
  try {
    if (!shrunk_) shrink(prober, example, cause, is_accepted);
    tested = test_conditions(prober, example, cause, is_accepted);
  } catch (const CutShort&) {
    was_cut_short_ = true;
  }
  group_.contributions.at(contribution) =
      contribution_of(std::move(example), cause, std::move(tested));
}

Circumstances Investigation::test_conditions(Prober& prober, const Example& shrunk,
                                             const Cause* cause, bool is_accepted) const {
  constexpr std::size_t kMostTrials = 6;
  std::map<std::vector<Explanation>, bool> tried;
  const auto has_cause = [&](const Example& other) {
    const std::vector<Explanation>& suspects = other.fault.suspects;
    if (!tried.contains(suspects) && tried.size() < kMostTrials && !is_accepted)
      tried[suspects] = !confirm_suspects(prober, other).causes.empty();
    return tried.contains(suspects) && tried.at(suspects);
  };
  const auto ask = [&](const Case& probe) {
    return cause == nullptr ? testimony_on_unnamed(prober, probe, shrunk, has_cause)
                            : testimony_on_cause(prober, probe, cause);
  };
  Expectation expectation(shrunk.question, policy_.accumulation);
  return unrefuted_circumstances(
      expectation, shrunk.fault.failure, example_.question,
      {ask, laboratory_->target().capabilities(),
       cause == nullptr ? VariationScope::same_reduction : VariationScope::whole_family,
       prober.refuting_budget(shrunk.fault, is_accepted)});
}

void Investigation::shrink(Prober& prober, Example& example, const Cause* cause,
                           bool is_accepted) const {
  const Finding finding = finding_of(example_, cause);
  const Wanted has_cause = [&](const Fault& fault) {
    if (cause == nullptr) return fails_alike(fault, example.fault);
    // A case that a misreading makes invalid says little about the misreading.
    const bool has_outputs = fault.failure.kind != FailureKind::refusal;
    return has_suspect(fault, cause) && (first_cover(fault, finding) != nullptr) == is_accepted &&
           (has_outputs || example.fault.failure.kind == FailureKind::refusal) &&
           (!fault.failure.mixes_readings() || example.fault.failure.mixes_readings()) &&
           fault.suspects.front().size() <= example.fault.suspects.front().size();
  };
  minimise_example(prober, example, has_cause, is_accepted);
}

void Investigation::minimise_example(Prober& prober, Example& example, const Wanted& is_wanted,
                                     bool is_accepted) const {
  const Finding unnamed;
  const BaselineEntry* plain_cover = first_cover(example.fault, unnamed);
  const auto still_fails = [&](const Case& candidate) {
    std::optional<Fault> fault = prober.find_fault(candidate, [&](const Fault& one) {
      return first_cover(one, unnamed) == plain_cover && is_wanted(one);
    });
    if (!fault) return false;
    // Kept as it goes, in case it is cut short.
    example.question = candidate;
    example.fault = std::move(*fault);
    return true;
  };
  const std::int64_t budget =
      prober.shrinking_budget(example.question, is_accepted || plain_cover != nullptr);
  minimise(example.question, budget, still_fails);
}

/// One fault should be one finding, so the most general rule that it breaks is the one to name.
void Investigation::generalise(Prober& prober, Example& example, const Wanted& is_wanted) const {
  if (example.fault.failure.rules.size() < 2) return;
  for (Case& plainer : plainer_cases(example.question)) {
    std::optional<Fault> fault = prober.find_fault(plainer, [&](const Fault& one) {
      return is_wanted(one) && &one.failure.rule() != &example.fault.failure.rule() &&
             first_cover(one, Finding()) == first_cover(example.fault, Finding());
    });
    if (!fault) continue;
    example.question = std::move(plainer);
    example.fault = std::move(*fault);
    return minimise_example(prober, example, is_wanted);
  }
}

Finding Investigation::finding_of(const Example& example, const Cause* cause) const {
  const Case& question = example.question;
  const Failure& failure = example.fault.failure;
  Finding finding{.target = example.target, .kind = failure.kind, .rule = failure.rule()};
  if (cause != nullptr) {
    finding.id = finding_id(example.target, question.opset.family, cause->name);
    finding.cause = cause->name;
    finding.explanation = cause->sentence;
    return finding;
  }
  const std::string own_id = finding_id(example.target, question.opset.family, question.op,
                                        failure.kind, failure.rule().id);
  finding.id = root_id_.empty() ? own_id : root_id_;
  if (finding.id != own_id) finding.aliases = {own_id};
  return finding;
}

Contribution Investigation::contribution_of(Example example, const Cause* cause,
                                            Circumstances tested) const {
  Contribution contribution{.finding = finding_of(example, cause),
                            .is_doubtful = named_.is_doubtful};
  for (const Cause* rival : named_.rivals) contribution.rivals.push_back(rival->name);
  Finding& finding = contribution.finding;
  for (const BaselineEntry* entry : example_.fault.entries) {
    // The id of a withheld name stands only for failures that would be in doubt again.
    if (!entry->accepts(finding) && !(named_.is_doubtful && entry->has_part(finding.id))) continue;
    if (finding.reasons.empty()) finding.reasons.push_back(entry->reason);
    contribution.entries.push_back(entry->place);
  }
  if (cause == nullptr && !is_routine_) {
    contribution.preference = complexity_of(example.question);
    contribution.preference.insert(contribution.preference.begin(),
                                   example.fault.suspects.empty() ? 0 : 1);
  } else {
    const Failure& first = example_.fault.failure;
    const bool is_obscure = first.kind == FailureKind::refusal || first.mixes_readings();
    const bool was_suspected = has_suspect(example_.fault, cause);
    contribution.preference = {was_suspected ? 0.0 : 1.0, is_obscure ? 1.0 : 0.0,
                               static_cast<double>(named_.causes.size())};
  }
  contribution.preference.insert(contribution.preference.end(), group_.rank.begin(),
                                 group_.rank.end());

  Failure& failure = example.fault.failure;
  Expectation expectation(example.question, policy_.accumulation);
  contribution.shrunk = std::move(tested);
  // The answer to show is that of the interpretation that the target came closest to.
  finding.expected = failure.interpretation == 0
                         ? expectation.principal()
                         : expectation.evaluation(failure.interpretation).principal;
  finding.message = std::move(failure.message);
  finding.wrong_elements = std::move(failure.wrong_elements);
  if (std::optional<Reply>& reply = example.fault.reply) {
    finding.paths = std::move(reply->paths);
    finding.actual = std::move(reply->answer);
  }
  finding.shrunk = std::move(example.question);
  return contribution;
}

}  // namespace poolcheck
