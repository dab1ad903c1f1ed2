#pragma once

#include <optional>

#include "poolcheck/reference/translation/proposals.hpp"
#include "poolcheck/reference/translation/recipe.hpp"

namespace poolcheck::translation {

/// The choices that decide the steps in front of a recipe's pool.
struct Route {
  enum class Windows { as_they_are, padded, unfolded };
  Windows windows = Windows::as_they_are;
  EndPad end_pad = EndPad::given;  ///< Where padded.
  ElementType type = ElementType::f32;
  bool by_average = false;  ///< An Lp norm from the average of powers.
  bool adds_axis = false;   ///< A spatial axis of size 1, for an opset without 1-D pools.
};

/// What the pool should do on that route. Nothing if the route does not suit `source`.
std::optional<Plan> wanted_pool(const Plan& source, const Route& route);

/// The steps around `pool`, whose shape is ignored. Nothing unless it has the wanted windows among
/// its own, and rests on no open rule.
std::optional<Recipe> write_recipe(const Plan& source, const Route& route, const Header& pool);

}  // namespace poolcheck::translation
