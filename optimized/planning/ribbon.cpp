#include <algorithm>

#include "poolcheck/optimized/planning/pass.hpp"
#include "poolcheck/optimized/planning/reciprocal.hpp"

namespace poolcheck::optimized {
namespace {

/// What one output cell needs.
struct RibbonCell {
  std::int32_t real_taps;
  float divisor;

  bool operator==(const RibbonCell&) const = default;
};

std::int32_t real_taps_of(const Window& window) {
  return ((1 << window.count) - 1) << window.skipped;
}

/// Gives each row of `ribbon` one for each tap of the next axis inwards, and returns what each
/// position of the axes so far needs.
std::vector<RibbonCell> add_outer_axis(Ribbon& ribbon, std::span<const RibbonCell> outer_cells,
                                       const Dimension& dimension, std::int64_t step) {
  const std::int64_t taps = dimension.padded_taps();
  const std::int64_t start = dimension.start_of(dimension.windows.front());
  std::vector<std::int64_t> rows;
  for (const std::int64_t row : ribbon.rows) {
    for (std::int64_t tap = 0; tap < taps; ++tap)
      rows.push_back(row + ((start + (tap * dimension.dilation)) * step));
  }
  std::vector<RibbonCell> cells;
  for (const RibbonCell outer : outer_cells) {
    for (const Window& window : dimension.windows) {
      RibbonCell cell{0, outer.divisor * static_cast<float>(window.divisor)};
      for (std::int64_t row = 0; row < std::ssize(ribbon.rows); ++row) {
        if ((outer.real_taps >> row & 1) != 0)
          cell.real_taps |= real_taps_of(window) << (row * taps);
      }
      cells.push_back(cell);
    }
  }
  ribbon.rows = std::move(rows);
  return cells;
}

/// `cells` has those of a plane, and a vector's worth of the next.
void add_places(Ribbon& ribbon, std::span<const RibbonCell> cells, std::int64_t row_cells) {
  const std::int32_t all_rows = (1 << ribbon.rows.size()) - 1;
  std::int64_t like_the_row_above = 0;
  std::int64_t with_all_rows = 0;
  ribbon.places.reserve(cells.size());
  for (std::int64_t last = 0; last + 1 < std::ssize(cells); ++last) {
    const bool repeats = last >= row_cells && cells[last] == cells[last - row_cells];
    like_the_row_above = repeats ? like_the_row_above + 1 : 0;
    with_all_rows = (cells[last].real_taps & all_rows) == all_rows ? with_all_rows + 1 : 0;
    const std::int64_t first = last + 1 - kMostLanes;
    if (first < 0) continue;
    const Ribbon::Place own{static_cast<std::uint16_t>(first), with_all_rows >= kMostLanes};
    ribbon.places.push_back(like_the_row_above >= kMostLanes ? ribbon.places[first - row_cells]
                                                             : own);
  }
}

}  // namespace

bool fits_ribbon(std::span<const Dimension> dimensions, std::int64_t width) {
  if (dimensions.size() < 2) return false;
  std::int64_t rows = 1;
  for (const Dimension& dimension : dimensions) {
    const std::int64_t taps = dimension.padded_taps();
    const bool keeps_size =
        &dimension == dimensions.data() || dimension.output() == dimension.input;
    if (!keeps_size || taps == 0 || taps > Ribbon::kMostRows || !dimension.has_stride_1())
      return false;
    if (&dimension != &dimensions.back()) rows *= taps;
    if (rows > Ribbon::kMostRows) return false;
  }
  const Dimension& innermost = dimensions.back();
  const std::int64_t side = -innermost.start_of(innermost.windows.front());
  return innermost.padded_taps() <= Ribbon::kMostTaps && side > 0 &&
         side <= Ribbon::kMostSideCells / width &&
         2 * side == (innermost.padded_taps() - 1) * innermost.dilation &&
         innermost.padded_taps() % 2 == 1;
}

Ribbon make_ribbon(std::span<const Dimension> dimensions, std::int64_t width,
                   std::optional<double> divisor) {
  const Dimension& innermost = dimensions.back();
  Ribbon ribbon{.rows = {0},
                .side_taps = innermost.padded_taps() / 2,
                .tap_step = innermost.dilation * width};
  std::int64_t step = width;
  for (const Dimension& dimension : dimensions) step *= dimension.input;
  const std::int64_t from_cells = step;
  std::vector<RibbonCell> rows{{1, static_cast<float>(divisor.value_or(1))}};
  for (const Dimension& dimension : dimensions.first(dimensions.size() - 1)) {
    step /= dimension.input;
    rows = add_outer_axis(ribbon, rows, dimension, step);
  }

  ribbon.has_real_centre = std::ranges::all_of(
      rows, [&](RibbonCell row) { return (row.real_taps >> (ribbon.rows.size() / 2) & 1) != 0; });

  std::vector<RibbonCell> cells;
  cells.reserve((rows.size() * step) + kMostLanes);
  for (const RibbonCell row : rows) {
    for (const Window& window : innermost.windows) {
      cells.insert(cells.end(), width,
                   {row.real_taps | (real_taps_of(window) << ribbon.rows.size()),
                    row.divisor * static_cast<float>(window.divisor)});
    }
  }
  const auto [first_row, last_row] = std::ranges::minmax(ribbon.rows);
  ribbon.reach =
      std::max({-first_row, last_row + std::ssize(cells) - from_cells, std::int64_t{0}}) +
      kMostLanes;
  for (std::int64_t cell = 0; cell < kMostLanes; ++cell) cells.push_back(cells[cell]);
  ribbon.real_taps.reserve(cells.size());
  for (const RibbonCell cell : cells) ribbon.real_taps.push_back(cell.real_taps);
  add_places(ribbon, cells, step);

  if (!divisor) return ribbon;
  if (std::ranges::all_of(dimensions, &Dimension::has_one_divisor)) {
    ribbon.one_divisor = cells.front().divisor;
    return ribbon;
  }
  ribbon.divisors.resize(3 * cells.size());
  for (std::size_t at = 0; at < cells.size(); ++at) {
    put_divisor(cells[at].divisor, &ribbon.divisors[at], std::ssize(cells));
  }
  return ribbon;
}

}  // namespace poolcheck::optimized
