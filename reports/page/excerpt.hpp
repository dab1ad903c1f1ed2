#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "poolcheck/reports/page/geometry.hpp"
#include "poolcheck/reports/page/markup.hpp"

namespace poolcheck::reports {

/// The most of a tensor that is drawn.
struct GridLimits {
  std::size_t columns;
  std::size_t rows;
  std::size_t layers;  ///< Grids along further spatial axes.
  std::size_t planes;  ///< Grids along batch and channels.
};

/// One dimension of what is to be drawn.
struct Extent {
  Stretch all;
  /// Positions to keep if not all fit, the dearest first. Their neighbours fill the rest.
  std::vector<std::int64_t> landmarks;
  bool is_spatial = true;
  std::string letter;
};

/// The part of a tensor that is drawn: grids over the last two spatial axes, or over the channels
/// and the only one.
class Excerpt {
 public:
  Excerpt(std::vector<Extent> extents, const GridLimits& limits);

  /// The coordinates of its cells, in the order in which they are drawn.
  std::vector<Shape> cells() const;
  /// `cell` gives a <td>. What is left out becomes a row or column of dots.
  Html draw(const std::function<Html(const Shape&)>& cell) const;

 private:
  /// Nothing stands for a gap.
  using Line = std::vector<std::optional<std::int64_t>>;

  std::vector<Shape> grid_origins() const;
  Line line_of(std::optional<std::size_t> dimension) const;
  Shape cell_at(Shape origin, std::int64_t row, std::int64_t column) const;
  Html caption(const Shape& origin) const;
  Html head(std::optional<std::size_t> dimension, std::optional<std::int64_t> position) const;

  std::vector<Extent> extents_;
  std::vector<std::vector<std::int64_t>> positions_;
  std::optional<std::size_t> row_;
  std::optional<std::size_t> column_;
};

}  // namespace poolcheck::reports
