// Many mistakes give one window more or less, so a wrong shape is easily reproduced by chance. But
// one function works out the shape for all code paths, so a true cause shows wherever it can.
#include <algorithm>
#include <map>
#include <utility>

#include "poolcheck/suites/diagnosis/confirmation.hpp"
#include "poolcheck/suites/diagnosis/model.hpp"
#include "poolcheck/suites/diagnosis/probes.hpp"
#include "poolcheck/suites/diagnosis/search.hpp"

namespace poolcheck {
namespace {

constexpr std::int64_t kMostShapeDraws = 1500;
constexpr std::int64_t kLargestShapeProbe = 2000;

class ShapeTrial {
 public:
  ShapeTrial(const Expectation& example, const Witness& witness)
      : example_(example),
        witness_(witness),
        schedule_(probe_schedule({{example.question().opset}, {example.question().op}},
                                 witness.capabilities)) {}

  bool stands(const Explanation& suspect) {
    const auto is_absent = [&](const Cause* cause) { return bears_out(*cause) == false; };
    const auto is_present = [&](const Cause* cause) { return bears_out(*cause) == true; };
    const auto is_hit = [&](const Sample& sample) {
      return gives_shape(suspect, Expectation(sample.question), sample.shape);
    };
    // A cause that needs huge sizes shows only near the failure.
    return std::ranges::none_of(suspect, is_absent) && accounts_for_others(suspect) &&
           (std::ranges::any_of(suspect, is_present) ||
            example_.question().input.size() > kLargestShapeProbe ||
            std::ranges::count_if(wrong_shapes(), is_hit) >= 2);
  }

 private:
  struct Sample {
    Case question;
    Shape shape;
  };

  std::optional<Shape> shape_given_to(const Case& probe) const {
    Expectation expectation(probe, example_.accumulation());
    const std::optional<Observation> seen =
        expectation.lowering().violation ? std::nullopt : witness_.ask(expectation);
    const Outputs* outputs = seen && seen->answer ? std::get_if<Outputs>(&*seen->answer) : nullptr;
    return outputs != nullptr ? std::optional(outputs->output.shape()) : std::nullopt;
  }

  static bool changes_shape(const Cause& cause, const Expectation& expectation) {
    if (!Modeller::takes(expectation)) return false;
    Modeller modeller(expectation);
    const std::vector<Model> right = modeller.models_of({}).all;
    return std::ranges::any_of(modeller.models_of({&cause}).all, [&](const Model& model) {
      return std::ranges::count(right, model.shape(), &Model::shape) == 0;
    });
  }

  /// Whether the target mostly gives the wrong shapes that the cause predicts for fresh cases.
  /// Nothing if it predicts none, as a cause of wrong values does.
  std::optional<bool> bears_out(const Cause& cause) {
    if (!schedule_ || (cause.respell == nullptr && cause.replan == nullptr)) return std::nullopt;
    if (const auto known = borne_out_.find(&cause); known != borne_out_.end()) return known->second;
    std::int64_t asked = 0;
    std::int64_t hits = 0;
    std::int64_t misses = 0;
    for (std::int64_t number = 0; number < kMostShapeDraws && asked < 3 * witness_.probes &&
                                  hits + misses < witness_.probes && misses < hits + 3;
         ++number) {
      const Case probe = schedule_->at(number);
      if (probe.input.size() > kLargestShapeProbe) continue;
      const Expectation expectation(probe, example_.accumulation());
      if (!changes_shape(cause, expectation)) continue;
      ++asked;
      const std::optional<Shape> shape = shape_given_to(probe);
      if (!shape) continue;
      if (!gives_shape({&cause}, expectation, *shape)) {
        ++misses;
      } else if (!gives_shape({}, expectation, *shape)) {
        ++hits;
      }
    }
    return borne_out_[&cause] =
               asked == 0 ? std::nullopt : std::optional(hits > 0 && 2 * hits >= 3 * misses);
  }

  /// The wrong shapes of cases that were not chosen for any suspect.
  const std::vector<Sample>& wrong_shapes() {
    if (wrong_shapes_) return *wrong_shapes_;
    wrong_shapes_.emplace();
    const auto sample = [&](Case probe) {
      std::optional<Shape> shape = shape_given_to(probe);
      if (shape && !gives_shape({}, Expectation(probe), *shape))
        wrong_shapes_->push_back({std::move(probe), std::move(*shape)});
    };
    for (std::int64_t number = 0; number < witness_.probes; ++number) {
      sample(with_other_sizes(example_.question(), example_.lowering().plan(), number));
      if (schedule_) sample(schedule_->at(number));
    }
    return *wrong_shapes_;
  }

  /// A mistake that only resembles the suspect also shows where the suspect changes nothing.
  bool accounts_for_others(const Explanation& suspect) {
    const auto is_accounted_for = [&](const Sample& sample) {
      const Expectation expectation(sample.question);
      return gives_shape(suspect, expectation, sample.shape) ||
             std::ranges::any_of(causes(witness_.edition), [&](const Cause& other) {
               if (other.scope != Cause::Scope::any ||
                   other.symptom != Cause::Symptom::wrong_answer ||
                   std::ranges::count(suspect, &other) > 0)
                 return false;
               return gives_shape(together(suspect, {&other}), expectation, sample.shape) &&
                      bears_out(other) == true;
             });
    };
    int left_over = 0;
    return std::ranges::none_of(wrong_shapes(), [&](const Sample& sample) {
      return !is_accounted_for(sample) && ++left_over > 1;
    });
  }

  const Expectation& example_;
  const Witness& witness_;
  std::optional<Schedule> schedule_;
  std::map<const Cause*, std::optional<bool>> borne_out_;
  std::optional<std::vector<Sample>> wrong_shapes_;
};

}  // namespace

void keep_confirmed_shapes(std::vector<Explanation>& suspects, const Expectation& example,
                           const Witness& witness) {
  ShapeTrial trial(example, witness);
  std::erase_if(suspects, [&](const Explanation& suspect) { return !trial.stands(suspect); });
}

}  // namespace poolcheck
