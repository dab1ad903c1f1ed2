#pragma once

#include <array>
#include <compare>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "poolcheck/reference/opsets.hpp"
#include "poolcheck/suites/diagnosis/cause.hpp"

namespace poolcheck {

/// Of an explanation that the search finds. A trial puts up to three of them together.
inline constexpr int kMostCauses = 4;

/// A place in an answer. They are ordered as they are checked.
struct Spot {
  enum class Part { shape, value, index_form, index, end };
  Part part = Part::shape;
  std::int64_t element = 0;

  auto operator<=>(const Spot&) const = default;
};

/// What a model makes of one spot.
struct Prediction {
  bool is_allowed = false;
  /// The value or index that it would give, for a spot that is an element.
  Number given = 0;
};

/// An implementation that is right but for some causes, each in one of its variants.
class Model {
 public:
  /// Whether the plan is small enough.
  static bool takes(const Plan& plan);

  explicit Model(Meaning meaning);

  const Meaning& meaning() const { return shared_->meaning; }
  const Shape& shape() const { return shared_->shape; }
  double taps() const;
  /// A copy that also has the window hooks of `cause`.
  Model with(const Cause& cause, int variant) const;

  Prediction prediction_at(const Outputs& outputs, Spot spot) const;
  /// The first spot that it does not allow, or the end. It samples the elements that `is_right`, as
  /// those cannot hide a fault, and the wrong ones after the first 512.
  Spot first_difference(const Outputs& outputs, const std::function<bool(Spot)>& is_right) const;

  /// One answer that it could give, as far from the right one as it gets.
  Outputs predict() const;
  /// Of an element of the output, before any cause has read it.
  SeenWindow window_of(std::int64_t element) const;

 private:
  struct Shared {
    explicit Shared(Meaning own);

    Meaning meaning;
    const Family& family = family_of(meaning.question->opset);
    Shape shape;  ///< Of the output.
    /// The search tries many causes on one window, which is listed only once.
    std::int64_t listed_element = -1;
    SeenWindow listed{*meaning.question, meaning.plan};
    SeenWindow changed{*meaning.question, meaning.plan};  ///< As the last causes saw it.
    Plan reducing;                                        ///< As reduce_in_place needs it.
  };
  /// Valid until the next element of this model, or of a copy.
  struct Element {
    const SeenWindow& window;
    Reduced reduced;
  };

  using Hook = std::pair<const Cause*, int>;

  /// In the order of the catalogue.
  std::span<const Hook> hooks() const { return {hooks_.data(), hook_count_}; }
  void list(std::int64_t element, SeenWindow& window) const;
  Element element_at(std::int64_t element) const;
  bool has_form_of(const Outputs& outputs, Spot::Part part) const;
  /// For outputs that have its form.
  Prediction element_prediction(const Outputs& outputs, Spot spot) const;
  Shape index_shape() const;
  /// Where the index of an element is in the tensor of indices.
  std::int64_t index_place(std::int64_t element) const;

  std::shared_ptr<Shared> shared_;
  // Not a vector, as the search makes a model for each variant of each cause.
  std::array<Hook, std::size_t{3} * kMostCauses> hooks_{};
  std::size_t hook_count_ = 0;
};

/// What some causes make of a case: a model for each choice of variants and readings.
struct Models {
  std::vector<Model> all;
  /// Under some variant the case is invalid or has no window, so it may as well be refused.
  bool is_lost = false;
};

/// Builds the models of one case.
class Modeller {
 public:
  /// Whether the case is valid, and small enough.
  static bool takes(const Expectation& expectation);

  /// Keeps a reference to `expectation`, which it must take.
  explicit Modeller(const Expectation& expectation, Variants ruled_out = {})
      : expectation_(expectation), ruled_out_(std::move(ruled_out)) {}

  Models models_of(const Explanation& explanation);
  /// Those of `explanation` that `added`, one of its causes, makes different from `before`, the
  /// models of the rest.
  std::vector<Model> models_with(const Explanation& explanation, const Cause& added,
                                 const std::vector<Model>& before);
  /// False where `cause` is certain to change nothing in this case.
  bool may_matter(const Cause& cause);

 private:
  /// What the case means once some causes have changed its attributes.
  struct Respelt {
    std::vector<Meaning> meanings;
    bool is_lost = false;
  };

  Case& respelt();
  bool has(Cause::Needs needs);
  bool meets(Cause::Needs needs) const;
  void add_respelt(std::span<const Cause* const> respelling, const Lowering& lowering,
                   Respelt& found);

  const Expectation& expectation_;
  Variants ruled_out_;
  // An input can have millions of elements, so it is copied and searched only on demand, and once.
  std::optional<Case> respelt_;
  std::optional<Meaning> scratch_;
  std::map<Cause::Needs, bool> needs_met_;
  std::map<Explanation, Respelt> respellings_;  ///< The search pairs each with many other causes.
};

}  // namespace poolcheck
