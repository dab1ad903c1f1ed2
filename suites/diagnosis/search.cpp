#include "poolcheck/suites/diagnosis/search.hpp"

#include <algorithm>
#include <functional>
#include <set>
#include <utility>

#include "poolcheck/suites/acceptance.hpp"
#include "poolcheck/suites/diagnosis/model.hpp"
#include "poolcheck/suites/judge.hpp"

namespace poolcheck {
namespace {

/// Of those with one cause, and of those with more.
constexpr std::size_t kMostFirstLeads = 16;
constexpr std::size_t kMostLaterLeads = 4;

/// Tells whether an element of `outputs` is plainly right.
std::function<bool(Spot)> right_spots(Expectation& expectation, const Outputs& outputs) {
  const Shape shape = output_shape(expectation.lowering().plan());
  if (outputs.output.shape() != shape) return [](Spot /*spot*/) { return false; };
  const Evaluation& right = expectation.evaluation(0);
  const bool has_indices =
      right.principal.indices && outputs.indices && outputs.indices->shape() == shape;
  return [&right, &outputs, has_indices](Spot spot) {
    if (spot.part == Spot::Part::value)
      return right.elements[spot.element].values.contains(outputs.output.at(spot.element));
    return has_indices &&
           outputs.indices->at(spot.element) == right.principal.indices->at(spot.element);
  };
}

/// Adds one cause at a time, and only one that acts on the first spot that is still wrong. So a
/// cause costs one window to rule out, however large the case is.
class Search {
 public:
  Search(Expectation& expectation, const Outputs& outputs, int edition)
      : modeller_(expectation), outputs_(outputs), is_right_(right_spots(expectation, outputs)) {
    for (const Cause& cause : causes(edition)) {
      if (modeller_.may_matter(cause)) candidates_.push_back(&cause);
    }
  }

  std::vector<Explanation> run() {
    const std::vector<Model> models = modeller_.models_of({}).all;
    add_lead({}, models, models, nullptr);
    for (int added = 0; added < kMostCauses && found_.empty(); ++added) {
      std::vector<Lead> leads = std::exchange(leads_, {});
      std::ranges::stable_sort(leads, std::greater(), &Lead::wrong_at);
      const std::size_t most = added < 2 ? kMostFirstLeads : kMostLaterLeads;
      if (leads.size() > most)
        leads.erase(leads.begin() + static_cast<std::ptrdiff_t>(most), leads.end());
      for (const Lead& lead : leads) extend(lead);
    }

    std::ranges::sort(found_);
    return found_;
  }

 private:
  /// Some causes that do not reproduce the answer yet.
  struct Lead {
    Explanation causes;
    std::vector<Model> models;
    Spot wrong_at;
    /// One of its causes changed a wrong spot without putting it right, so each further one must.
    bool has_detour = false;
  };

  void extend(const Lead& lead) {
    std::vector<Number> given_before;
    given_before.reserve(lead.models.size());
    for (const Model& model : lead.models)
      given_before.push_back(model.prediction_at(outputs_, lead.wrong_at).given);
    for (const Cause* cause : candidates_) {
      if (std::ranges::count(lead.causes, cause) > 0 || !may_give(*cause, lead.wrong_at)) continue;
      Explanation more = together(lead.causes, {cause});
      if (taken_.contains(more)) continue;
      std::vector<Model> models = modeller_.models_with(more, *cause, lead.models);
      std::vector<Model> mending;
      bool has_effect = false;
      for (const Model& model : models) {
        const Prediction prediction = model.prediction_at(outputs_, lead.wrong_at);
        if (prediction.is_allowed) mending.push_back(model);
        has_effect = has_effect || is_new(model, prediction, lead, given_before);
      }
      if (!mending.empty()) {
        add_lead(std::move(more), std::move(models), mending, &lead);
      } else if (has_effect && !lead.has_detour && found_.empty()) {
        taken_.insert(more);
        leads_.push_back({std::move(more), std::move(models), lead.wrong_at, true});
      }
    }
  }

  bool may_give(const Cause& cause, Spot spot) const {
    return cause.gives == nullptr ||
           (spot.part == Spot::Part::value &&
            cause.gives(outputs_.output.at(spot.element), outputs_.output.type()));
  }

  bool is_new(const Model& model, const Prediction& prediction, const Lead& lead,
              const std::vector<Number>& given_before) const {
    if (lead.wrong_at.part == Spot::Part::shape)
      return std::ranges::count(lead.models, model.shape(), &Model::shape) == 0;
    // Every cause would be tried on its windows, however large a misreading has made them.
    const bool is_affordable = model.taps() <= lead.models.front().taps() + 256;
    return is_affordable && model.shape() == outputs_.output.shape() &&
           std::ranges::none_of(given_before,
                                [&](Number old) { return is_same_value(old, prediction.given); });
  }

  void add_lead(Explanation explanation, std::vector<Model> models,
                const std::vector<Model>& promising, const Lead* from) {
    // What an output of the wrong shape holds is no evidence of a second fault.
    const bool mends_shape = from != nullptr && from->wrong_at.part == Spot::Part::shape;
    Spot furthest{mends_shape ? Spot::Part::end : Spot::Part::shape};
    for (const Model& model : promising) {
      if (furthest.part != Spot::Part::end)
        furthest = std::max(furthest, model.first_difference(outputs_, is_right_));
    }
    const bool is_detour = from != nullptr && furthest < from->wrong_at;
    if (promising.empty() || (is_detour && from->has_detour)) return;
    taken_.insert(explanation);

    if (furthest.part == Spot::Part::end) return found_.push_back(std::move(explanation));
    leads_.push_back({std::move(explanation), std::move(models), furthest,
                      is_detour || (from != nullptr && from->has_detour)});
  }

  Modeller modeller_;
  const Outputs& outputs_;
  std::function<bool(Spot)> is_right_;
  std::vector<const Cause*> candidates_;
  std::set<Explanation> taken_;
  std::vector<Lead> leads_;
  std::vector<Explanation> found_;
};

std::vector<Explanation> triggers_of(const Expectation& expectation, Cause::Symptom symptom,
                                     int edition) {
  const Lowering& lowering = expectation.lowering();
  std::vector<Explanation> found;
  for (const Cause& cause : causes(edition)) {
    if (cause.symptom != symptom || (cause.trigger == nullptr) != lowering.violation.has_value())
      continue;
    if (lowering.violation || cause.trigger(expectation.question(), lowering.plan()))
      found.push_back({&cause});
  }
  return found;
}

/// The causes that would make an implementation think the case invalid.
void add_misreadings(const Expectation& expectation, int edition, std::vector<Explanation>& found) {
  Modeller modeller(expectation);
  if (modeller.models_of({}).is_lost) return;
  for (const Cause& cause : causes(edition)) {
    if (cause.respell == nullptr && cause.replan == nullptr) continue;
    if (modeller.may_matter(cause) && std::ranges::count(found, Explanation{&cause}) == 0 &&
        modeller.models_of({&cause}).is_lost)
      found.push_back({&cause});
  }
}

}  // namespace

std::vector<Explanation> suspects_for(Expectation& expectation, const Answer* answer, int edition) {
  if (!expectation.lowering().violation && !Modeller::takes(expectation)) return {};
  if (answer == nullptr) return triggers_of(expectation, Cause::Symptom::breakdown, edition);
  if (expectation.lowering().violation) return {};
  std::vector<Explanation> found;
  const auto* outputs = std::get_if<Outputs>(answer);
  if (outputs == nullptr) {
    found = triggers_of(expectation, Cause::Symptom::refusal, edition);
  } else {
    found = Search(expectation, *outputs, edition).run();
    // An answer that fails only under --strict needs no cause.
    if (!found.empty() && found.front().empty()) return {};
  }
  if (outputs == nullptr || outputs->output.size() == 0) {
    add_misreadings(expectation, edition, found);
    std::ranges::stable_sort(found, {}, &Explanation::size);
  }
  return found;
}

bool reproduces(const Explanation& explanation, Expectation& expectation, const Answer& answer,
                const Variants& ruled_out) {
  if (!Modeller::takes(expectation)) return false;
  const Models models = Modeller(expectation, ruled_out).models_of(explanation);
  const auto* outputs = std::get_if<Outputs>(&answer);
  if (models.is_lost && (outputs == nullptr || outputs->output.size() == 0)) return true;
  if (outputs == nullptr || models.all.empty()) return false;
  const std::function<bool(Spot)> is_right = right_spots(expectation, *outputs);
  return std::ranges::any_of(models.all, [&](const Model& model) {
    return model.first_difference(*outputs, is_right).part == Spot::Part::end;
  });
}

Variants variants_ruled_out(const Explanation& explanation, Expectation& expectation,
                            const Answer& answer) {
  Variants unfit;
  for (const Cause* cause : explanation) {
    for (int variant = 0; variant < cause->variants && cause->variants > 1; ++variant) {
      Variants others;
      for (int other = 0; other < cause->variants; ++other) {
        if (other != variant) others.emplace_back(cause, other);
      }
      if (!reproduces(explanation, expectation, answer, others)) unfit.emplace_back(cause, variant);
    }
  }
  return unfit;
}

bool clashes_with(const Explanation& explanation, Expectation& expectation,
                  const Outputs& outputs) {
  if (!Modeller::takes(expectation)) return false;
  bool clashes = false;
  for (const Model& model : Modeller(expectation).models_of(explanation).all) {
    if (model.shape() != outputs.output.shape()) continue;
    const Answer own = model.predict();
    const std::optional<Failure> failure = judge(expectation, own).failure;
    if (!failure || failure->wrong_elements.empty()) continue;
    const auto part = failure->kind == FailureKind::index ? Spot::Part::index : Spot::Part::value;
    if (std::ranges::all_of(failure->wrong_elements, [&](std::int64_t element) {
          return model.prediction_at(outputs, {part, element}).is_allowed;
        }))
      return false;
    clashes = true;
  }
  return clashes;
}

bool gives_shape(const Explanation& explanation, const Expectation& expectation,
                 const Shape& shape) {
  if (!Modeller::takes(expectation)) return false;
  const Models models = Modeller(expectation).models_of(explanation);
  return std::ranges::count(models.all, shape, &Model::shape) > 0 ||
         (models.is_lost && !explanation.empty() && element_count(shape) == 0);
}

std::vector<Outputs> predictions_of(const Explanation& explanation, const Expectation& expectation,
                                    const Variants& ruled_out) {
  std::vector<Outputs> predictions;
  if (!Modeller::takes(expectation)) return predictions;
  for (const Model& model : Modeller(expectation, ruled_out).models_of(explanation).all)
    predictions.push_back(model.predict());
  return predictions;
}

}  // namespace poolcheck
