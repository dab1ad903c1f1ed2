#include "poolcheck/reports/page/focus.hpp"

#include <algorithm>

#include "poolcheck/reports/page/arithmetic.hpp"

namespace poolcheck::reports {
namespace {

constexpr std::size_t kMostTellingTaps = 2;
constexpr std::int64_t kMostTapsListed = 16;

Shape first_unmatched(const Shape& one, const Shape& other) {
  Shape at(one.size());
  for (std::size_t i = at.size(); i-- > 0;) {
    if (one[i] == other[i]) continue;
    at[i] = std::min(one[i], other[i]);
    break;
  }
  return at;
}

/// The coordinates of the taps that decide the value. Shrinking leaves zeros in the others.
std::vector<Shape> telling_taps(const Finding& finding, const Geometry& geometry,
                                const Shape& focus) {
  const Tensor& input = finding.shrunk.input;
  Windows windows(geometry.plan());
  const Window& window = windows.at(focus);
  std::vector<Shape> telling;
  if (const auto winner = Working(finding, geometry.plan(), window, focus).winner()) {
    telling.push_back(coordinates_of(*winner, input.shape()));
  }
  for (const Tap& tap : window.taps) {
    if (telling.size() == kMostTellingTaps) break;
    if (input.at(tap.offset) != 0) telling.push_back(coordinates_of(tap.offset, input.shape()));
  }
  return telling;
}

/// Both ends, where it meets the input, and then each tap of a short row.
void add_taps(const TapRow& taps, std::int64_t input, std::vector<std::int64_t>& landmarks) {
  for (const std::int64_t position : {taps.first, taps.last(), std::int64_t{0}, input - 1}) {
    landmarks.push_back(std::clamp(position, taps.first, std::max(taps.first, taps.last())));
  }
  for (std::int64_t tap = 1; taps.count <= kMostTapsListed && tap < taps.count; ++tap) {
    landmarks.push_back(taps.first + (tap * taps.step));
  }
}

}  // namespace

Shape focus_of(const Finding& finding, const std::optional<Geometry>& geometry) {
  const auto* expected = std::get_if<Outputs>(&finding.expected);
  if (expected == nullptr) return {};
  const Shape& shape = expected->output.shape();
  for (const std::int64_t wrong : finding.wrong_elements) {
    if (wrong >= 0 && wrong < expected->output.size()) return coordinates_of(wrong, shape);
  }
  const Outputs* actual = actual_outputs(finding);
  if (actual != nullptr && actual->output.rank() == std::ssize(shape) &&
      actual->output.shape() != shape) {
    return first_unmatched(shape, actual->output.shape());
  }
  Shape at(shape.size());
  for (std::size_t i = 0; geometry && i < at.size(); ++i) {
    const Dimension& dimension = geometry->dimensions()[i];
    if (shape[i] == 0) continue;
    const std::int64_t past_end = dimension.taps(shape[i] - 1).last() + 1 - dimension.axis.input;
    if (past_end > std::max<std::int64_t>(dimension.axis.pad_begin, 0)) at[i] = shape[i] - 1;
  }
  return at;
}

std::vector<Extent> input_extents(const Finding& finding, const std::optional<Geometry>& geometry,
                                  const Shape& focus) {
  std::vector<Extent> extents;
  if (!geometry) {
    for (const std::int64_t size : finding.shrunk.input.shape()) extents.push_back({{0, size}});
    return extents;
  }
  const bool has_window = geometry->has_window(focus);
  const std::vector<Shape> telling =
      has_window ? telling_taps(finding, *geometry, focus) : std::vector<Shape>();
  for (const Dimension& dimension : geometry->dimensions()) {
    const std::size_t i = extents.size();
    Extent& extent = extents.emplace_back(
        Extent{dimension.covered(), {}, dimension.is_spatial, std::string(1, dimension.letter)});
    for (const Shape& tap : telling) extent.landmarks.push_back(tap[i]);
    if (has_window) add_taps(dimension.taps(focus[i]), dimension.axis.input, extent.landmarks);
  }
  return extents;
}

std::vector<Extent> output_extents(const Shape& one, const Shape& other,
                                   const std::optional<Geometry>& geometry, const Shape& focus) {
  std::vector<Extent> extents(one.size());
  for (std::size_t i = 0; i < one.size(); ++i) {
    extents[i].all = {0, std::max(one[i], other[i])};
    if (focus.size() != one.size()) continue;
    extents[i].landmarks = {focus[i]};
    if (!geometry) continue;
    extents[i].is_spatial = geometry->dimensions()[i].is_spatial;
    extents[i].letter = geometry->dimensions()[i].letter;
  }
  return extents;
}

}  // namespace poolcheck::reports
