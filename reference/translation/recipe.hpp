#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "poolcheck/core/answer.hpp"
#include "poolcheck/reference/translation/header.hpp"

// One pool of the destination between plain tensor operations, which together give the source's
// answer. Steps that rearrange a tensor do so to the indices too, once there are any.
namespace poolcheck::translation {

/// One entry for each axis of the tensor, N and C included.
using PerAxis = std::vector<std::int64_t>;

namespace step {

struct MoveAxis {
  std::int64_t from = 0;
  std::int64_t to = 0;
};
/// Adds an axis of size 1.
struct Unsqueeze {
  std::int64_t axis = 0;
};
struct Squeeze {
  std::int64_t axis = 0;
};
struct Reshape {
  Shape shape;
};
/// To an integer type it saturates, and NaN becomes 0.
struct Cast {
  ElementType type = ElementType::f32;
};
struct Abs {};
struct Power {
  double p = 1;
};
/// The power of 1 / p.
struct Root {
  double p = 1;
};
struct Pad {
  PerAxis begin;
  PerAxis end;
  Number fill = 0;
};
/// Gives each window a row of its own, in a tensor of shape [1, windows, taps].
struct Unfold {
  /// For each axis and each window along it, the positions of its elements. A row holds their
  /// combinations in row-major order, and then `fill` up to `row_length`.
  std::vector<std::vector<std::vector<std::int64_t>>> positions;
  std::int64_t row_length = 1;
  Number fill = 0;
};
struct Pool {
  Header header;
};
/// Drops so many of the first and last entries of each axis.
struct Slice {
  PerAxis begin;
  PerAxis end;
};
/// Multiplies or divides each element by `constant` and by one factor for each axis.
struct Scale {
  bool divides = false;
  std::int64_t constant = 1;
  /// For each axis, a factor for each position along it; empty where they are all 1.
  std::vector<std::vector<std::int64_t>> factors;
};
struct Round {
  IntegerRounding rounding = IntegerRounding::half_to_even;
};
/// Turns the pool's indices into the source's. An index that points at a fill value becomes that
/// of the first element of its window.
struct Renumber {
  Plan from;               ///< Of the pool.
  Plan to;                 ///< Of the source, made planar.
  bool from_rows = false;  ///< Whether the pool's input was unfolded.
  PerAxis shift;           ///< Otherwise, the padding that was put in front of each axis.
};

}  // namespace step

using Step = std::variant<step::MoveAxis, step::Unsqueeze, step::Squeeze, step::Reshape, step::Cast,
                          step::Abs, step::Power, step::Root, step::Pad, step::Unfold, step::Pool,
                          step::Slice, step::Scale, step::Round, step::Renumber>;

struct Recipe {
  std::vector<Step> steps;  ///< Exactly one is a pool, which rests on no open rule.
  /// Whether the same steps are right for every input size, but for the sizes inside a numbering.
  bool every_size = false;
  /// What limits it, or empty: "exact while values and sums stay below 2^53".
  std::string caveat;

  const Header& pool() const;
};

/// "pad with -inf: [0, 0, 1] in front and [0, 0, 0] behind"
std::string to_string(const Step& step);
namespace step {
using translation::to_string;  // So that an unqualified call finds it.
}

/// The steps in a few words each: "pad with -inf, max_pool2d, renumber the indices"
std::string outline(const Recipe& recipe);

enum class RecipeFor { this_size, every_size };

/// The shortest that suits the sizes, for a valid `source` without dynamic axes. Nothing if it has
/// no input or no output, or wants indices that no pool of `to` gives.
std::optional<Recipe> find_recipe(const Header& source, const Opset& to,
                                  RecipeFor sizes = RecipeFor::this_size);

/// Follows the recipe, with `pool` to answer its one case.
Outputs follow(const Recipe& recipe, Tensor input, const std::function<Outputs(const Case&)>& pool);

}  // namespace poolcheck::translation
