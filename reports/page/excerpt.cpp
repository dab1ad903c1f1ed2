#include "poolcheck/reports/page/excerpt.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include "poolcheck/reports/text.hpp"

namespace poolcheck::reports {
namespace {

/// With one spatial axis a plane is only a row, so more of them fit.
constexpr std::size_t kRowsForAPlane = 2;

std::vector<std::int64_t> chosen_positions(const Extent& extent, std::size_t most) {
  const auto [begin, end] = extent.all;
  if (begin >= end) return {};
  std::vector<std::int64_t> landmarks = extent.landmarks;
  if (landmarks.empty()) landmarks.push_back(begin);
  std::set<std::int64_t> chosen;
  for (std::int64_t distance = 0; std::cmp_less(distance, most); ++distance) {
    for (const std::int64_t landmark : landmarks) {
      const std::int64_t at = std::clamp(landmark, begin, end - 1);
      if (chosen.size() < most && at >= begin + distance) chosen.insert(at - distance);
      if (chosen.size() < most && at < end - distance) chosen.insert(at + distance);
    }
  }
  return {chosen.begin(), chosen.end()};
}

}  // namespace

Excerpt::Excerpt(std::vector<Extent> extents, const GridLimits& limits)
    : extents_(std::move(extents)), positions_(extents_.size()) {
  for (const bool is_spatial : {true, false}) {
    std::size_t grids = is_spatial ? limits.layers : limits.planes;
    for (std::size_t i = extents_.size(); i-- > 0;) {
      const Extent& extent = extents_[i];
      if (extent.is_spatial != is_spatial) continue;
      if (!column_) {
        column_ = i;
        positions_[i] = chosen_positions(extent, limits.columns);
      } else if (!row_ && (is_spatial || extent.all.end > 1)) {
        row_ = i;
        positions_[i] =
            chosen_positions(extent, is_spatial ? limits.rows : limits.planes * kRowsForAPlane);
      } else {
        positions_[i] = chosen_positions(extent, grids);
        grids /= std::max<std::size_t>(positions_[i].size(), 1);
      }
    }
  }
}

std::vector<Shape> Excerpt::grid_origins() const {
  if (std::ranges::any_of(positions_, &std::vector<std::int64_t>::empty)) return {};
  std::vector<Shape> origins{Shape(extents_.size())};
  for (std::size_t i = 0; i < extents_.size(); ++i) {
    if (i == row_ || i == column_) continue;
    std::vector<Shape> more;
    for (Shape origin : origins) {
      for (const std::int64_t position : positions_[i]) {
        origin[i] = position;
        more.push_back(origin);
      }
    }
    origins = std::move(more);
  }
  return origins;
}

Excerpt::Line Excerpt::line_of(std::optional<std::size_t> dimension) const {
  if (!dimension) return {std::int64_t{0}};
  Line line;
  std::int64_t next = extents_[*dimension].all.begin;
  for (const std::int64_t position : positions_[*dimension]) {
    if (position != next) line.emplace_back();
    line.emplace_back(position);
    next = position + 1;
  }
  if (next != extents_[*dimension].all.end) line.emplace_back();
  return line;
}

Shape Excerpt::cell_at(Shape origin, std::int64_t row, std::int64_t column) const {
  if (row_) origin[*row_] = row;
  if (column_) origin[*column_] = column;
  return origin;
}

std::vector<Shape> Excerpt::cells() const {
  std::vector<Shape> all;
  draw([&](const Shape& at) {
    all.push_back(at);
    return Html();
  });
  return all;
}

Html Excerpt::caption(const Shape& origin) const {
  std::vector<std::string> parts;
  bool has_other_grids = false;
  for (std::size_t i = 0; i < extents_.size(); ++i) {
    const bool is_in_grid = i == row_ || i == column_;
    parts.push_back(is_in_grid ? ":" : std::to_string(origin[i]));
    has_other_grids |= !is_in_grid && extents_[i].all.begin + 1 < extents_[i].all.end;
  }
  return has_other_grids ? markup("<caption>[{}]</caption>", {joined(parts)}) : Html();
}

Html Excerpt::head(std::optional<std::size_t> dimension,
                   std::optional<std::int64_t> position) const {
  return markup("<th>{}</th>", {dimension && position ? std::to_string(*position) : ""});
}

Html Excerpt::draw(const std::function<Html(const Shape&)>& cell) const {
  const Line rows = line_of(row_);
  const Line columns = line_of(column_);
  const bool is_lettered = row_ && !extents_[*row_].letter.empty();
  Html heads =
      markup("<th>{}</th>",
             {is_lettered ? extents_[*row_].letter + "\\" + extents_[*column_].letter : ""});
  for (const auto& column : columns) heads += head(column_, column);

  Html grids;
  for (const Shape& origin : grid_origins()) {
    Html body;
    for (const auto& row : rows) {
      Html line = head(row_, row);
      for (const auto& column : columns) {
        if (row && column) {
          line += cell(cell_at(origin, *row, *column));
        } else {
          line += markup("<th>{}</th>", {row ? "⋯" : (column ? "⋮" : "")});
        }
      }
      body += markup("<tr>{}</tr>", {line});
    }
    grids += markup("<table>{}<tr>{}</tr>{}</table>", {caption(origin), heads, body});
  }
  return grids;
}

}  // namespace poolcheck::reports
