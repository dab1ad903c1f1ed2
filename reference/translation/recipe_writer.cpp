#include "poolcheck/reference/translation/recipe_writer.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "poolcheck/reference/geometry.hpp"
#include "poolcheck/reference/translation/discrepancy.hpp"
#include "poolcheck/reference/translation/runs.hpp"

namespace poolcheck::translation {
namespace {

/// The positions of an unfolding are listed, so there must not be too many.
constexpr double kMostPositions = 1 << 22;

Plan planar(Plan plan) {
  plan.layout = Layout::planar;
  plan.has_batch_axis = true;
  return plan;
}

bool any_is_set(const PerAxis& values) {
  return std::ranges::any_of(values, [](std::int64_t value) { return value != 0; });
}

std::int64_t longest_run(const Axis& axis) {
  return std::max<std::int64_t>(std::ranges::max(runs_along(axis), {}, &Run::real).real, 1);
}

step::Pad padding_for(const Plan& source, const Route& route) {
  step::Pad pad{{0, 0}, {0, 0}};
  for (const Axis& axis : source.axes) {
    pad.begin.push_back(axis.pad_begin);
    pad.end.push_back(end_pad(axis, route.end_pad));
  }
  return pad;
}

step::Unfold unfolding_for(const Plan& source) {
  step::Unfold unfold;
  for (const Axis& axis : dimensions_of(source)) {
    auto& windows = unfold.positions.emplace_back();
    for (const Run& run : runs_along(axis)) {
      std::vector<std::int64_t>& positions = windows.emplace_back();
      for (std::int64_t tap = 0; tap < run.real; ++tap)
        positions.push_back(run.first + (tap * run.gap));
    }
    unfold.row_length *= longest_run(axis);
  }
  return unfold;
}

/// The plan's divisors, with whatever is the same along an axis in the constant.
step::Scale divisors_of(const Plan& plan) {
  step::Scale scale{.factors = {{}, {}}};
  if (plan.divisor.count == Divisor::Count::fixed) scale.constant = plan.divisor.value;
  for (const Axis& axis : plan.axes) {
    std::vector<std::int64_t>& factors = scale.factors.emplace_back();
    for (const Run& run : runs_along(axis))
      factors.push_back(std::max<std::int64_t>(run.count(plan.divisor), plan.divisor.at_least_one));
    if (factors.front() == 0 || std::ranges::count(factors, factors.front()) < std::ssize(factors))
      continue;
    scale.constant *= factors.front();
    factors.clear();
  }
  return scale;
}

void cancel(step::Scale& times, step::Scale& over) {
  const std::int64_t common =
      over.constant == INT64_MIN ? 1 : std::gcd(times.constant, over.constant);
  times.constant /= common;
  over.constant /= common;
  for (std::size_t i = 0; i < std::min(times.factors.size(), over.factors.size()); ++i) {
    if (times.factors[i] == over.factors[i]) times.factors[i] = over.factors[i] = {};
  }
}

/// Cuts `pool` down to as many windows as `wanted` has, from the one that starts where its first
/// does. Nothing if there are too few.
std::optional<step::Slice> cut_to(const Plan& wanted, Plan& pool) {
  if (pool.axes.size() != wanted.axes.size() || !pool.has_batch_axis) return std::nullopt;
  step::Slice slice{{0, 0}, {0, 0}};
  for (std::size_t i = 0; i < pool.axes.size(); ++i) {
    Axis& axis = pool.axes[i];
    const std::int64_t surplus = axis.output - wanted.axes[i].output;
    if (surplus < 0 || (axis.adaptive && surplus > 0)) return std::nullopt;
    const std::int64_t early = std::clamp<std::int64_t>(
        (axis.pad_begin - wanted.axes[i].pad_begin) / axis.stride, 0, surplus);
    axis.pad_begin -= early * axis.stride;
    axis.output -= surplus;
    slice.begin.push_back(early);
    slice.end.push_back(surplus - early);
  }
  return slice;
}

class RecipeWriter {
 public:
  RecipeWriter(const Plan& source, const Route& route)
      : original_(source), source_(planar(source)), route_(route) {}

  std::optional<Recipe> write(const Header& header, const Plan& wanted) {
    const Lowering lowering = lower(header);
    if (lowering.violation || !open_rules_of(lowering).empty()) return std::nullopt;
    pool_ = lowering.plan();
    const std::optional<step::Slice> slice = cut_to(wanted, pool_);
    if (!slice || !can_be_mended(differing_aspects(wanted, pool_))) return std::nullopt;

    prepare_values();
    prepare_windows();
    if (route_.adds_axis) add(step::Unsqueeze{2});
    add(step::Pool{header});
    if (any_is_set(slice->begin) || any_is_set(slice->end)) add(*slice);
    if (route_.adds_axis) remove_added_axis();
    if (is_unfolded()) add(step::Reshape{output_shape(source_)});
    const std::size_t before_arithmetic = recipe_.steps.size();
    if (source_.reduction != Reduction::maximum) mend_divisors();
    // A narrower type would round, or wrap, at every step.
    const bool computes = route_.by_average || recipe_.steps.size() > before_arithmetic;
    if (computes && (!is_float(route_.type) || traits(route_.type).bytes < 4)) return std::nullopt;
    if (source_.indices && !mend_indices(wanted)) return std::nullopt;
    restore_form();
    return std::move(recipe_);
  }

 private:
  void add(Step one) { recipe_.steps.push_back(std::move(one)); }
  bool is_unfolded() const { return route_.windows == Route::Windows::unfolded; }
  std::int64_t last_axis() const { return std::ssize(source_.axes) + 1; }

  bool can_be_mended(const std::vector<Aspect>& aspects) {
    for (const Aspect aspect : aspects) {
      if (aspect <= Aspect::windows || aspect == Aspect::rounding) return false;
      if (aspect != Aspect::reduction) continue;
      // All that abs can mend is a pool that lacks it.
      if (pool_.reduction != Reduction::lp || pool_.p != source_.p || pool_.absolute) return false;
      needs_abs_ = true;
    }
    return true;
  }

  void prepare_values() {
    if (original_.layout == Layout::channels_last) add(step::MoveAxis{last_axis(), 1});
    if (!original_.has_batch_axis) add(step::Unsqueeze{0});
    if (route_.type != source_.type) add(step::Cast{route_.type});
    if (route_.by_average) needs_abs_ = source_.absolute && std::fmod(source_.p, 2) != 0;
    if (needs_abs_) add(step::Abs{});
    if (route_.by_average && source_.p != 1) add(step::Power{source_.p});
  }

  void prepare_windows() {
    const Number lowest = is_float(route_.type) ? -kInfinity : traits(route_.type).lowest;
    const Number fill = source_.reduction == Reduction::maximum ? lowest : 0;
    if (route_.windows == Route::Windows::padded) {
      step::Pad pad = padding_for(source_, route_);
      pad.fill = fill;
      add(std::move(pad));
    } else if (is_unfolded()) {
      step::Unfold unfold = unfolding_for(source_);
      unfold.fill = fill;
      add(std::move(unfold));
    }
  }

  void remove_added_axis() {
    add(step::Squeeze{2});
    pool_.axes.erase(pool_.axes.begin());
    if (pool_.indices) pool_.indices->axis_steps.erase(pool_.indices->axis_steps.begin());
  }

  void add_scale(step::Scale scale, bool divides) {
    scale.divides = divides;
    const auto is_empty = [](const std::vector<std::int64_t>& factors) { return factors.empty(); };
    if (scale.constant == 1 && std::ranges::all_of(scale.factors, is_empty)) return;
    scale.factors.resize(source_.axes.size() + 2);
    add(std::move(scale));
  }

  void mend_divisors() {
    step::Scale times = divisors_of(pool_);
    step::Scale over = divisors_of(source_);
    const bool is_cast_integer = !is_float(source_.type) && is_float(route_.type);
    const bool takes_root = route_.by_average && source_.p != 1;
    if (!is_cast_integer && !takes_root) cancel(times, over);
    add_scale(std::move(times), false);
    // The sum is made exact first, or a quotient that is whole or a half could round the wrong way.
    if (is_cast_integer) add(step::Round{IntegerRounding::half_to_even});
    if (takes_root) add(step::Root{source_.p});
    add_scale(std::move(over), true);
    if (is_cast_integer) add(step::Round{source_.integer_rounding});
  }

  bool mend_indices(const Plan& wanted) {
    if (route_.windows == Route::Windows::as_they_are &&
        pool_.indices->type == wanted.indices->type) {
      Plan renumbered = pool_;
      renumbered.indices = source_.indices;
      if (differing_aspects(renumbered, pool_).empty()) return true;
    }
    if (std::ranges::count(pool_.indices->axis_steps, 0) > 0) return false;
    const bool is_padded = route_.windows == Route::Windows::padded;
    add(step::Renumber{pool_, source_, is_unfolded(),
                       is_padded ? padding_for(source_, route_).begin : PerAxis(last_axis() + 1)});
    return true;
  }

  void restore_form() {
    if (route_.type != source_.type) add(step::Cast{source_.type});
    if (!original_.has_batch_axis) add(step::Squeeze{0});
    if (original_.layout == Layout::channels_last) add(step::MoveAxis{1, last_axis()});
    if (route_.type == source_.type || traits(source_.type).bytes < 4) return;
    if (source_.reduction != Reduction::maximum) {
      recipe_.caveat = "exact while the magnitudes in a window sum to less than 2^50";
    } else if (source_.type == ElementType::i64) {
      recipe_.caveat = "exact for values up to 2^53 in magnitude";
    }
  }

  const Plan& original_;
  Plan source_;
  const Route& route_;
  Plan pool_;
  bool needs_abs_ = false;
  Recipe recipe_;
};

bool pad_axes(Plan& plan, const Route& route) {
  const step::Pad pad = padding_for(plan, route);
  if (!any_is_set(pad.begin) && !any_is_set(pad.end)) return false;
  // Padding that counts in a divisor becomes elements, and the pool is left with the overhang.
  const bool keeps_overhang =
      plan.reduction == Reduction::average && route.end_pad == EndPad::given;
  for (std::size_t i = 0; i < plan.axes.size(); ++i) {
    Axis& axis = plan.axes[i];
    axis.input += axis.pad_begin + pad.end[i + 2];
    axis.pad_begin = axis.pad_end = 0;
    if (axis.adaptive) return false;
    const std::int64_t overhanging = axis.output - window_count(axis, Rounding::down);
    if (overhanging < 0 || (overhanging > 0 && !keeps_overhang)) return false;
  }
  return true;
}

bool unfold_axes(Plan& plan) {
  double positions = static_cast<double>(plan.batch) + static_cast<double>(plan.channels);
  std::int64_t row_length = 1;
  for (const Axis& axis : plan.axes) {
    const std::int64_t taps = longest_run(axis);
    positions += static_cast<double>(axis.output) * static_cast<double>(taps);
    row_length *= taps;
  }
  plan.channels = output_count(plan);
  plan.batch = 1;
  plan.axes = {{row_length, 1, row_length}};
  return positions <= kMostPositions;
}

}  // namespace

std::optional<Plan> wanted_pool(const Plan& source, const Route& route) {
  Plan plan = planar(source);
  plan.type = route.type;
  if (route.windows == Route::Windows::padded && !pad_axes(plan, route)) return std::nullopt;
  if (route.windows == Route::Windows::unfolded && !unfold_axes(plan)) return std::nullopt;
  if (route.adds_axis) plan.axes.insert(plan.axes.begin(), Axis{});
  if (!element_count(input_shape(plan))) return std::nullopt;
  if (route.by_average) plan.reduction = Reduction::average;
  if (plan.indices) {
    plan.indices = row_major_numbering(plan, 0);
    plan.indices->type = source.indices->type;
  }
  return plan;
}

std::optional<Recipe> write_recipe(const Plan& source, const Route& route, const Header& pool) {
  const std::optional<Plan> wanted = wanted_pool(source, route);
  if (!wanted) return std::nullopt;
  return RecipeWriter(source, route).write(pool.at(input_shape(*wanted)), *wanted);
}

}  // namespace poolcheck::translation
