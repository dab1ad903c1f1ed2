#include "poolcheck/optimized/planning/route.hpp"

#include <algorithm>
#include <utility>

namespace poolcheck::optimized {
namespace {

/// From this length, the borders of a row are too small a part of it to need masks.
constexpr std::int64_t kLongRow = 256;

Pass wide_pass(const Dimension& dimension, std::int64_t rows, Spacing spacing) {
  Pass pass{rows, dimension.input * spacing.from, dimension.output() * spacing.to};
  if (scans(dimension, spacing.width)) {
    pass.table = make_scan(dimension, spacing);
  } else {
    pass.table = make_columns({&dimension, 1}, spacing);
  }
  return pass;
}

Pass narrow_pass(const Dimension& dimension, std::int64_t rows, std::int64_t width,
                 std::int64_t most_planes) {
  Pass pass{rows, dimension.input * width, dimension.output() * width};
  const bool is_short = short_taps(dimension, width) > 0;
  if (width == 1 && dimension.is_global()) {
    pass.table = Fold{dimension.index_step};
  } else if (goes_across_rows(dimension, width, rows * most_planes)) {
    pass.table = Across{{wide_pass(dimension, 1, {kMostLanes})}};
  } else if (is_short && !dimension.has_stride_1() &&
             pass.from_cells + pass.to_cells <= Stencil::kMostCells) {
    pass.table = make_stencil({&dimension, 1}, width);
  } else if (is_short && dimension.has_stride_1() &&
             (pass.from_cells < kLongRow || dimension.index_step != 0)) {
    pass.table = make_slide(dimension, width, rows * most_planes);
  } else {
    return wide_pass(dimension, rows, {width});
  }
  return pass;
}

/// The axes that have a pass, in their order.
std::vector<std::size_t> axes_in(Order order, std::span<const Dimension> dimensions) {
  std::vector<std::size_t> axes;
  axes.reserve(dimensions.size());
  for (std::size_t axis = 0; axis < dimensions.size(); ++axis) {
    if (dimensions[axis].index_step != 0 || !dimensions[axis].is_identity()) axes.push_back(axis);
  }
  if (axes.empty()) axes.push_back(0);
  if (order != Order::outermost_first) std::ranges::reverse(axes);
  return axes;
}

/// Fills in one Route.
class Router {
 public:
  Router(Route& route, const TileShape& shape, const Arithmetic& arithmetic)
      : route_(route), shape_(shape), dimensions_(shape.dimensions), arithmetic_(arithmetic) {}

  void columns_at_once() {
    const bool is_long = dimensions_.back().most_taps() > Columns::kMostTapsAtOnce;
    route_.reads_elements = arithmetic_.reads_elements();
    route_.writes_output = route_.reads_elements && !arithmetic_.norm &&
                           (arithmetic_.is_native() || !is_long) &&
                           arithmetic_.operation != Arithmetic::Operation::wide_sum &&
                           (!arithmetic_.has_extras() || is_dense());
    const std::int64_t to_step = route_.writes_output ? shape_.full_width : shape_.width;
    Columns columns = make_columns(dimensions_, {shape_.width, shape_.full_width, to_step});
    columns.finishing = {.divides = divides_in_lanes(),
                         .divisor = static_cast<double>(arithmetic_.fixed_divisor),
                         .writes_elements = route_.writes_output,
                         .rounds_to_even = arithmetic_.rounding == IntegerRounding::half_to_even};
    if (!columns.finishing.divides) divide_afterwards();
    route_.passes.push_back({1, inputs_of(dimensions_) * shape_.full_width,
                             route_.outputs * to_step, std::move(columns)});
  }

  void narrow_at_once() {
    Pass& pass = route_.passes.emplace_back(
        Pass{1, inputs_of(dimensions_) * shape_.width, route_.outputs * shape_.width});
    if (pass.to_cells >= kMostLanes && pass.to_cells <= Ribbon::kMostCells &&
        suits_ribbon(dimensions_, shape_.width, arithmetic_)) {
      const auto divisor =
          divides_in_lanes() ? divisor_outside(0, dimensions_.size()) : std::nullopt;
      pass.table = make_ribbon(dimensions_, shape_.width, divisor);
      if (!divisor) divide_afterwards();
    } else {
      auto& stencil = pass.table.emplace<Stencil>(make_stencil(dimensions_, shape_.width));
      if (!divide_in(stencil, 0, dimensions_.size())) divide_afterwards();
    }
    route_.writes_output = leaves_elements();
  }

  void across_planes() {
    Across across{passes_over(axes_in(Order::innermost_first, dimensions_), kMostLanes)};
    route_.passes.push_back({1, inputs_of(dimensions_), route_.outputs, std::move(across)});
    divide_afterwards();
    route_.writes_output = leaves_elements();
  }

  void by_axis(Order order) {
    const std::vector<std::size_t> axes = axes_in(order, dimensions_);
    route_.passes = passes_over(axes, shape_.width);
    Pass& first = route_.passes.front();
    Pass& last = route_.passes.back();
    route_.reads_elements =
        is_dense() && arithmetic_.reads_elements() && std::holds_alternative<Columns>(first.table);
    route_.writes_output = is_dense() && !std::holds_alternative<Slide>(last.table);
    if (!is_dense() && arithmetic_.is_native() && axes.front() + 1 == dimensions_.size()) {
      first = wide_pass(dimensions_.back(), first.rows,
                        {shape_.width, shape_.full_width, shape_.width});
      route_.reads_elements = true;
    }
    if (!divide_in(last, axes.back())) divide_afterwards();
    route_.writes_output &= leaves_elements();
    if (!is_dense() && leaves_elements() && !arithmetic_.divides && !arithmetic_.has_extras() &&
        axes.size() > 1 && axes.back() == 0) {
      write_block(last);
    }
  }

 private:
  bool is_dense() const { return shape_.width == shape_.full_width; }
  bool leaves_elements() const { return arithmetic_.is_native() && !route_.division; }
  bool divides_in_lanes() const {
    return arithmetic_.divides && is_float(arithmetic_.lane) && !arithmetic_.norm;
  }

  void divide_afterwards() {
    if (arithmetic_.divides) route_.division.emplace(dimensions_, shape_.width, arithmetic_);
  }

  std::vector<Pass> passes_over(std::span<const std::size_t> axes, std::int64_t tile_width) const {
    std::vector<std::int64_t> sizes;
    sizes.reserve(dimensions_.size());
    for (const Dimension& dimension : dimensions_) sizes.push_back(dimension.input);
    std::vector<Pass> passes;
    passes.reserve(axes.size());
    for (const std::size_t axis : axes) {
      std::int64_t rows = 1;
      std::int64_t width = tile_width;
      for (std::size_t other = 0; other < sizes.size(); ++other) {
        if (other != axis) (other < axis ? rows : width) *= sizes[other];
      }
      // The kernels for narrow data take no extras from an earlier pass, and no bytes.
      const bool is_narrow = width < kWideEnough && traits(arithmetic_.lane).bytes > 1 &&
                             (passes.empty() || !arithmetic_.has_extras());
      passes.push_back(is_narrow ? narrow_pass(dimensions_[axis], rows, width, shape_.most_planes)
                                 : wide_pass(dimensions_[axis], rows, {width}));
      sizes[axis] = dimensions_[axis].output();
    }
    return passes;
  }

  /// Lets the pass over the outermost axis write a block of channels, with a row for each position
  /// of the other axes.
  void write_block(Pass& last) {
    const std::int64_t inner = route_.outputs / dimensions_.front().output();
    last = wide_pass(dimensions_.front(), inner,
                     {shape_.width, inner * shape_.width, inner * shape_.full_width});
    last.from_cells = shape_.width;
    last.to_cells = shape_.full_width;
    route_.writes_output = true;
  }

  /// The product of the divisors outside the axes from `first` to `end`, if each has only one.
  std::optional<double> divisor_outside(std::size_t first, std::size_t end) const {
    auto divisor = static_cast<double>(arithmetic_.fixed_divisor);
    for (std::size_t axis = 0; axis < dimensions_.size(); ++axis) {
      if (axis >= first && axis < end) continue;
      if (!dimensions_[axis].has_one_divisor()) return std::nullopt;
      divisor *= static_cast<double>(dimensions_[axis].windows.front().divisor);
    }
    return divisor;
  }

  /// These let a last pass divide, if it can.
  bool divide_in(Stencil& stencil, std::size_t first_axis, std::size_t end_axis) const {
    const auto divisor = divisor_outside(first_axis, end_axis);
    stencil.divides = divisor && divides_in_lanes() && arithmetic_.lane == ElementType::f32;
    stencil.divisor = divisor.value_or(1);
    return stencil.divides;
  }

  bool divide_in(Columns& columns, std::size_t axis) const {
    const bool has_column_divisors = arithmetic_.lane == ElementType::f32 &&
                                     axis + 2 == dimensions_.size() &&
                                     !dimensions_.back().has_one_divisor();
    const auto divisor = divisor_outside(axis, axis + (has_column_divisors ? 2 : 1));
    if (!divisor || !divides_in_lanes()) return false;
    if (has_column_divisors) {
      Division division(dimensions_.last(1), shape_.width, arithmetic_);
      columns = make_columns(dimensions_.subspan(axis, 1),
                             {.width = division.row_cells, .may_join = false});
      columns.finishing.column_divisors = std::move(division.float_columns);
    }
    columns.finishing.divides = true;
    columns.finishing.divisor = *divisor;
    return true;
  }

  bool divide_in(Pass& pass, std::size_t axis) const {
    if (auto* stencil = std::get_if<Stencil>(&pass.table))
      return divide_in(*stencil, axis, axis + 1);
    auto* columns = std::get_if<Columns>(&pass.table);
    return columns != nullptr && divide_in(*columns, axis);
  }

  Route& route_;
  const TileShape& shape_;
  std::span<const Dimension> dimensions_;
  const Arithmetic& arithmetic_;
};

}  // namespace

Route::Route(const TileShape& shape, Order order, const Arithmetic& arithmetic)
    : width(shape.width) {
  for (const Dimension& dimension : shape.dimensions) outputs *= dimension.output();
  Router router(*this, shape, arithmetic);
  // A band can lie wholly in the padding.
  const bool is_empty = shape.dimensions.front().input == 0;
  if (is_empty || (order == Order::at_once && shape.full_width >= kWideEnough)) {
    router.columns_at_once();
  } else if (order == Order::at_once &&
             (inputs_of(shape.dimensions) + outputs) * width <= Stencil::kMostCells) {
    router.narrow_at_once();
  } else if (order == Order::across_planes) {
    router.across_planes();
  } else {
    router.by_axis(order);
  }
}

}  // namespace poolcheck::optimized
