#include <algorithm>
#include <cmath>
#include <tuple>
#include <utility>

#include "poolcheck/reference/geometry.hpp"
#include "poolcheck/reference/opsets.hpp"
#include "poolcheck/suites/diagnosis/model.hpp"
#include "poolcheck/suites/diagnosis/rewriting.hpp"

namespace poolcheck {
namespace {

bool is_same_meaning(const Meaning& left, const Meaning& right) {
  const auto key = [](const Meaning& one) {
    return std::tie(one.plan, one.reduction, one.working_type, one.accumulation,
                    one.transposes_indices, one.variants);
  };
  return key(left) == key(right);
}

void add_once(std::vector<Meaning>& meanings, Meaning meaning) {
  const auto is_twin = [&](const Meaning& one) {
    return one.modes.padding == meaning.modes.padding && is_same_meaning(one, meaning);
  };
  if (std::ranges::none_of(meanings, is_twin)) meanings.push_back(std::move(meaning));
}

bool is_among(const Variants& variants, const Cause& cause, int variant) {
  return std::ranges::count(variants, std::pair(&cause, variant)) > 0;
}

std::vector<Meaning> replanned(const std::vector<Meaning>& meanings, const Cause& cause,
                               const Variants& ruled_out) {
  std::vector<Meaning> changed;
  for (const Meaning& before : meanings) {
    for (int variant = 0; variant < cause.variants; ++variant) {
      if (is_among(ruled_out, cause, variant)) continue;
      Meaning meaning = before;
      if (cause.concerns(meaning.plan)) cause.replan(meaning, variant);
      if (cause.sees_windows()) meaning.variants.emplace_back(&cause, variant);
      add_once(changed, std::move(meaning));
    }
  }
  return changed;
}

std::vector<Model> with_hooks(const std::vector<Model>& models, const Cause& cause,
                              const Variants& ruled_out) {
  std::vector<Model> changed;
  changed.reserve(models.size() * cause.variants);
  for (const Model& model : models) {
    const auto& chosen = model.meaning().variants;
    const auto choice = std::ranges::find(chosen, &cause, &std::pair<const Cause*, int>::first);
    for (int variant = 0; variant < cause.variants; ++variant) {
      if (is_among(ruled_out, cause, variant)) continue;
      if (choice == chosen.end() || choice->second == variant)
        changed.push_back(cause.concerns(model.meaning().plan) ? model.with(cause, variant)
                                                               : model);
    }
  }
  return changed;
}

}  // namespace

Case& Modeller::respelt() {
  if (!respelt_) respelt_ = expectation_.question();
  return *respelt_;
}

bool Modeller::has(Cause::Needs needs) {
  const auto [known, is_new] = needs_met_.try_emplace(needs);
  if (is_new) known->second = meets(needs);
  return known->second;
}

bool Modeller::meets(Cause::Needs needs) const {
  using enum Cause::Needs;
  const Plan& plan = expectation_.lowering().plan();
  const Tensor& input = expectation_.question().input;
  const ElementTraits& type = traits(plan.type);
  const auto some_value = [&](auto holds) {
    for (std::int64_t element = 0; element < input.size() && type.is_float; ++element) {
      if (holds(input.at(element))) return true;
    }
    return false;
  };
  switch (needs) {
    // Another cause can give a border to any pool with a kernel.
    case border: return !plan.axes[0].adaptive && !expectation_.question().op.starts_with("Global");
    case dilation: return has_dilation(plan);
    case adaptive: return plan.axes[0].adaptive;
    case nan: return some_value([](Number value) { return std::isnan(value); });
    // A mean or a power of small numbers is subnormal too.
    case tiny:
      return some_value([](Number value) { return value != 0 && std::abs(value) < 0.25L; });
    case floats: return type.is_float;
    case floats_16: return type.bytes == 2;
    case wide_type: return type.bytes >= 4 && plan.type != ElementType::f32;
    case integers: return !type.is_float;
    case nothing: break;
  }
  return true;
}

bool Modeller::takes(const Expectation& expectation) {
  // Below this no mistake overflows 64 bits.
  constexpr std::int64_t kLargestSize = std::int64_t{1} << 28;
  if (expectation.lowering().violation || expectation.too_large()) return false;
  const Plan& plan = expectation.lowering().plan();
  return Model::takes(plan) && std::ranges::all_of(plan.axes, [](const Axis& axis) {
           return std::max({axis.input, axis.output, extent(axis), axis.stride, axis.dilation,
                            axis.pad_begin, axis.pad_end}) < kLargestSize;
         });
}

bool Modeller::may_matter(const Cause& cause) {
  const Plan& plan = expectation_.lowering().plan();
  if (cause.symptom != Cause::Symptom::wrong_answer || !cause.concerns(plan) || !has(cause.needs))
    return false;
  if (cause.respell == nullptr || cause.replan != nullptr) return true;
  for (int variant = 0; variant < cause.variants; ++variant) {
    cause.respell(respelt(), plan, variant);
    if (respelt().attributes == expectation_.question().attributes) continue;
    respelt().attributes = expectation_.question().attributes;
    return true;
  }
  return false;
}

void Modeller::add_respelt(std::span<const Cause* const> respelling, const Lowering& lowering,
                           Respelt& found) {
  if (lowering.violation) {
    found.is_lost = true;
  } else if (respelling.empty()) {
    const Modes modes = modes_of(respelt_ ? *respelt_ : expectation_.question());
    for (const Interpretation& reading : lowering.interpretations) {
      add_once(found.meanings,
               {&expectation_.question(), reading.plan, modes, reading.plan.reduction,
                reading.plan.type, expectation_.accumulation()});
    }
  } else {
    const Attributes before = respelt().attributes;
    bool is_unchanged_known = false;
    for (int variant = 0; variant < respelling.front()->variants; ++variant) {
      if (is_among(ruled_out_, *respelling.front(), variant)) continue;
      respelling.front()->respell(respelt(), lowering.plan(), variant);
      if (respelt().attributes != before) {
        add_respelt(respelling.subspan(1), lower(respelt()), found);
        respelt().attributes = before;
      } else if (!std::exchange(is_unchanged_known, true)) {
        add_respelt(respelling.subspan(1), lowering, found);
      }
    }
  }
}

Models Modeller::models_of(const Explanation& explanation) {
  Explanation respelling = explanation;
  std::erase_if(respelling, [](const Cause* cause) { return cause->respell == nullptr; });
  const auto [known, is_new] = respellings_.try_emplace(respelling);
  if (is_new) add_respelt(respelling, expectation_.lowering(), known->second);
  Models models{.is_lost = known->second.is_lost};
  std::vector<Meaning> meanings = known->second.meanings;
  for (const Cause* cause : explanation) {
    if (cause->replan != nullptr) meanings = replanned(meanings, *cause, ruled_out_);
  }
  models.all.reserve(meanings.size());
  for (Meaning& meaning : meanings) {
    if (std::ranges::min(meaning.plan.axes, {}, &Axis::output).output < 1) models.is_lost = true;
    if (Model::takes(meaning.plan)) models.all.emplace_back(std::move(meaning));
  }
  for (const Cause* cause : explanation) {
    if (cause->sees_windows()) models.all = with_hooks(models.all, *cause, ruled_out_);
  }
  return models;
}

std::vector<Model> Modeller::models_with(const Explanation& explanation, const Cause& added,
                                         const std::vector<Model>& before) {
  if (added.respell == nullptr && added.replan == nullptr)
    return with_hooks(before, added, ruled_out_);
  const auto is_changed = [&](const Model& old) {
    Meaning& meaning = scratch_ ? *scratch_ : scratch_.emplace(old.meaning());
    for (int variant = 0; variant < added.variants && added.concerns(old.meaning().plan);
         ++variant) {
      meaning = old.meaning();
      added.replan(meaning, variant);
      if (!is_same_meaning(meaning, old.meaning())) return true;
    }
    return false;
  };
  if (added.respell == nullptr && !added.sees_windows() && std::ranges::none_of(before, is_changed))
    return {};
  std::vector<Model> models = models_of(explanation).all;
  std::erase_if(models, [&](const Model& model) {
    return std::ranges::any_of(
        before, [&](const Model& old) { return is_same_meaning(old.meaning(), model.meaning()); });
  });
  return models;
}

}  // namespace poolcheck
