#include "poolcheck/optimized/pipeline.hpp"

#include <algorithm>
#include <cstddef>

namespace poolcheck::optimized {
namespace {

std::int64_t bytes_of(ElementType type) { return static_cast<std::int64_t>(traits(type).bytes); }

const void* after(const void* memory, std::int64_t bytes) {
  return static_cast<const std::byte*>(memory) + bytes;
}

void* after(void* memory, std::int64_t bytes) { return static_cast<std::byte*>(memory) + bytes; }

Reductions reductions_for(std::int64_t target, const Arithmetic& arithmetic) {
  switch (arithmetic.operation) {
    case Arithmetic::Operation::quick_maximum:
    case Arithmetic::Operation::maximum: return maximum_kernels(target, arithmetic);
    case Arithmetic::Operation::indexed_maximum: return indexed_maximum_kernels(target, arithmetic);
    default: return sum_kernels(target, arithmetic);
  }
}

/// `cells` that are dense on one side, and `width` of each `full_width` on the other.
Patch patch_of(std::int64_t cells, std::int64_t width, std::int64_t from_width,
               std::int64_t to_width) {
  if (from_width == to_width) return {1, cells};
  return {cells / width, width, from_width, to_width};
}

}  // namespace

Pipeline::Pipeline(const Tiling& tiling, const Arithmetic& arithmetic,
                   const std::optional<IndexNumbering>& numbering, std::int64_t target)
    : planes_(&tiling.planes()),
      arithmetic_(arithmetic),
      prefetches_(tiling.is_large()),
      element_bytes_(bytes_of(arithmetic.element)),
      lane_bytes_(bytes_of(arithmetic.lane)),
      reductions_(reductions_for(target, arithmetic)),
      conversions_(conversions(target, arithmetic)),
      rearrangements_(
          rearrangements(target, arithmetic.lane, numbering ? numbering->type : ElementType::i64)) {
  if (arithmetic.divides || arithmetic.norm) scalings_ = scalings(target, arithmetic);
  if (numbering) {
    numbering_ = {bytes_of(numbering->type), numbering->batch_step, numbering->channel_step};
  }
}

void Pipeline::run(const Tile& tile, Tensors tensors, const Scratch& scratch) const {
  const Route& route = *tile.route;
  void* const output = after(tensors.output, tile.to * element_bytes_);
  Cells reduced;
  for (std::size_t at = 0; at < route.passes.size(); ++at) {
    const Pass& pass = route.passes[at];
    Rows rows{{reduced.values, reduced.extras},
              scratch.banks[at % 2],
              tile.plane_count * pass.rows,
              pass.from_cells,
              pass.to_cells,
              scratch.spare};
    if (route.writes_output && at + 1 == route.passes.size()) {
      rows.to.values = output;
      rows.output_ahead = prefetches_ ? kBytesAhead : 0;
    }
    if (at == 0) {
      reduce_input(tile, tensors.input, rows, scratch);
    } else {
      reduce(pass, rows, scratch);
    }
    reduced = rows.to;
  }
  if (!route.writes_output) finish(tile, reduced, output);
  if (numbering_) write_indices(tile, reduced.extras, tensors.indices);
}

void Pipeline::reduce_input(const Tile& tile, const void* input, Rows rows,
                            const Scratch& scratch) const {
  const Route& route = *tile.route;
  const Pass& pass = route.passes.front();
  const std::int64_t width = planes_->width;
  rows.from.values = after(input, tile.from * element_bytes_);
  if (route.reads_elements) {
    rows.input_ahead = prefetches_ ? kBytesAhead : 0;
    const auto* columns = std::get_if<Columns>(&pass.table);
    return columns != nullptr ? reductions_.element_columns(*columns, rows)
                              : reduce(pass, rows, scratch);
  }

  // Rows are read in place if they need no change, and the input has the slack around them.
  const std::int64_t reach = pass.reach();
  const std::int64_t end = planes_->count * planes_->inputs * width;
  const auto is_in_place = [&](std::int64_t first, std::int64_t cells) {
    return arithmetic_.is_native() && route.width == width && first >= reach &&
           end - first - cells >= reach;
  };
  const std::int64_t count = rows.count;
  const Cells to = rows.to;
  const std::int64_t step =
      is_in_place(tile.from, count * pass.from_cells) ? count : rows_per_stage(pass);
  for (std::int64_t row = 0; row < count; row += step) {
    rows.count = std::min(step, count - row);
    rows.to = advanced(to, row * pass.to_cells);
    const std::int64_t cells = rows.count * pass.from_cells;
    const std::int64_t first =
        tile.from + (row == 0 ? 0 : row * pass.from_cells / route.width * width);
    rows.from.values = after(input, first * element_bytes_);
    rows.input_ahead = prefetches_ ? kBytesAhead : 0;
    if (std::holds_alternative<Slide>(pass.table)) rows.input_ahead = cells * element_bytes_;
    if (!is_in_place(first, cells)) {
      if (!arithmetic_.norm || arithmetic_.lane != arithmetic_.element || route.width != width) {
        conversions_.widen(rows.from.values, scratch.stage,
                           patch_of(cells, route.width, width, route.width));
        rows.from.values = scratch.stage;
      }
      if (arithmetic_.norm)
        scalings_.power(rows.from.values, scratch.stage, cells, arithmetic_.norm->p);
      rows.from.values = scratch.stage;
      rows.input_ahead = 0;
    }
    reduce(pass, rows, scratch);
  }
}

// NOLINTBEGIN(misc-no-recursion): the passes of an Across hold no other
void Pipeline::reduce(const Pass& pass, const Rows& rows, const Scratch& scratch) const {
  if (const auto* columns = std::get_if<Columns>(&pass.table)) {
    reductions_.columns(*columns, rows);
  } else if (const auto* slide = std::get_if<Slide>(&pass.table)) {
    reductions_.slide(*slide, rows);
  } else if (const auto* stencil = std::get_if<Stencil>(&pass.table)) {
    reductions_.stencil(*stencil, rows);
  } else if (const auto* ribbon = std::get_if<Ribbon>(&pass.table)) {
    reductions_.ribbon(*ribbon, rows);
  } else if (const auto* scan = std::get_if<Scan>(&pass.table)) {
    reductions_.scan(*scan, rows);
  } else if (const auto* fold = std::get_if<Fold>(&pass.table)) {
    reductions_.fold(*fold, rows);
  } else {
    reduce_across(std::get<Across>(pass.table), rows, scratch);
  }
}

void Pipeline::reduce_across(const Across& across, const Rows& rows, const Scratch& scratch) const {
  const Transpositions& transpose = rearrangements_.transpositions;
  for (std::int64_t row = 0; row < rows.count; row += kMostLanes) {
    const std::int64_t count = std::min(kMostLanes, rows.count - row);
    auto [current, other] = scratch.transposed;
    transpose.to_lanes(after(rows.from.values, row * rows.from_cells * lane_bytes_), current.values,
                       count, rows.from_cells);
    Source from{current.values};
    for (const Pass& pass : across.passes) {
      reduce(pass, {from, other, pass.rows, pass.from_cells, pass.to_cells, rows.spare}, scratch);
      std::swap(current, other);
      from = {current.values, current.extras};
    }
    const Cells written = advanced(rows.to, row * rows.to_cells);
    transpose.to_rows(from.values, written.values, count, rows.to_cells);
    if (from.extras != nullptr)
      transpose.to_rows(from.extras, written.extras, count, rows.to_cells);
  }
}
// NOLINTEND(misc-no-recursion)

void Pipeline::finish(const Tile& tile, Cells reduced, void* output) const {
  const Route& route = *tile.route;
  const std::int64_t cells = tile.plane_count * route.outputs * route.width;
  if (arithmetic_.norm) {
    const bool is_last_step =
        !route.division && arithmetic_.lane == arithmetic_.element && route.width == planes_->width;
    scalings_.root(reduced.values, is_last_step ? output : reduced.values, cells,
                   arithmetic_.norm->p);
    if (is_last_step) return;
  }
  if (route.division) scalings_.divide(*route.division, tile.plane_count, reduced);
  conversions_.narrow(reduced.values, output,
                      patch_of(cells, route.width, route.width, planes_->width));
}

void Pipeline::write_indices(const Tile& tile, const void* within_tile, void* indices) const {
  const Route& route = *tile.route;
  const auto [bytes, batch_step, channel_step] = numbering_.value_or(Numbering{});
  const std::int64_t cells = route.outputs * route.width;
  const bool is_planar = planes_->width == 1;
  const Patch patch =
      is_planar ? Patch{1, cells} : Patch{route.outputs, route.width, route.width, planes_->width};
  for (std::int64_t at = 0; at < tile.plane_count; ++at) {
    const std::int64_t plane = tile.first_plane + at;
    const std::int64_t channel = (plane % planes_->per_image) + tile.first_column;
    const std::int64_t base =
        (plane / planes_->per_image * batch_step) + (channel * channel_step) + tile.index;
    rearrangements_.write_indices(after(within_tile, at * cells * lane_bytes_),
                                  after(indices, (tile.to + (at * cells)) * bytes), patch, base,
                                  is_planar ? 0 : channel_step);
  }
}

Cells Pipeline::advanced(Cells cells, std::int64_t count) const {
  return {after(cells.values, count * lane_bytes_),
          cells.extras == nullptr ? nullptr : after(cells.extras, count * lane_bytes_)};
}

}  // namespace poolcheck::optimized
