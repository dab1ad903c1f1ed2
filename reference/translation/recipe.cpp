#include "poolcheck/reference/translation/recipe.hpp"

#include <algorithm>
#include <utility>

#include "poolcheck/reference/geometry.hpp"
#include "poolcheck/reference/translation/condition.hpp"
#include "poolcheck/reference/translation/proposals.hpp"
#include "poolcheck/reference/translation/recipe_writer.hpp"

namespace poolcheck::translation {
namespace {

/// Up to this many taps, f32 holds the sum of 8-bit integers exactly even after a division.
constexpr double kMostTapsInF32 = 4096;

/// The source's own type, and then the narrowest float that holds its values and sums.
std::vector<ElementType> working_types(const Plan& plan) {
  double taps = 1;
  for (const Axis& axis : plan.axes) taps *= static_cast<double>(axis.kernel);
  const bool has_long_sums =
      !is_float(plan.type) && plan.reduction != Reduction::maximum && taps > kMostTapsInF32;
  const bool is_narrow = traits(plan.type).bytes <= 2 && !has_long_sums;
  if (plan.type == ElementType::f32 || plan.type == ElementType::f64) return {plan.type};
  return {plan.type, is_narrow ? ElementType::f32 : ElementType::f64};
}

std::vector<Route> routes_for(const Plan& plan, Route::Windows windows) {
  std::vector<Route> routes;
  for (const bool by_average : {false, true}) {
    if (by_average && plan.reduction != Reduction::lp) continue;
    for (const ElementType type : working_types(plan)) {
      for (const bool adds_axis : {false, true}) {
        if (adds_axis && plan.axes.size() > 1 && windows != Route::Windows::unfolded) continue;
        for (const EndPad choice : kEndPads) {
          routes.push_back({windows, choice, type, by_average, adds_axis});
          if (windows != Route::Windows::padded) break;
        }
      }
    }
  }
  return routes;
}

/// All of the least length, as only one of them may suit every size.
std::vector<Recipe> shortest_on(const Route& route, const Plan& plan, const Opset& to) {
  const std::optional<Plan> wanted = wanted_pool(plan, route);
  if (!wanted) return {};
  std::vector<Recipe> shortest;
  for (const Header& pool : proposals(*wanted, to)) {
    std::optional<Recipe> recipe = write_recipe(plan, route, pool);
    if (!recipe) continue;
    if (!shortest.empty() && recipe->steps.size() < shortest[0].steps.size()) shortest.clear();
    if (shortest.empty() || recipe->steps.size() == shortest[0].steps.size())
      shortest.push_back(std::move(*recipe));
  }
  return shortest;
}

/// Renumbering is worked out from the sizes, and is harmless where it is not needed.
std::vector<std::string> words_of(const Recipe& recipe, bool ignores_renumbering) {
  std::vector<std::string> words;
  for (const Step& one : recipe.steps) {
    if (!ignores_renumbering || !std::holds_alternative<step::Renumber>(one))
      words.push_back(to_string(one));
  }
  return words;
}

/// Those of the source, but past the pool's windows too: a long kernel passes for a global pool on
/// every input that is shorter.
std::vector<SizeRange> ranges_for(const Header& unsized, const Header& pool) {
  std::int64_t settled = 1;
  for (const SizeRange& range : size_ranges({pool.at(Shape(pool.shape.size(), kDynamic))}))
    settled = std::max(settled, range.settled);
  std::vector<SizeRange> ranges = size_ranges({unsized});
  for (SizeRange& range : ranges) {
    if (range.name != "N" && range.name != "C") range.settled = std::max(range.settled, settled);
  }
  return ranges;
}

/// Whether the route, with the same pool, leads to the same steps at all sizes.
bool suits_every_size(const Recipe& recipe, const Route& route, const Header& source) {
  if (route.windows == Route::Windows::unfolded) return false;
  const bool renumbers = std::ranges::any_of(
      recipe.steps, [](const Step& one) { return std::holds_alternative<step::Renumber>(one); });
  const std::vector<std::string> words = words_of(recipe, renumbers);
  const Header unsized = source.at(Shape(source.shape.size(), kDynamic));
  return is_never(unsized.shape, ranges_for(unsized, recipe.pool()),
                  [&](const Shape& shape) -> std::optional<bool> {
                    const Lowering lowering = lower(source.at(shape));
                    if (lowering.violation || output_count(lowering.plan()) == 0)
                      return std::nullopt;
                    const std::optional<Recipe> other =
                        write_recipe(lowering.plan(), route, recipe.pool());
                    return !other || words_of(*other, renumbers) != words;
                  });
}

}  // namespace

const Header& Recipe::pool() const {
  const auto is_pool = [](const Step& one) { return std::holds_alternative<step::Pool>(one); };
  return std::get<step::Pool>(*std::ranges::find_if(steps, is_pool)).header;
}

std::optional<Recipe> find_recipe(const Header& source, const Opset& to, RecipeFor sizes) {
  const Plan plan = lower(source).plan();
  if (output_count(plan) == 0 || element_count(source.shape) == 0) return std::nullopt;
  std::optional<Recipe> best;
  using enum Route::Windows;
  // Unfolding copies each element for each of its windows, so it is the last resort.
  for (const Route::Windows windows : {padded, as_they_are, unfolded}) {
    if (windows == unfolded && (best || sizes == RecipeFor::every_size)) break;
    for (const Route& route : routes_for(plan, windows)) {
      for (Recipe& recipe : shortest_on(route, plan, to)) {
        const bool is_shorter = !best || recipe.steps.size() < best->steps.size();
        if (!is_shorter && (best->every_size || recipe.steps.size() > best->steps.size())) break;
        recipe.every_size = suits_every_size(recipe, route, source);
        if (recipe.every_size || (is_shorter && sizes == RecipeFor::this_size))
          best = std::move(recipe);
      }
    }
  }
  return best;
}

}  // namespace poolcheck::translation
