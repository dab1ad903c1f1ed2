#include <algorithm>
#include <cmath>
#include <utility>

#include "poolcheck/reference/bounds.hpp"
#include "poolcheck/reference/translation/recipe.hpp"
#include "poolcheck/reference/translation/runs.hpp"

namespace poolcheck::translation {
namespace {

std::int64_t offset_of(const Shape& coordinates, const Shape& shape) {
  std::int64_t offset = 0;
  for (std::size_t i = 0; i < shape.size(); ++i) offset = (offset * shape[i]) + coordinates[i];
  return offset;
}

Tensor tabulate(ElementType type, const Shape& shape, const std::function<Number(Shape)>& value) {
  Tensor tensor(type, shape);
  for (std::int64_t i = 0; i < tensor.size(); ++i) tensor.set(i, value(coordinates_of(i, shape)));
  return tensor;
}

/// Adds `sign` times `begin` and `end` entries around each axis.
Tensor resized(const Tensor& tensor, const PerAxis& begin, const PerAxis& end, std::int64_t sign,
               Number fill) {
  Shape shape = tensor.shape();
  for (std::size_t i = 0; i < shape.size(); ++i) shape[i] += sign * (begin[i] + end[i]);
  return tabulate(tensor.type(), shape, [&](Shape place) {
    for (std::size_t i = 0; i < place.size(); ++i) {
      place[i] -= sign * begin[i];
      if (place[i] < 0 || place[i] >= tensor.shape()[i]) return fill;
    }
    return tensor.at(offset_of(place, tensor.shape()));
  });
}

/// The source's index for the pool's `index` in the output element at `window`.
std::int64_t renumbered(const step::Renumber& renumber, const Shape& window, std::int64_t index) {
  const std::vector<Axis> dimensions = dimensions_of(renumber.to);
  std::vector<Run> runs;
  Shape counts;
  for (std::size_t i = 0; i < window.size(); ++i) {
    runs.push_back(run_at(dimensions[i], window[i]));
    counts.push_back(runs.back().real);
  }
  if (element_count(counts) == 0) return -1;
  const auto position_along = [&](std::size_t axis) {
    return index / renumber.from.indices->axis_steps[axis] % renumber.from.axes[axis].input;
  };
  Shape taps(window.size());
  if (renumber.from_rows) {
    if (position_along(0) < element_count(counts)) taps = coordinates_of(position_along(0), counts);
  } else {
    bool is_fill = false;
    for (std::size_t i = 2; i < window.size(); ++i) {
      const std::int64_t position = position_along(i - 2) - renumber.shift[i];
      is_fill = is_fill || position < 0 || position >= dimensions[i].input;
      taps[i] = (position - runs[i].first) / runs[i].gap;
    }
    if (is_fill) taps.assign(window.size(), 0);
  }
  const std::vector<std::int64_t> steps = index_steps_of(renumber.to);
  std::int64_t sum = 0;
  for (std::size_t i = 0; i < steps.size(); ++i)
    sum += (runs[i].first + (taps[i] * runs[i].gap)) * steps[i];
  return sum;
}

class Follower {
 public:
  Follower(Tensor input, const std::function<Outputs(const Case&)>& pool)
      : state_{std::move(input)}, pool_(pool) {}

  Outputs take() { return std::move(state_); }

  void operator()(const step::MoveAxis& move) {
    rearrange([&](const Tensor& tensor) { return move_axis(tensor, move.from, move.to); });
  }
  void operator()(const step::Unsqueeze& unsqueeze) {
    Shape shape = state_.output.shape();
    shape.insert(shape.begin() + unsqueeze.axis, 1);
    (*this)(step::Reshape{shape});
  }
  void operator()(const step::Squeeze& squeeze) {
    Shape shape = state_.output.shape();
    shape.erase(shape.begin() + squeeze.axis);
    (*this)(step::Reshape{shape});
  }
  void operator()(const step::Reshape& reshape) {
    rearrange([&](const Tensor& tensor) {
      return Tensor(tensor.type(), reshape.shape, tensor.values());
    });
  }
  void operator()(const step::Cast& cast) {
    const ElementTraits& to = traits(cast.type);
    std::vector<Number> values = state_.output.values();
    for (Number& value : values) {
      if (!to.is_float) value = std::isnan(value) ? 0 : std::clamp(value, to.lowest, to.highest);
    }
    state_.output = Tensor(cast.type, state_.output.shape(), values);
  }
  void operator()(const step::Abs& /*abs*/) {
    change([](Number value) { return std::abs(value); });
  }
  void operator()(const step::Power& raise) {
    change([&](Number value) { return power(value, raise.p); });
  }
  void operator()(const step::Root& take_root) {
    change([&](Number value) { return root(value, take_root.p); });
  }
  void operator()(const step::Round& round) {
    const bool truncates = round.rounding == IntegerRounding::toward_zero;
    change([&](Number value) { return truncates ? std::trunc(value) : std::nearbyint(value); });
  }
  void operator()(const step::Pad& pad) {
    state_.output = resized(state_.output, pad.begin, pad.end, 1, pad.fill);
  }
  void operator()(const step::Slice& slice) {
    rearrange([&](const Tensor& tensor) { return resized(tensor, slice.begin, slice.end, -1, 0); });
  }
  void operator()(const step::Unfold& unfold) {
    Shape windows;
    for (const auto& along : unfold.positions) windows.push_back(std::ssize(along));
    const Tensor& input = state_.output;
    const Shape shape{1, element_count(windows).value(), unfold.row_length};
    state_.output = tabulate(input.type(), shape, [&](const Shape& cell) {
      const Shape window = coordinates_of(cell[1], windows);
      Shape counts;
      for (std::size_t i = 0; i < window.size(); ++i)
        counts.push_back(std::ssize(unfold.positions[i][window[i]]));
      if (cell[2] >= element_count(counts)) return unfold.fill;
      Shape place = coordinates_of(cell[2], counts);
      for (std::size_t i = 0; i < place.size(); ++i)
        place[i] = unfold.positions[i][window[i]][place[i]];
      return input.at(offset_of(place, input.shape()));
    });
  }
  void operator()(const step::Pool& pool) {
    state_ = pool_(case_of(pool.header, std::move(state_.output)));
  }
  void operator()(const step::Scale& scale) {
    const Tensor& input = state_.output;
    state_.output = tabulate(input.type(), input.shape(), [&](const Shape& place) {
      Number factor = scale.constant;
      for (std::size_t i = 0; i < place.size(); ++i) {
        if (!scale.factors[i].empty()) factor *= scale.factors[i][place[i]];
      }
      const Number value = input.at(offset_of(place, input.shape()));
      return scale.divides ? value / factor : value * factor;
    });
  }
  void operator()(const step::Renumber& renumber) {
    const Tensor& indices = *state_.indices;
    state_.indices = tabulate(renumber.to.indices->type, indices.shape(), [&](const Shape& window) {
      const auto index = static_cast<std::int64_t>(indices.at(offset_of(window, indices.shape())));
      return renumbered(renumber, window, index);
    });
  }

 private:
  void rearrange(const std::function<Tensor(const Tensor&)>& how) {
    state_.output = how(state_.output);
    if (state_.indices) state_.indices = how(*state_.indices);
  }
  void change(const std::function<Number(Number)>& how) {
    Tensor& tensor = state_.output;
    for (std::int64_t i = 0; i < tensor.size(); ++i) tensor.set(i, how(tensor.at(i)));
  }

  Outputs state_;
  const std::function<Outputs(const Case&)>& pool_;
};

}  // namespace

Outputs follow(const Recipe& recipe, Tensor input,
               const std::function<Outputs(const Case&)>& pool) {
  Follower follower(std::move(input), pool);
  for (const Step& one : recipe.steps) std::visit(follower, one);
  return follower.take();
}

}  // namespace poolcheck::translation
